import { isAbsolute, relative } from "node:path"
import { canonicalPath, isInside } from "../config/locations.ts"
import { DAY } from "../durations.ts"
import { hashText } from "../files.ts"
import { repositoryOf } from "../history/project.ts"
import type { Commit, SessionSummary } from "../history/records.ts"
import { DETACHED } from "../scanner/pending.ts"
import type { TaskFields } from "../store/task/task.ts"
import { count } from "../text.ts"
import { describeLeft } from "../views/amounts.ts"
import { describeFinding } from "../views/findings.ts"
import type { PendingRow } from "../views/pending.ts"
import type { Suggestion } from "./suggestion.ts"
import { titleOf } from "./title.ts"

export interface LooseSession extends SessionSummary {
  readonly repository: string | undefined
  /** Its first prompt. */
  readonly opening: string
}

export interface Proposal {
  readonly suggestion: Suggestion
  readonly sessions: ReadonlyArray<LooseSession>
  /** Hashes by which the same work is known again once it has grown. */
  readonly marks: ReadonlyArray<string>
}

/** One session, or one finding in a checkout. */
interface Clue {
  readonly repo: string | undefined
  /** Absent on a trunk, which all kinds of work share. */
  readonly branch: string | undefined
  readonly at: number
  readonly files: ReadonlyArray<string>
  /** Oldest first. */
  readonly commits: ReadonlyArray<Commit>
  readonly session?: LooseSession
  readonly pending?: string
  /** Whether it would be worth a task with no other clue. */
  readonly isSubstantial: boolean
}

const TRUNKS: ReadonlySet<string> = new Set(["main", "master", "trunk", "develop", "dev", "HEAD", DETACHED])
const SUBSTANTIAL = { files: 2, turns: 3, seconds: 120 }
const SAME_WORK_MILLISECONDS = 3 * DAY
const SHORT_SHA = 7

/** A name that git would refuse is no branch. */
const topicOf = (branch: string | undefined): string | undefined =>
  branch && !TRUNKS.has(branch) && !/[\s~^:?*[\\]/.test(branch) ? branch : undefined

const clueOfSession = (session: LooseSession): Clue => {
  const { folder, repository, commits, pulls, turns, activeSeconds } = session
  // An agent's own plans and scratch files lie outside the folder.
  const files = session.files.flatMap((file) => {
    if (folder === undefined || !isAbsolute(file)) return file
    const top = [folder, repository].find((path) => path && isInside(file, path))
    return top ? relative(top, file) : []
  })
  const branch = topicOf(session.branch)
  const isLong = turns >= SUBSTANTIAL.turns || activeSeconds >= SUBSTANTIAL.seconds
  const isSubstantial = commits.length + pulls.length > 0 || files.length >= (isLong ? 1 : SUBSTANTIAL.files)
  return {
    repo: repository,
    branch,
    at: Date.parse(session.lastActivity),
    files,
    commits,
    session,
    isSubstantial,
  }
}

const cluesOfCheckout = (row: PendingRow): Array<Clue> =>
  row.findings.flatMap((finding): Clue | [] => {
    if (finding.kind !== "dirty" && finding.kind !== "unpushed" && finding.kind !== "unmerged") return []
    const name = finding.kind === "dirty" ? row.branch : finding.branch
    if (("within" in finding && finding.within) || (row.task && name === row.branch)) return []
    const branch = topicOf(name)
    return {
      repo: row.worktreeOf ?? row.repo,
      branch,
      at: Date.parse(finding.at),
      files: finding.kind === "dirty" ? row.dirty.map(({ path }) => path) : [],
      commits: finding.kind === "dirty" ? [] : finding.commits.toReversed(),
      pending: describeFinding(finding, name),
      isSubstantial: finding.kind !== "dirty" || branch !== undefined,
    }
  })

const shasOf = ({ commits }: Clue): Array<string> => commits.map(({ sha }) => sha.slice(0, SHORT_SHA))

const isSameWork = (left: Clue, right: Clue): boolean => {
  if (left.repo === undefined || left.repo !== right.repo) return false
  if (left.branch && right.branch) return left.branch === right.branch
  if (shasOf(left).some((sha) => shasOf(right).includes(sha))) return true
  const shared = left.files.filter((file) => right.files.includes(file)).length
  const isClose = Math.abs(left.at - right.at) < SAME_WORK_MILLISECONDS
  return isClose && shared > 0 && 2 * shared >= Math.max(left.files.length, right.files.length)
}

/** Branches are placed first, and a clue joins one group only, so that two branches never become one task. */
const groupsOf = (clues: ReadonlyArray<Clue>): Array<Array<Clue>> => {
  const groups: Array<Array<Clue>> = []
  const place = ({ branch, session }: Clue): number => (branch ? 0 : session ? 2 : 1)
  for (const clue of clues.toSorted((left, right) => place(left) - place(right) || left.at - right.at)) {
    const group = groups.find((members) => members.some((member) => isSameWork(member, clue)))
    if (group) group.push(clue)
    else groups.push([clue])
  }
  return groups.map((group) => group.sort((left, right) => left.at - right.at))
}

const proposalOf = (group: ReadonlyArray<Clue>): Proposal => {
  const repo = group[0]?.repo
  const branch = group.find((clue) => clue.branch)?.branch
  const sessions = group.flatMap(({ session }) => session ?? [])
  const files = [...new Set(group.flatMap((clue) => (clue.session ? clue.files : [])))]
  const marks = [
    ...(branch ? [`${repo} ${branch}`] : []),
    ...sessions.map(({ id }) => id),
    ...(branch ? [] : group.flatMap(shasOf)),
  ].map(hashText)
  const commits = sessions.flatMap((session) => session.commits)
  const evidence = [
    sessions.length > 0 && count(sessions.length, "session"),
    describeLeft({ files, commits, pulls: [...new Set(sessions.flatMap(({ pulls }) => pulls))] }),
    ...group.map(({ pending }) => pending),
  ]
  const subjects = group.flatMap((clue) => clue.commits.map(({ subject }) => subject))
  const suggestion: Suggestion = {
    id: (marks[0] ?? "").slice(-6),
    title: titleOf({ sessions, subjects, branch, files }),
    requirement: sessions[0]?.opening ?? "",
    repo,
    branch,
    sessions: sessions.map(({ id }) => id),
    evidence: evidence.filter(Boolean).join(", "),
    lastActivity: new Date(group.at(-1)?.at ?? 0).toISOString(),
  }
  return { suggestion, sessions, marks }
}

/** The work since `since` that no task accounts for, latest first. */
export const propose = (
  sessions: ReadonlyArray<LooseSession>,
  checkouts: ReadonlyArray<PendingRow>,
  tasks: ReadonlyArray<TaskFields>,
  since: number,
): Array<Proposal> => {
  const hasTask = ({ suggestion: { repo, branch } }: Proposal): boolean =>
    branch !== undefined &&
    tasks.some(
      (task) =>
        task.branch === branch && (!task.repo || !repo || repositoryOf(task.repo) === canonicalPath(repo)),
    )
  return groupsOf([...sessions.map(clueOfSession), ...checkouts.flatMap(cluesOfCheckout)])
    .filter(
      (group) => group.some(({ isSubstantial }) => isSubstantial) && group.some(({ at }) => at >= since),
    )
    .map(proposalOf)
    .filter((proposal) => !hasTask(proposal))
    .sort(
      (left, right) => Date.parse(right.suggestion.lastActivity) - Date.parse(left.suggestion.lastActivity),
    )
}

import { relative } from "node:path"
import { isInside } from "../config/locations.ts"
import { messageOf } from "../thrown.ts"
import { branchOfHead, readHead } from "./checkout.ts"
import type { Repository, Worktree } from "./discover.ts"
import { findEquivalent } from "./git/equivalence.ts"
import { gitHistory } from "./git/git-history.ts"
import { type Branch, type History, shortRef, type TimeLeft } from "./git/history.ts"
import { historyInputs, slotFor } from "./git/inputs.ts"
import { libgit2History, settingsOf, withRepository } from "./git/libgit2.ts"
import { findGit } from "./git/run.ts"
import { recall, startMemo } from "./memo.ts"
import { type Commits, DETACHED, type Finding, type MergeKind } from "./pending.ts"
import { submodulesOf } from "./submodules.ts"

/** Whether one commit's changes reached another, by `tip base`. The answer for a pair never changes. */
export type Verdicts = Readonly<Record<string, MergeKind | null>>

export interface HistoryRequest {
  readonly repository: Repository
  readonly verdicts: Verdicts
  readonly listMerged: boolean
  readonly memoFile?: string | undefined
}

export interface HeadReport {
  readonly branch: string
  readonly upstream?: string | undefined
  readonly ahead: number
  readonly behind: number
  readonly findings: ReadonlyArray<Finding>
}

export interface MergedHead {
  readonly branch: string
  readonly into: string
  readonly how: MergeKind
  readonly worktree: Worktree | undefined
}

export interface HistoryReport {
  /** By checkout path. */
  readonly heads: Readonly<Record<string, HeadReport>>
  /** Findings that belong to no one checkout. */
  readonly shared: ReadonlyArray<Finding>
  readonly merged: ReadonlyArray<MergedHead>
  readonly verdicts: Verdicts
  /** False when a verdict was put off, for want of time or of git. */
  readonly isComplete: boolean
}

const COMMITS_SHOWN = 5
/** Verdicts stop this long before the deadline. The rest stay pending until a later scan reaches them. */
const VERDICT_MARGIN = 0.3
const USUAL_DEFAULTS = ["main", "master", "trunk", "develop"]

interface Base {
  readonly ref: string
  readonly branch: string
  readonly tip: string
}

const defaultBranchOf = (history: History): Base | undefined => {
  const remotes = history.remotes.toSorted((a, b) => Number(b === "origin") - Number(a === "origin"))
  for (const remote of remotes) {
    const prefix = `refs/remotes/${remote}/`
    for (const ref of [history.remoteHead(remote), ...USUAL_DEFAULTS.map((name) => prefix + name)]) {
      const tip = ref && history.remoteTip(ref)
      if (ref && tip) return { ref, branch: ref.slice(prefix.length), tip }
    }
  }
  return undefined
}

/** A branch or a detached HEAD, and the worktree that has it checked out. */
interface Line extends Omit<Branch, "name"> {
  readonly name: string | undefined
  readonly worktree: Worktree | undefined
}

const linesOf = (history: History, heads: ReadonlyMap<Worktree, string>): Array<Line> => {
  const holders = new Map([...heads].toReversed().map(([worktree, head]) => [branchOfHead(head), worktree]))
  return [
    ...history.branches.map((branch) => ({ ...branch, worktree: holders.get(branch.name) })),
    ...[...heads]
      .filter(([, head]) => !head.startsWith("ref: "))
      .map(([worktree, tip]) => ({ name: undefined, tip, upstream: undefined, worktree })),
  ]
}

const analyse = (history: History, request: HistoryRequest, timeLeft: TimeLeft): HistoryReport => {
  const { main, worktrees } = request.repository
  const base = defaultBranchOf(history)
  const margin = timeLeft() * VERDICT_MARGIN
  const verdicts: Record<string, MergeKind | null> = {}
  const asked = new Set<string>()

  const equivalence = (tip: string, into: string): MergeKind | null => {
    const pair = `${tip} ${into}`
    asked.add(pair)
    const known = pair in verdicts ? verdicts[pair] : request.verdicts[pair]
    if (known === undefined && (findGit() === null || timeLeft() < margin)) return null
    try {
      const hasBaseMoved = (): boolean => history.commitsOf(into, [tip]).length > 0
      verdicts[pair] =
        known !== undefined
          ? known
          : hasBaseMoved()
            ? findEquivalent(main, tip, into, () => timeLeft() - margin)
            : null
    } catch {
      // Unrelated histories, or objects that a partial clone lacks. In doubt, the branch is pending.
      if (timeLeft() > margin) verdicts[pair] = null
    }
    return verdicts[pair] ?? null
  }

  const summarise = (line: Line, shas: ReadonlyArray<string>): Commits => {
    const commits = history.describe(shas.slice(0, COMMITS_SHOWN))
    const { at = "", subject = "" } = commits[0] ?? {}
    return { branch: line.name ?? DETACHED, count: shas.length, at, subject, commits }
  }

  const upstreamTip = ({ upstream }: Line): string | undefined =>
    upstream?.startsWith("refs/heads/")
      ? history.branches.find(({ name }) => name === shortRef(upstream))?.tip
      : upstream && history.remoteTip(upstream)

  const judge = (line: Line): { readonly finding?: Finding; readonly how?: MergeKind } => {
    if (line.tip === base?.tip) return { how: "merge" }
    const tracked = upstreamTip(line)
    const isLevel = tracked === line.tip && line.upstream?.startsWith("refs/remotes/")
    const unpushed = isLevel
      ? []
      : history.commitsOf(line.tip, [], line.name ? ["remotes"] : ["remotes", "heads"])
    const isCheckedOut = line.name !== undefined && line.worktree?.isPresent
    if (unpushed.length === 0 && !isCheckedOut && !request.listMerged) return {}
    const ahead =
      unpushed.length > 0 || base === undefined ? unpushed : history.commitsOf(line.tip, [base.tip])
    const how = base && (ahead.length === 0 ? "merge" : equivalence(line.tip, base.tip))
    if (how) return { how }
    if (unpushed.length > 0) {
      const upstream = tracked ? "tracked" : line.upstream ? "gone" : "none"
      const within = line.worktree?.isPresent === false ? line.worktree.path : undefined
      return { finding: { kind: "unpushed", ...summarise(line, unpushed), upstream, within } }
    }
    return base && isCheckedOut
      ? { finding: { kind: "unmerged", ...summarise(line, ahead), base: shortRef(base.ref) } }
      : {}
  }

  const headReport = (line: Line, finding: Finding | undefined): HeadReport => {
    const tracked = upstreamTip(line)
    const between = (from: string | undefined, to: string | undefined): number =>
      from && to && from !== to ? history.commitsOf(from, [to]).length : 0
    return {
      branch: line.name ?? DETACHED,
      upstream: line.upstream && shortRef(line.upstream),
      ahead: between(line.tip, tracked),
      behind: between(tracked, line.tip),
      findings: finding ? [finding] : [],
    }
  }

  const headTexts = new Map<Worktree, string>()
  const heads: Record<string, HeadReport> = {}
  const shared: Array<Finding> = []
  const merged: Array<MergedHead> = []
  for (const worktree of worktrees) {
    const head = readHead(worktree)
    if (head === undefined)
      shared.push({ kind: "unreadable", cause: `HEAD of ${worktree.path} cannot be read` })
    else headTexts.set(worktree, head)
    heads[worktree.path] = { branch: branchOfHead(head) ?? DETACHED, ahead: 0, behind: 0, findings: [] }
  }
  const lines = linesOf(history, headTexts)
  for (const line of lines) {
    const { finding, how } = judge(line)
    if (line.worktree?.isPresent) heads[line.worktree.path] = headReport(line, finding)
    else if (finding) shared.push(finding)
    if (how && base && request.listMerged && line.name !== base.branch) {
      merged.push({ branch: line.name ?? DETACHED, into: shortRef(base.ref), how, worktree: line.worktree })
    }
  }
  const stashes = history.stashes()
  if (stashes)
    shared.push({
      kind: "stash",
      count: stashes.count,
      at: stashes.newest.at,
      subject: stashes.newest.subject,
    })
  if (history.remotes.length === 0 && lines.length > 0) shared.push({ kind: "no-remote" })
  return { heads, shared, merged, verdicts, isComplete: [...asked].every((pair) => pair in verdicts) }
}

const analyseWithEither = (request: HistoryRequest, timeLeft: TimeLeft): HistoryReport => {
  const { main } = request.repository
  try {
    const slot = slotFor(request.memoFile, request.repository)
    return (
      recall<HistoryReport>(slot) ??
      withRepository(main.gitDir, (repository) => {
        const settings = settingsOf(repository)
        const keep = startMemo<HistoryReport>(slot, () => historyInputs(request.repository, settings))
        const report = analyse(libgit2History(repository, settings, main), request, timeLeft)
        if (report.isComplete) keep?.({ ...report, verdicts: {} })
        return report
      })
    )
  } catch (error) {
    if (findGit() === null) throw new Error(`git is needed here and is not installed (${messageOf(error)})`)
    return analyse(gitHistory(main, timeLeft), request, timeLeft)
  }
}

/** A submodule's commits are its own, and a clean parent says nothing of whether they were pushed. */
const unpushedInSubmodules = (worktree: Worktree, timeLeft: TimeLeft): Array<Finding> =>
  submodulesOf(worktree, worktree.isPresent, timeLeft).flatMap((submodule): Array<Finding> => {
    const within = isInside(submodule.path, worktree.path)
      ? relative(worktree.path, submodule.path)
      : submodule.path
    const main: Worktree = { ...submodule, isPresent: true, isLocked: false }
    try {
      const report = analyseWithEither(
        { repository: { main, worktrees: [main] }, verdicts: {}, listMerged: false },
        timeLeft,
      )
      return [...(report.heads[main.path]?.findings ?? []), ...report.shared].flatMap((finding) =>
        finding.kind === "unpushed" || finding.kind === "stash" ? { ...finding, within } : [],
      )
    } catch (error) {
      return [{ kind: "unreadable", cause: `${within}: ${messageOf(error)}` }]
    }
  })

export const inspectHistory = (request: HistoryRequest, timeLeft: TimeLeft): HistoryReport => {
  const report = analyseWithEither(request, timeLeft)
  const [heads, shared] = [{ ...report.heads }, [...report.shared]]
  for (const worktree of request.repository.worktrees) {
    const [head, findings] = [heads[worktree.path], unpushedInSubmodules(worktree, timeLeft)]
    if (head && worktree.isPresent)
      heads[worktree.path] = { ...head, findings: [...head.findings, ...findings] }
    else shared.push(...findings)
  }
  return { ...report, heads, shared }
}

import type { Wait } from "../agents/hook-event.ts"
import type { Day } from "../calendar.ts"
import type { Presence } from "../capture/presence.ts"
import { DAY, MINUTE } from "../durations.ts"
import { type KnownPull, type Outside, pullOf, standingOf } from "../outside/outside.ts"
import type { Finding } from "../scanner/pending.ts"
import { count, shellQuote } from "../text.ts"
import { projectName } from "./amounts.ts"
import type { TaskRow } from "./desk.ts"
import { summariseFindings } from "./findings.ts"
import type { PendingRow } from "./pending.ts"
import { describeDay } from "./time.ts"

/** From the most pressing to the least. */
const KINDS = [
  "waiting",
  "meeting",
  "checks",
  "changes",
  "review",
  "idle",
  "overdue",
  "unpushed",
  "merged",
  "stalled",
  "notice",
] as const
export type NeedKind = (typeof KINDS)[number]

/** The one thing to do about a need: a page to open, a command to run, or just the words. */
export interface NeedAction {
  readonly label: string
  readonly url?: string | undefined
  readonly command?: string | undefined
}

export interface Need {
  /** The same for as long as the need is, and new when it arises again. A snooze goes by this. */
  readonly key: string
  readonly kind: NeedKind
  readonly title: string
  readonly detail: string
  /** When it arose, or for a meeting when it starts. */
  readonly at?: string | undefined
  readonly action: NeedAction
  readonly taskId?: string | undefined
  readonly sessionId?: string | undefined
  readonly repo?: string | undefined
}

export interface LiveSession
  extends Pick<Presence, "id" | "agent" | "folder" | "state" | "tool" | "tmuxPane"> {
  readonly since: string
  readonly task?: Pick<TaskRow, "id" | "title"> | undefined
}

export interface NeedFacts {
  readonly now: number
  readonly today: Day
  readonly tasks: ReadonlyArray<TaskRow>
  readonly sessions: ReadonlyArray<LiveSession>
  readonly pending: ReadonlyArray<PendingRow>
  readonly outside: Outside
}

const MEETING = { before: 15 * MINUTE, after: 5 * MINUTE }
const STALLED_DAYS = 7

const WAITS: Readonly<Record<Wait, string>> = {
  permission: "waits for permission",
  question: "has a question",
  input: "waits for your next prompt",
}

export const describeState = ({ state, tool }: LiveSession): string => {
  if (state === "working" || state === "idle") return state
  return tool === "ExitPlanMode"
    ? "has a plan to approve"
    : WAITS[state] + (tool && state === "permission" ? ` to use ${tool}` : "")
}

export const sessionTitle = ({ task, folder }: LiveSession): string => task?.title ?? projectName(folder)

const waitingAgents = ({ sessions }: NeedFacts): Array<Need> =>
  sessions
    .filter(({ state }) => state !== "working" && state !== "idle")
    .map((session) => ({
      key: `session ${session.id} ${session.since}`,
      kind: session.state === "input" ? "idle" : "waiting",
      title: sessionTitle(session),
      detail: `${session.agent ?? "An agent"} ${describeState(session)}`,
      at: session.since,
      action: {
        label: "Answer in its terminal",
        command: session.tmuxPane && `tmux switch-client -t ${session.tmuxPane}`,
      },
      taskId: session.task?.id,
      sessionId: session.id,
    }))

const meetings = ({ outside, now }: NeedFacts): Array<Need> =>
  outside.events.flatMap(({ title, start, allDay, url, location }) => {
    const ahead = Date.parse(start) - now
    if (allDay || !(ahead <= MEETING.before && ahead >= -MEETING.after)) return []
    const when = ahead > 0 ? `starts in ${count(Math.ceil(ahead / MINUTE), "minute")}` : "has started"
    const action = url ? { label: "Join", url } : { label: location ? `Go to ${location}` : "Get ready" }
    return { key: `meeting ${start} ${title}`, kind: "meeting", title, detail: when, at: start, action }
  })

const troubleOf = (pull: KnownPull): readonly [NeedKind, detail: string, label: string] | undefined => {
  const standing = standingOf(pull)
  if (standing === "merged" || standing === "closed") return undefined
  if (pull.reviewRequested)
    return pull.state === "draft" ? undefined : ["review", "your review is requested", "Review"]
  if (standing === "checks failing") return ["checks", standing, "See the checks"]
  return standing === "changes requested" ? ["changes", standing, "Read the review"] : undefined
}

const pulls = ({ outside }: NeedFacts): Array<Need> =>
  outside.pulls.flatMap((pull) => {
    const [kind, trouble, label = ""] = troubleOf(pull) ?? []
    const name = `${(pull.path ?? pull.repo)
      .replace(/\.git$|\/$/, "")
      .split(/[/\\:]/)
      .at(-1)}${pull.number ? ` #${pull.number}` : ""}`
    const key = `${kind} ${pull.url ?? `${pull.repo} ${pull.branch}`}`
    return kind
      ? {
          key,
          kind,
          title: pull.title,
          detail: `${name}: ${trouble}`,
          action: { label, url: pull.url },
          repo: pull.path,
        }
      : []
  })

const taskNeed = (task: TaskRow, { outside, sessions, today, now }: NeedFacts): Need | undefined => {
  const { id, title, planned, status, updated } = task
  const need = (kind: NeedKind, occasion: string, detail: string, label: string, verb: string): Need => ({
    key: `${kind} ${id} ${occasion}`,
    kind,
    title,
    detail,
    action: { label, command: `ledge ${verb} ${shellQuote(id)}` },
    taskId: id,
  })
  if (status === "done") return undefined
  const pull = outside.pulls.length > 0 ? pullOf(task, outside.pulls) : undefined
  if (pull?.state === "merged")
    return need("merged", pull.url ?? "", "its pull request is merged", "Finish", "done")
  if (planned !== undefined && planned < today)
    return need("overdue", planned, describeDay(planned, today), "Resume", "resume")
  if (status !== "current" || planned !== undefined || pull !== undefined) return undefined
  const quietDays = Math.floor((now - Date.parse(updated)) / DAY)
  if (!(quietDays >= STALLED_DAYS) || sessions.some((session) => session.task?.id === id)) return undefined
  return need("stalled", updated, `not updated for ${quietDays} days`, "Park", "park")
}

/** Uncommitted files are simply work in hand. What is stuck, unknown or left unpushed overnight is not. */
const repositories = ({ pending, now }: NeedFacts): Array<Need> => {
  const isPressing = (finding: Finding): boolean =>
    finding.kind === "operation" ||
    finding.kind === "unreadable" ||
    (finding.kind === "unpushed" && now - Date.parse(finding.commits.at(-1)?.at ?? finding.at) > DAY)
  return pending.flatMap(({ repo, branch, older, findings: all }) => {
    const findings = older ? [] : all.filter(isPressing)
    const [first] = findings
    if (first === undefined) return []
    const canPush =
      first.kind === "unpushed" &&
      !first.within &&
      !first.branch.startsWith("(") &&
      !all.some(({ kind }) => kind === "no-remote")
    const git = `git -C ${shellQuote(repo)}`
    const detail = summariseFindings(findings, branch).join(", ")
    const action = canPush
      ? { label: "Push", command: `${git} push -u origin -- ${shellQuote(first.branch)}` }
      : { label: "Look", command: `${git} status` }
    return {
      key: `unpushed ${repo} ${detail}`,
      kind: "unpushed",
      title: projectName(repo),
      detail,
      at: "at" in first ? first.at : undefined,
      action,
      repo,
    }
  })
}

const notices = ({ outside }: NeedFacts): Array<Need> =>
  outside.notices.map(({ connector, title, detail, url }) => ({
    key: `notice ${connector} ${title}`,
    kind: "notice",
    title,
    detail: detail ?? connector,
    action: url ? { label: "Open", url } : { label: "Snooze when done" },
  }))

/** What needs the person now, the most pressing first, and within a kind the oldest. */
export const needsOf = (facts: NeedFacts): Array<Need> => {
  const tasks = facts.tasks.flatMap((task) => taskNeed(task, facts) ?? [])
  const all = [waitingAgents, meetings, pulls, repositories, notices].flatMap((source) => source(facts))
  return [...new Map([...all, ...tasks].map((need) => [need.key, need])).values()].sort(
    (left, right) =>
      KINDS.indexOf(left.kind) - KINDS.indexOf(right.kind) ||
      Date.parse(left.at ?? "") - Date.parse(right.at ?? "") ||
      0,
  )
}

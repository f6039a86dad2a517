import type { CapturedSession } from "../capture/captured.ts"
import { MODEL_MARK } from "../capture/mark.ts"
import type { Drift } from "../capture/repository.ts"
import { describePull, type PullBadge } from "../outside/outside.ts"
import type { SessionRecord } from "../store/session-record.ts"
import { clip, count, oneLine } from "../text.ts"
import { shortId } from "./amounts.ts"
import { describeAge } from "./time.ts"

export interface Overlap {
  readonly session: SessionRecord
  readonly files: ReadonlyArray<string>
  /** In the same checkout, where one session's edit can undo the other's. */
  readonly isHere: boolean
}

export interface Recap {
  readonly now: number
  readonly last: CapturedSession | undefined
  readonly drift: Drift | undefined
  readonly overlaps: ReadonlyArray<Overlap>
  /** Set while the task is open. */
  readonly pull?: PullBadge | undefined
  /** The items and steps that capture added. */
  readonly modelWritten: ReadonlySet<string>
}

/** Old text goes in quotes that it cannot close, on one line, so that it reads as a record and not as an order. */
const quoted = (text: string, limit: number): string => JSON.stringify(clip(oneLine(text), limit))

const some = (names: ReadonlyArray<string>, shown: number, limit: number): string =>
  names
    .slice(0, shown)
    .map((name) => quoted(name, limit))
    .join(", ") + (names.length > shown ? ` and ${names.length - shown} more` : "")

const outcomeLines = (last: CapturedSession, now: number): Array<string | false | undefined> => {
  const age = describeAge(last.lastActivity, now)
  const who = `Last session (${last.agent ?? "claude"}, ${age === "now" ? "just now" : `${age} ago`})`
  const isSummaryCurrent = last.summary && (last.summarisedThrough === last.factsThrough || !last.lastReply)
  const failure = last.failing?.at(-1)
  return [
    isSummaryCurrent
      ? `${who}: ${MODEL_MARK} ${quoted(last.summary ?? "", 300)}`
      : last.lastReply && `${who} ended by saying: ${MODEL_MARK} ${quoted(last.lastReply, 300)}`,
    failure
      ? `Its last failing command, for the record only: ${quoted(failure.command, 140)} (exit ${failure.exitCode})`
      : last.lastTest &&
        `Its last test run ${last.lastTest.passed ? "passed" : "failed"}: ${quoted(last.lastTest.command, 140)}`,
  ]
}

const driftLine = (
  last: CapturedSession,
  { branch, hasMoved, newCommits = [], unpushed }: Drift,
): string | false => {
  const changes = [
    last.branch &&
      last.branch !== branch &&
      `the branch is ${branch ? quoted(branch, 60) : "detached"}, not ${quoted(last.branch, 60)}`,
    newCommits.length > 0
      ? `${count(newCommits.length, "new commit")} (${some(newCommits, 2, 60)})`
      : hasMoved && "another commit is checked out",
    unpushed > 0 && `${count(unpushed, "commit")} here ${unpushed === 1 ? "is" : "are"} unpushed`,
  ].filter(Boolean)
  return changes.length > 0 && `Since then: ${changes.join("; ")}.`
}

const overlapLine = ({ session, files, isHere }: Overlap): string =>
  `Warning: a live ${session.agent ?? "agent"} session (${shortId(session.id)}) is editing ${some(files.toReversed(), 3, 60)} in ${isHere ? "this same checkout" : "another worktree"}.`

const pullLine = (pull: PullBadge): string =>
  [
    `Pull request: ${describePull(pull)}, ${quoted(pull.title, 100)}`,
    pull.url && ` ${clip(pull.url, 200)}`,
    pull.standing === "merged" && " (offer the user to finish this task with `ledge done`)",
  ]
    .filter(Boolean)
    .join("")

export const recapLines = (recap: Recap | undefined): Array<string> => {
  if (recap === undefined) return []
  const { last, drift, overlaps, pull, now } = recap
  return [
    ...(last ? outcomeLines(last, now) : []),
    last && drift && driftLine(last, drift),
    pull && pullLine(pull),
    ...overlaps.slice(0, 2).map(overlapLine),
  ].filter((line): line is string => Boolean(line))
}

export const marked = (text: string, recap: Recap | undefined): string =>
  recap?.modelWritten.has(text) ? `${MODEL_MARK} ${text}` : text

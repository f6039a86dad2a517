import type { Database } from "bun:sqlite"
import { relative, sep } from "node:path"
import { isInside } from "../config/locations.ts"
import { detailOf, type StoredEvent } from "../history/stored-event.ts"
import { clip, oneLine } from "../text.ts"
import type { CapturedSession } from "./captured.ts"

export type Happening = Pick<StoredEvent, "at" | "kind" | "subagent" | "name" | "detail"> & {
  readonly text: string
}

const MAX_COMMITS = 50
const MAX_FAILING = 5
const COMMAND_CHARACTERS = 240
const REPLY_CHARACTERS = 1500
const PLAN_CHARACTERS = 2000

const SELECT = `SELECT at, kind, subagent, name, detail, text FROM events
  WHERE session = ? AND at >= ? AND kind NOT IN ('usage', 'cost', 'tool-call')`

/** Oldest first. */
export const happeningsSince = (database: Database, session: number, since: number): Array<Happening> =>
  database.query<Happening, [number, number]>(`${SELECT} ORDER BY at, n`).all(session, since)

/** Newest first, and read only as far as they are wanted. */
export const latestHappenings = (database: Database, session: number): Iterable<Happening> =>
  database.prepare<Happening, [number, number]>(`${SELECT} ORDER BY at DESC, n DESC`).iterate(session, 0)

export const shortPath = (path: string, folder: string | undefined): string =>
  folder !== undefined && isInside(path, folder) ? relative(folder, path).replaceAll(sep, "/") : path

export type Evidence = Pick<
  CapturedSession,
  "filesChanged" | "commits" | "pulls" | "failing" | "lastTest" | "plan" | "todos" | "lastReply"
>

/** An exit code of 1 from these means that they found nothing, not that they failed. */
const IS_A_QUESTION = /(?:^|[|;&]\s*)(?:grep|rg|diff|test|\[|which|pgrep|git (?:diff|grep))\s[^|;&]*$/

/** The record's facts with these events taken in. Taking in the latest of them again changes nothing. */
export const withEvidence = (record: CapturedSession, happenings: ReadonlyArray<Happening>): Evidence => {
  const [files, pulls] = [new Set(record.filesChanged), new Set(record.pulls)]
  const commits = new Map(record.commits.toReversed().map((commit) => [commit.sha, commit]))
  const failing = new Map(record.failing?.map((failure) => [failure.command, failure]))
  let { lastTest, plan, todos, lastReply } = record
  for (const happening of happenings) {
    const { kind, text, name } = happening
    const { exitCode, isTest, items } = detailOf(happening)
    if (kind === "edit") files.add(shortPath(text, record.repo))
    else if (kind === "pull") pulls.add(text)
    else if (kind === "commit" && name) commits.set(name, { sha: name, subject: text })
    else if (kind === "command" && text && exitCode !== undefined) {
      const command = clip(oneLine(text), COMMAND_CHARACTERS)
      failing.delete(command)
      if (exitCode !== 0 && !(exitCode === 1 && IS_A_QUESTION.test(text)))
        failing.set(command, { command, exitCode })
      if (isTest) lastTest = { command, passed: exitCode === 0 }
    } else if (happening.subagent !== null) continue
    else if (kind === "reply") lastReply = clip(text, REPLY_CHARACTERS) || undefined
    else if (kind === "plan" && text) plan = clip(text, PLAN_CHARACTERS)
    else if (kind === "plan") todos = items
  }
  return {
    filesChanged: [...files],
    commits: [...commits.values()].slice(-MAX_COMMITS).reverse(),
    pulls: [...pulls],
    failing: [...failing.values()].slice(-MAX_FAILING),
    lastTest,
    plan,
    todos,
    lastReply,
  }
}

import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import { agentOfTranscript } from "../agents/identity.ts"
import { timestampAt } from "../calendar.ts"
import { Home } from "../config/home.ts"
import { canonicalPath } from "../config/locations.ts"
import { MINUTE } from "../durations.ts"
import { attempt, type Outcome } from "../errors.ts"
import { statIfPresent } from "../files.ts"
import { History } from "../history/history.ts"
import type { SessionRow } from "../history/scope.ts"
import { openingOf } from "../history/sessions.ts"
import { withLock } from "../store/lock.ts"
import { EMPTY_LISTS, readSession, type SessionPatch, writeSession } from "../store/session-record.ts"
import { type Captured, type CapturedSession, withCaptured } from "./captured.ts"
import { happeningsSince, withEvidence } from "./evidence.ts"
import { positionOf } from "./repository.ts"

export interface Source {
  readonly sessionId: string
  readonly transcript?: string | undefined
  readonly folder?: string | undefined
}

export interface Recorded {
  readonly record: CapturedSession
  readonly row: SessionRow
  /** Non-blank lines of the session's own transcript. */
  readonly lines: number
  readonly hasNews: boolean
  /** Whether the agent has had the last word, as it has once a turn is wholly on disk. */
  readonly endsInReply: boolean
}

/** A sub-agent's file can lag the session's, so a little of what was already taken in is looked at again. */
const OVERLAP_MILLISECONDS = 10 * MINUTE
/** Any later, and what is checked out says little about where the session left it. */
const FRESH_MILLISECONDS = 15 * MINUTE

/** Reads what is new in a session's transcript into history and its record. `undefined` when history holds none of it. */
export const recordFacts: (source: Source) => Outcome<Recorded | undefined, Home | History> =
  Effect.fnUntraced(function* ({ sessionId: id, folder, ...source }) {
    const [paths, history, now] = [yield* Home, yield* History, yield* Clock.currentTimeMillis]
    const known = readSession(paths, id)
    const path = source.transcript ?? known?.transcriptPath
    const exists = path !== undefined && (yield* attempt(() => statIfPresent(path)?.isFile() === true))
    if (exists) yield* history.follow({ path, agent: agentOfTranscript(path) })

    const found = yield* history.read((database) => {
      const row = database
        .query<SessionRow, [string, string]>(
          "SELECT * FROM sessions WHERE id = ?1 OR n = (SELECT session FROM transcripts WHERE path = ?2) ORDER BY id <> ?1",
        )
        .get(id, canonicalPath(path ?? ""))
      if (row?.started == null || row.ended === null) return undefined
      const since = ((known && withCaptured(known).factsThrough) ?? 0) - OVERLAP_MILLISECONDS
      const [[lines = 0] = []] = database
        .query("SELECT max(lines) FROM transcripts WHERE session = ?")
        .values(row.n)
      const title = row.title ?? openingOf(database, row.n)
      return {
        row,
        title,
        started: row.started,
        ended: row.ended,
        lines: Number(lines),
        happenings: happeningsSince(database, row.n, since),
      }
    })
    if (found === undefined) return undefined

    const { row, ended, happenings } = found
    const [started, lastActivity] = [timestampAt(found.started), timestampAt(ended)]
    const repo = known?.repo ?? row.folder ?? folder
    const position = repo && now - ended < FRESH_MILLISECONDS ? yield* attempt(() => positionOf(repo)) : {}
    return yield* withLock(paths.lock, () => {
      const before = withCaptured(
        readSession(paths, id) ?? { version: 1, ...EMPTY_LISTS, id, started, lastActivity },
      )
      const hasNews = before.factsThrough !== ended
      const patch: SessionPatch & Captured = {
        agent: row.agent,
        repo,
        transcriptPath: path,
        started: Date.parse(before.started) < found.started ? before.started : started,
        lastActivity,
        title: before.model ? before.title : found.title || undefined,
        ...withEvidence({ ...before, repo }, happenings),
        ...(hasNews && { branch: row.branch ?? undefined, ...position }),
        factsThrough: ended,
      }
      writeSession(paths, id, started, patch)
      const endsInReply = happenings.findLast(({ subagent }) => subagent === null)?.kind === "reply"
      return {
        record: { ...before, ...patch } as CapturedSession,
        row,
        lines: found.lines,
        hasNews,
        endsInReply,
      }
    })
  })

import type { Paths } from "../config/home.ts"
import { statIfPresent } from "../files.ts"
import { readSession, type SessionRecord } from "../store/session-record.ts"
import { markersIn } from "./markers.ts"

/** A session that has neither ended nor stirred for this long is taken to have died. */
const SILENCE_MILLISECONDS = 15 * 60_000

export interface OpenSessions {
  readonly live: ReadonlyArray<SessionRecord>
  /** Their last work may not have been captured. */
  readonly silent: ReadonlyArray<string>
}

/** The sessions whose start a hook saw, and whose end none did. */
export const openSessions = (paths: Paths, now: number): OpenSessions => {
  const [live, silent]: [Array<SessionRecord>, Array<string>] = [[], []]
  for (const { id, at } of markersIn(paths.live)) {
    const record = readSession(paths, id)
    // In a long turn no hook fires, but the transcript grows.
    const writtenAt = (record?.transcriptPath && statIfPresent(record.transcriptPath)?.mtimeMs) || 0
    if (record && now - Math.max(at, writtenAt) < SILENCE_MILLISECONDS) live.push(record)
    else silent.push(id)
  }
  return { live, silent }
}

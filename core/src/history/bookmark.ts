import { closeSync, openSync, readSync } from "node:fs"
import type { AgentName } from "../agents/agent.ts"
import { FORMATS } from "../agents/formats.ts"
import { type Cursor, startCursor } from "../agents/rows.ts"
import type { ReaderState } from "../agents/transcript.ts"
import { ifPossible } from "../thrown.ts"
import type { Stage } from "./activity.ts"
import type { Privacy } from "./privacy.ts"

/** Everything needed to go on reading a file. */
export interface Bookmark {
  readonly cursor: Cursor
  readonly state: ReaderState
  readonly stage: Stage
  /** Of the first and last bytes that were read. */
  fingerprint: string
  yielded: number
  /** The time of the latest event. */
  latest: number
}

const FINGERPRINT_BYTES = 1024

export const fingerprintOf = (path: string, offset: number): string => {
  const length = Math.min(offset, FINGERPRINT_BYTES)
  const bytes = Buffer.alloc(2 * length)
  const file = openSync(path, "r")
  try {
    readSync(file, bytes, 0, length, 0)
    readSync(file, bytes, length, length, offset - length)
  } finally {
    closeSync(file)
  }
  return Bun.hash.xxHash3(bytes).toString(36)
}

export const savedBookmark = (path: string, bookmark: string | null): Bookmark | undefined => {
  const saved = ifPossible((): Bookmark | null => JSON.parse(bookmark ?? "null"))
  return saved && fingerprintOf(path, saved.cursor.offset) === saved.fingerprint ? saved : undefined
}

export const freshBookmark = (path: string, agent: AgentName): Bookmark => ({
  cursor: startCursor(),
  state: FORMATS[agent].begin(path),
  stage: { phase: "planning", isPlanMode: false },
  fingerprint: "",
  yielded: 0,
  latest: 0,
})

/** A reader's state holds text too, so it passes the same gate as events. */
export const formatBookmark = (bookmark: Bookmark, words: Privacy["words"], fact: Privacy["fact"]): string =>
  JSON.stringify(bookmark, (name, value) => {
    if (typeof value !== "string") return value
    return name === "text" || name === "title" ? words(value) : name === "branch" ? fact(value) : value
  })

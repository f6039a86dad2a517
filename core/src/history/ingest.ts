import { closeSync, openSync, readSync } from "node:fs"
import { basename } from "node:path"
import type { AgentName } from "../agents/agent.ts"
import type { EventOf, SessionEvent } from "../agents/events.ts"
import { FORMATS } from "../agents/formats.ts"
import { type Cursor, isResumable, readRows, startCursor } from "../agents/rows.ts"
import type { Cut, ReaderState, SessionFacts } from "../agents/transcript.ts"
import { oneLine } from "../text.ts"
import { messageOf } from "../thrown.ts"
import { advance, type Stage } from "./activity.ts"
import { type Forgetting, forgottenBefore } from "./forgotten.ts"
import { makePrivacy, type Privacy, type PrivacySettings } from "./privacy.ts"
import { type Located, repositoryOf } from "./project.ts"
import { type PackedEvent, pack, revised, type StoredEvent, toStored } from "./stored-event.ts"

/** A transcript that has changed since it was last read. */
export interface Job {
  readonly path: string
  readonly agent: AgentName
  readonly stamp: string
  readonly size: number
  readonly bornAt: number
  /** A `Bookmark` as JSON, when the file may only have grown. */
  readonly bookmark: string | null
  /** Whether reading from the start should drop what the file gave before. */
  readonly replaces: boolean
}

export interface Rules {
  readonly privacy: PrivacySettings
  readonly forgotten: ReadonlyArray<Forgetting>
}

/** Everything needed to go on reading a file. */
export interface Bookmark {
  readonly cursor: Cursor
  readonly state: ReaderState
  readonly stage: Stage
  /** Of the first and last bytes that were read. */
  fingerprint: string
  yielded: number
}

export interface SessionHead extends Located {
  readonly id: string
  readonly branch: string | null
  readonly title: string | null
  readonly version: string | null
  /** Whether this comes from the session's own file, and not a sub-agent's. */
  readonly isMain: boolean
}

/** Some of a file's events, with the place to go on from. It is stored whole or not at all. */
export interface Batch {
  readonly job: Job
  readonly session: SessionHead | undefined
  /** Whether any row said when the session began, as even an unused one does. */
  readonly isUnderstood: boolean
  readonly begunAt: number
  readonly events: ReadonlyArray<PackedEvent>
  readonly dropsEarlier: boolean
  readonly bookmark: string | null
  readonly counts: Cursor & Pick<Bookmark, "yielded">
  /** Bytes of the file that this batch accounts for. */
  readonly progress: number
  readonly end: "more" | "done" | "withheld" | { readonly failure: string }
}

const EVENTS_PER_BATCH = 2000
const BYTES_PER_BATCH = 32 * 1024 * 1024
const FINGERPRINT_BYTES = 1024
const TITLE_CHARACTERS = 200

const fingerprintOf = (path: string, offset: number): string => {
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

const savedBookmark = ({ path, bookmark }: Job): Bookmark | undefined => {
  const saved: Bookmark | null = JSON.parse(bookmark ?? "null")
  return saved && fingerprintOf(path, saved.cursor.offset) === saved.fingerprint ? saved : undefined
}

const freshBookmark = ({ agent, path }: Job): Bookmark => ({
  cursor: startCursor(),
  state: FORMATS[agent].begin(path),
  stage: { phase: "planning", isPlanMode: false },
  fingerprint: "",
  yielded: 0,
})

/** A reader's state holds text too, so it passes the same gate as events. */
const formatBookmark = (bookmark: Bookmark, words: Privacy["words"]): string =>
  JSON.stringify(bookmark, (name, value) =>
    (name === "text" || name === "title") && typeof value === "string" ? words(value) : value,
  )

/** Returns a function that reads one transcript, and hands over its batches in order. */
export const makeIngester = (
  rules: Rules,
): ((job: Job, deliver: (batch: Batch) => void) => Promise<void>) => {
  const privacy = makePrivacy(rules.privacy)
  const repositories = new Map<string, string>()

  const headOf = (facts: SessionFacts, path: string): SessionHead => ({
    id: facts.sessionId ?? basename(path).replace(/\.json.*$/, ""),
    folder: facts.folder ?? null,
    repository: facts.folder ? repositories.getOrInsertComputed(facts.folder, repositoryOf) : null,
    branch: facts.branch ?? null,
    title: oneLine(privacy.words(facts.title ?? "", TITLE_CHARACTERS)) || null,
    version: facts.version ?? null,
    isMain: facts.subagent === undefined,
  })

  const ingest = async (job: Job, deliver: (batch: Batch) => void): Promise<void> => {
    const { path, agent } = job
    const saved = savedBookmark(job)
    const bookmark = saved ?? freshBookmark(job)
    const { cursor, state, stage } = bookmark
    const events = new Map<number, StoredEvent>()
    let dropsEarlier = saved === undefined && job.replaces
    let reported = 0
    let lastUsage: EventOf<"usage"> | undefined

    const emit = (event: SessionEvent): void => {
      bookmark.yielded++
      if (event.at <= 0 || privacy.excludes(state.facts.currentFolder)) return
      if (event.kind === "usage") {
        if (event.key === lastUsage?.key && Bun.deepEquals(event.tokens, lastUsage.tokens)) return
        lastUsage = event
      }
      if (event.kind !== "prompt" || event.subagent === state.facts.subagent) advance(stage, event)
      const stored = toStored(agent, event, stage.phase, privacy)
      const earlier = events.get(stored.key)
      events.set(stored.key, earlier ? revised(earlier, stored) : stored)
    }

    const isWithheld = (head: SessionHead): boolean =>
      privacy.excludes(head.folder ?? undefined) ||
      privacy.excludes(head.repository ?? undefined) ||
      forgottenBefore(rules.forgotten, head) === Infinity

    const flush = (end: Batch["end"]): void => {
      const head = headOf(state.facts, path)
      const keptFrom = end === "withheld" ? Infinity : forgottenBefore(rules.forgotten, head)
      const begunAt = state.facts.begunAt ?? job.bornAt
      const isIntact = begunAt >= keptFrom
      const kept = [...events.values()].filter(({ at }) => at >= keptFrom)
      const canResume = isResumable(path) && end !== "withheld"
      if (canResume) bookmark.fingerprint = fingerprintOf(path, cursor.offset)
      const position = end === "more" ? Math.min(cursor.offset, job.size) : job.size
      deliver({
        job,
        session:
          end === "withheld" || bookmark.yielded === 0
            ? undefined
            : { ...head, title: isIntact ? head.title : null },
        isUnderstood: state.facts.begunAt !== undefined,
        begunAt,
        events: kept.map(pack),
        // A file that was emptied is like one that was deleted: its history stays.
        dropsEarlier: dropsEarlier && kept.length > 0,
        bookmark: canResume ? formatBookmark(bookmark, isIntact ? privacy.words : () => "") : null,
        counts: { ...cursor, yielded: bookmark.yielded },
        progress: position - reported,
        end,
      })
      dropsEarlier &&= kept.length === 0
      reported = position
      events.clear()
    }

    const format = FORMATS[agent]
    const reading = { path, state, emit, isFull: false }
    const sink = {
      skips: (head: string): boolean => format.skips?.(head, reading) ?? false,
      cut: (head: string): Cut | undefined => format.cut?.(head, reading),
      read: (row: unknown): void => format.read(row, reading),
    }
    let flushedAt = cursor.offset
    for await (const _ of readRows(path, sink, cursor)) {
      if (isWithheld(headOf(state.facts, path))) break
      if (events.size < EVENTS_PER_BATCH && cursor.offset - flushedAt < BYTES_PER_BATCH) continue
      flush("more")
      flushedAt = cursor.offset
    }
    flush(isWithheld(headOf(state.facts, path)) ? "withheld" : "done")
  }

  return async (job, deliver) => {
    let isDelivering = false
    try {
      await ingest(job, (batch) => {
        isDelivering = true
        deliver(batch)
        isDelivering = false
      })
    } catch (error) {
      // A file that cannot be read hurts only itself. A store that cannot be written stops everything.
      if (isDelivering) throw error
      const counts = { ...startCursor(), yielded: 0 }
      const empty = {
        session: undefined,
        isUnderstood: false,
        begunAt: 0,
        events: [],
        dropsEarlier: false,
        bookmark: null,
      }
      deliver({ ...empty, job, counts, progress: job.size, end: { failure: messageOf(error) } })
    }
  }
}

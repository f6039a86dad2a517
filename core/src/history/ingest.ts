import { closeSync, openSync, readSync } from "node:fs"
import { basename } from "node:path"
import type { AgentName } from "../agents/agent.ts"
import type { EventOf, SessionEvent } from "../agents/events.ts"
import { FORMATS } from "../agents/formats.ts"
import { type Cursor, isResumable, readRows, startCursor } from "../agents/rows.ts"
import type { ReaderState, SessionFacts, Skim } from "../agents/transcript.ts"
import { oneLine } from "../text.ts"
import { ifPossible, messageOf } from "../thrown.ts"
import { advance, type Stage } from "./activity.ts"
import { type Forgetting, forgottenBefore, isWithheld } from "./forgotten.ts"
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
  /** Whether the privacy rules may have changed since it was last read. */
  readonly isForced: boolean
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
  /** The time of the latest event. */
  latest: number
}

interface Identity extends Located {
  readonly id: string
}

export interface SessionHead extends Identity {
  readonly branch: string | null
  readonly title: string | null
  readonly version: string | null
  /** Of several files that describe one session, that with the highest standing is believed. */
  readonly standing: number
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
const NOTHING_READ: Batch["counts"] = { ...startCursor(), yielded: 0 }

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
  const saved = ifPossible((): Bookmark | null => JSON.parse(bookmark ?? "null"))
  return saved && fingerprintOf(path, saved.cursor.offset) === saved.fingerprint ? saved : undefined
}

const freshBookmark = ({ agent, path }: Job): Bookmark => ({
  cursor: startCursor(),
  state: FORMATS[agent].begin(path),
  stage: { phase: "planning", isPlanMode: false },
  fingerprint: "",
  yielded: 0,
  latest: 0,
})

/** A reader's state holds text too, so it passes the same gate as events. */
const formatBookmark = (bookmark: Bookmark, words: Privacy["words"], fact: Privacy["fact"]): string =>
  JSON.stringify(bookmark, (name, value) => {
    if (typeof value !== "string") return value
    return name === "text" || name === "title" ? words(value) : name === "branch" ? fact(value) : value
  })

export const titleOf = (text: string, { words }: Privacy): string | null =>
  oneLine(words(text, TITLE_CHARACTERS)) || null

type Deliver = (batch: Batch) => void | Promise<void>

/** Returns a function that reads one transcript, and hands over its batches in order. */
export const makeIngester = (rules: Rules): ((job: Job, deliver: Deliver) => Promise<void>) => {
  const privacy = makePrivacy(rules.privacy)
  const repositories = new Map<string, string>()

  const identify = ({ sessionId, folder }: SessionFacts, path: string): Identity => ({
    id: sessionId ?? basename(path).replace(/\.json.*$/, ""),
    folder: folder ?? null,
    repository: folder ? repositories.getOrInsertComputed(folder, repositoryOf) : null,
  })

  const withholds = (session: Identity): boolean => isWithheld(privacy.excludes, rules.forgotten, session)

  const ingest = async (job: Job, deliver: Deliver): Promise<void> => {
    const { path, agent } = job
    const saved = savedBookmark(job)
    const bookmark = saved ?? freshBookmark(job)
    const { cursor, state, stage } = bookmark
    const { facts } = state
    const format = FORMATS[agent]
    const events = new Map<number, StoredEvent>()
    let dropsEarlier = saved === undefined && job.replaces
    let resumeFrom = saved ? job.bookmark : null
    let reported = 0
    let lastUsage: EventOf<"usage"> | undefined

    const emit = (event: SessionEvent): void => {
      bookmark.yielded++
      if (privacy.excludes(facts.currentFolder)) return
      if (event.kind === "usage") {
        if (event.key === lastUsage?.key && Bun.deepEquals(event.tokens, lastUsage.tokens)) return
        lastUsage = event
      }
      if (event.kind !== "prompt" || event.subagent === facts.subagent) advance(stage, event)
      const timed = event.at > 0 ? event : { ...event, at: facts.begunAt ?? job.bornAt }
      const stored = toStored(agent, timed, stage.phase, privacy)
      const earlier = events.get(stored.key)
      events.set(stored.key, earlier ? revised(earlier, stored) : stored)
      bookmark.latest = Math.max(bookmark.latest, stored.at)
    }

    /** An open call is no use without its text. Where that may not be saved, the earlier place stands. */
    const markPlace = (isIntact: boolean): void => {
      const keepsText = isIntact && rules.privacy.capturePrompts
      if (privacy.excludes(facts.currentFolder) || (!keepsText && format.isWaiting?.(state))) return
      bookmark.fingerprint = fingerprintOf(path, cursor.offset)
      resumeFrom = formatBookmark(bookmark, keepsText ? privacy.words : () => "", privacy.fact)
    }

    const flush = async (end: Batch["end"]): Promise<void> => {
      const identity = identify(facts, path)
      const isKept = end !== "withheld"
      const keptFrom = isKept ? forgottenBefore(rules.forgotten, identity) : Infinity
      const begunAt = facts.begunAt ?? job.bornAt
      const isIntact = begunAt >= keptFrom
      const kept = [...events.values()].filter(({ at }) => at >= keptFrom)
      if (isKept && isResumable(path)) markPlace(isIntact)
      const position = end === "more" ? Math.min(cursor.offset, job.size) : job.size
      const session: SessionHead = {
        ...identity,
        branch: privacy.fact(facts.branch ?? "", TITLE_CHARACTERS) || null,
        title: isIntact ? titleOf(facts.title ?? "", privacy) : null,
        version: facts.version ?? null,
        // The session's own files by their last event, and then its sub-agents' by their first.
        standing: facts.subagent === undefined ? bookmark.latest : -begunAt,
      }
      await deliver({
        job,
        session: isKept && bookmark.yielded > 0 ? session : undefined,
        isUnderstood: facts.begunAt !== undefined,
        begunAt,
        events: kept.map(pack),
        // A file that was emptied is like one that was deleted: its history stays.
        dropsEarlier: isKept ? dropsEarlier && kept.length > 0 : job.isForced,
        bookmark: isKept ? resumeFrom : null,
        counts: isKept ? { ...cursor, yielded: bookmark.yielded } : NOTHING_READ,
        progress: position - reported,
        end,
      })
      dropsEarlier &&= kept.length === 0
      reported = position
      events.clear()
    }

    const reading = { path, state, emit, isFull: false }
    const sink = {
      needsOnlyEnds: true,
      skim: (head: string): Skim => format.skim(head, reading),
      read: (row: unknown): void => format.read(row, reading),
    }
    let flushedAt = cursor.offset
    for await (const _ of readRows(path, sink, cursor)) {
      if (withholds(identify(facts, path))) break
      if (events.size < EVENTS_PER_BATCH && cursor.offset - flushedAt < BYTES_PER_BATCH) continue
      await flush("more")
      flushedAt = cursor.offset
    }
    await flush(withholds(identify(facts, path)) ? "withheld" : "done")
  }

  return async (job, deliver) => {
    let isDelivering = false
    try {
      await ingest(job, async (batch) => {
        isDelivering = true
        await deliver(batch)
        isDelivering = false
      })
    } catch (error) {
      // A file that cannot be read hurts only itself. A store that cannot be written stops everything.
      if (isDelivering) throw error
      const empty = {
        session: undefined,
        isUnderstood: false,
        begunAt: 0,
        events: [],
        dropsEarlier: false,
        bookmark: null,
      }
      await deliver({
        ...empty,
        job,
        counts: NOTHING_READ,
        progress: job.size,
        end: { failure: messageOf(error) },
      })
    }
  }
}

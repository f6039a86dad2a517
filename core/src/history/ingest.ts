import { basename } from "node:path"
import type { EventOf, SessionEvent } from "../agents/events.ts"
import { FORMATS } from "../agents/formats.ts"
import { isResumable, readRows, startCursor } from "../agents/rows.ts"
import type { SessionFacts, Skim } from "../agents/transcript.ts"
import { oneLine } from "../text.ts"
import { messageOf } from "../thrown.ts"
import { advance } from "./activity.ts"
import type { Batch, Identity, Job, Rules, SessionHead } from "./batch.ts"
import { fingerprintOf, formatBookmark, freshBookmark, savedBookmark } from "./bookmark.ts"
import { forgottenBefore, isWithheld } from "./forgotten.ts"
import { makePrivacy, type Privacy } from "./privacy.ts"
import { repositoryOf } from "./project.ts"
import { pack, revised, type StoredEvent, toStored } from "./stored-event.ts"

const EVENTS_PER_BATCH = 2000
const BYTES_PER_BATCH = 32 * 1024 * 1024
const TITLE_CHARACTERS = 200
const NOTHING_READ: Batch["counts"] = { ...startCursor(), yielded: 0 }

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
    const saved = savedBookmark(path, job.bookmark)
    const bookmark = saved ?? freshBookmark(path, agent)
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

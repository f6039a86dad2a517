import type { Database } from "bun:sqlite"
import { compareText } from "../text.ts"
import type { Batch, SessionHead } from "./ingest.ts"
import { reslice } from "./slices.ts"
import { pack, revised, STORED_FIELDS, type StoredEvent, unpack, withLargestTokens } from "./stored-event.ts"
import { addWords, removeWords } from "./words.ts"

/** The transcript that an event was first written in, as far as can be told. */
interface Owner {
  readonly transcript: number
  readonly session: number
  readonly begunAt: number
  readonly bornAt: number
  readonly path: string
}

export interface Writer {
  store(batch: Batch): void
  /** Makes what was stored so far permanent. */
  commit(): void
}

const EVENTS_PER_COMMIT = 15_000
const COLUMNS = ["transcript", "session", ...STORED_FIELDS].join(", ")
const PLACES = COLUMNS.replace(/\w+/g, "?")

/** A fork copies its parent's rows. Giving each to the oldest file makes the order of reading immaterial. */
const isOlder = (left: Owner, right: Owner): boolean =>
  (left.begunAt - right.begunAt || left.bornAt - right.bornAt || compareText(left.path, right.path)) < 0

/** Removes the events that a condition picks, from the search index too. */
export const deleteEvents = (database: Database, condition: string, ...values: Array<number>): void => {
  const picked = database.prepare<StoredEvent & { n: number }, Array<number>>(
    `SELECT n, kind, text FROM events WHERE ${condition} ORDER BY n`,
  )
  for (const event of picked.iterate(...values)) removeWords(database, event.n, event)
  database.query(`DELETE FROM events WHERE ${condition}`).run(...values)
}

const saveSession = (database: Database, agent: string, head: SessionHead): number => {
  // A sub-agent's file only fills in what the session's own has not said.
  const [first, second] = head.isMain ? ["excluded", "sessions"] : ["sessions", "excluded"]
  const updates = ["folder", "repository", "branch", "title", "version"].map(
    (column) => `${column} = coalesce(${first}.${column}, ${second}.${column})`,
  )
  const { id, folder, repository, branch, title, version } = head
  const saved = database
    .query<{ n: number }, Array<string | null>>(
      `INSERT INTO sessions (id, agent, folder, repository, branch, title, version) VALUES (?, ?, ?, ?, ?, ?, ?)
       ON CONFLICT (id) DO UPDATE SET ${updates.join(", ")} RETURNING n`,
    )
    .get(id, agent, folder, repository, branch, title, version)
  return saved?.n as number
}

const saveTranscript = (
  database: Database,
  batch: Batch,
  session: number | null,
  withheldStamp: string,
): number => {
  const { job, counts, end } = batch
  const stamp = end === "done" ? job.stamp : end === "withheld" ? withheldStamp + job.stamp : ""
  const failure = typeof end === "object" ? end.failure : null
  const lines = end === "withheld" ? 0 : counts.lines
  const saved = database
    .query<{ n: number }, Array<string | number | null>>(
      `INSERT INTO transcripts
         (path, agent, session, stamp, offset, begunAt, bornAt, lines, badLines, longLines, yielded, failure, bookmark,
          isUnderstood)
       VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14)
       ON CONFLICT (path) DO UPDATE SET
         (session, stamp, offset, begunAt, lines, badLines, longLines, yielded, failure, bookmark, isUnderstood) =
         (coalesce(?3, session), ?4, ?5, iif(?3, ?6, begunAt), ?8, ?9, ?10, ?11, ?12, ?13, ?14)
       RETURNING n`,
    )
    .get(
      job.path,
      job.agent,
      session,
      stamp,
      counts.offset,
      batch.begunAt,
      job.bornAt,
      lines,
      counts.badLines,
      counts.longLines,
      counts.yielded,
      failure,
      batch.bookmark,
      Number(batch.isUnderstood),
    )
  return saved?.n as number
}

/** `withheldStamp` marks files that were passed over, so that they are looked at again when the rules change. */
export const openWriter = (database: Database, withheldStamp: string): Writer => {
  const insert = database.prepare(`INSERT INTO events (${COLUMNS}) VALUES (${PLACES}) ON CONFLICT DO NOTHING`)
  const update = database.prepare(`UPDATE events SET (${COLUMNS}) = (${PLACES}) WHERE n = ?`)
  const existing = database.prepare<StoredEvent & Owner & { n: number }, [number]>(
    `SELECT events.*, begunAt, bornAt, path FROM events JOIN transcripts ON transcripts.n = transcript WHERE key = ?`,
  )
  const forgotten = database.prepare("SELECT 1 FROM forgottenKeys WHERE key = ?")
  const hasForgotten = database.query("SELECT 1 FROM forgottenKeys").get() !== null
  /** For each session, the time of its earliest change since the last commit. */
  const changedFrom = new Map<number, number>()
  const withCopies = new Set<number>()
  /** The index writes out a segment at almost any other statement, so it is fed in one run. */
  const unindexed = new Map<number, Pick<StoredEvent, "kind" | "text">>()
  let uncommitted = 0

  const index = (): void => {
    addWords(database, unindexed)
    unindexed.clear()
  }

  const noteChange = (session: number, at: number): void =>
    void changedFrom.set(session, Math.min(at, changedFrom.get(session) ?? at))

  const reconcile = (event: StoredEvent, owner: Owner): void => {
    const old = existing.get(event.key)
    if (old === null) return
    const isOwn = old.transcript === owner.transcript
    const takesOver = !isOwn && isOlder(owner, old)
    if (!isOwn) withCopies.add(takesOver ? old.transcript : owner.transcript)
    const merged = isOwn
      ? revised(old, event)
      : takesOver
        ? withLargestTokens(event, old)
        : withLargestTokens(old, event)
    if (!takesOver && STORED_FIELDS.every((field) => merged[field] === old[field])) return
    const { transcript, session } = takesOver || isOwn ? owner : old
    update.run(transcript, session, ...pack(merged), old.n)
    noteChange(old.session, old.at)
    if (merged.text === old.text) return
    if (!unindexed.has(old.n)) removeWords(database, old.n, old)
    unindexed.set(old.n, merged)
  }

  const dropEarlier = ({ transcript, session }: Owner): void => {
    index()
    deleteEvents(database, "session = ? AND transcript = ?", session, transcript)
    noteChange(session, 0)
    // What was dropped may live on in a fork, which must then be read again.
    database
      .query("UPDATE transcripts SET stamp = '', bookmark = NULL, hasCopies = 0 WHERE hasCopies AND n <> ?")
      .run(transcript)
  }

  const commit = (): void => {
    if (!database.inTransaction) return
    for (const [session, from] of changedFrom) reslice(database, session, from)
    for (const n of withCopies) database.query("UPDATE transcripts SET hasCopies = 1 WHERE n = ?").run(n)
    index()
    database.run("COMMIT")
    changedFrom.clear()
    withCopies.clear()
    uncommitted = 0
  }

  const store = (batch: Batch): void => {
    if (!database.inTransaction) database.run("BEGIN IMMEDIATE")
    const { job, begunAt, events } = batch
    const session = batch.session ? saveSession(database, job.agent, batch.session) : null
    const transcript = saveTranscript(database, batch, session, withheldStamp)
    if (session === null) return
    const owner = { transcript, session, begunAt, bornAt: job.bornAt, path: job.path }
    if (batch.dropsEarlier) dropEarlier(owner)
    let earliest = Infinity
    for (const event of events) {
      const [key, at, kind, text] = event
      earliest = Math.min(earliest, at)
      if (hasForgotten && forgotten.get(key)) continue
      const { changes, lastInsertRowid } = insert.run(transcript, session, ...event)
      if (changes === 0) reconcile(unpack(event), owner)
      else if (text) unindexed.set(Number(lastInsertRowid), { kind, text })
    }
    if (events.length > 0) noteChange(session, earliest)
    uncommitted += events.length
    if (uncommitted >= EVENTS_PER_COMMIT) commit()
  }

  return { store, commit }
}

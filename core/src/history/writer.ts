import type { Database } from "bun:sqlite"
import { compareText } from "../text.ts"
import type { Batch, SessionHead } from "./batch.ts"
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

/** Removes a session that `reslice` found to have no events left. */
export const dropIfEmpty = (database: Database, session: number): void => {
  const { changes } = database.query("DELETE FROM sessions WHERE n = ? AND ended IS NULL").run(session)
  if (changes > 0) database.query("UPDATE transcripts SET session = NULL WHERE session = ?").run(session)
}

type Row = Readonly<Record<string, string | number | null>>

/** Inserts a row, or else sets each column to what `valueFor` gives for it. Returns the row's `n`. */
const upsert = (
  database: Database,
  table: string,
  row: Row,
  valueFor: (column: string) => string,
): number => {
  const columns = Object.keys(row)
  const saved = database
    .query<{ n: number }, [Row]>(
      `INSERT INTO ${table} (${columns}) VALUES (${columns.map((column) => `$${column}`)})
       ON CONFLICT DO UPDATE SET ${columns.map((column) => `${column} = ${valueFor(column)}`)} RETURNING n`,
    )
    .get(row)
  return saved?.n as number
}

/** A file of lower standing only fills in what the others have not said. */
const saveSession = (database: Database, agent: string, head: SessionHead): number =>
  upsert(
    database,
    "sessions",
    { ...head, agent },
    (column) =>
      `iif($standing >= standing, coalesce($${column}, ${column}), coalesce(${column}, $${column}))`,
  )

/** These say whose events a file gave, and so stand while it gives none. */
const OWNER_COLUMNS = ["session", "begunAt", "bornAt"]

const saveTranscript = (
  database: Database,
  batch: Batch,
  session: number | null,
  withheldStamp: string,
): number => {
  const { job, counts, end, begunAt, bookmark } = batch
  const row = {
    ...counts,
    path: job.path,
    agent: job.agent,
    session,
    begunAt,
    bornAt: job.bornAt,
    stamp: end === "done" ? job.stamp : end === "withheld" ? withheldStamp + job.stamp : "",
    failure: typeof end === "object" ? end.failure : null,
    bookmark,
    isUnderstood: Number(batch.isUnderstood),
  }
  return upsert(database, "transcripts", row, (column) =>
    OWNER_COLUMNS.includes(column) ? `iif($session, $${column}, ${column})` : `$${column}`,
  )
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
  const retitled = new Set<string>()
  let uncommitted = 0

  const index = (): void => {
    addWords(database, unindexed)
    unindexed.clear()
  }

  const noteChange = (session: number, at: number): void =>
    void changedFrom.set(session, Math.min(at, changedFrom.get(session) ?? at))

  const reconcile = (event: StoredEvent, owner: Owner, isForced: boolean): void => {
    const old = existing.get(event.key)
    if (old === null) return
    const isOwn = old.transcript === owner.transcript
    const takesOver = !isOwn && isOlder(owner, old)
    if (!isOwn) withCopies.add(takesOver ? old.transcript : owner.transcript)
    // The original may be gone, and then only its copy can bring its text under the present rules.
    const original = isForced ? { ...old, text: event.text, detail: event.detail } : old
    const merged = isOwn
      ? revised(old, event)
      : takesOver
        ? withLargestTokens(event, old)
        : withLargestTokens(original, event)
    if (!takesOver && STORED_FIELDS.every((field) => merged[field] === old[field])) return
    const { transcript, session } = takesOver || isOwn ? owner : old
    update.run(transcript, session, ...pack(merged), old.n)
    noteChange(old.session, old.at)
    if (merged.text === old.text) return
    if (!unindexed.has(old.n)) removeWords(database, old.n, old)
    unindexed.set(old.n, merged)
  }

  const dropEarlier = ({ transcript, session }: Pick<Owner, "transcript" | "session">): void => {
    index()
    deleteEvents(database, "session = ? AND transcript = ?", session, transcript)
    noteChange(session, 0)
    // What was dropped may live on in a fork, which must then be read again.
    database
      .query("UPDATE transcripts SET stamp = '', bookmark = NULL, hasCopies = 0 WHERE hasCopies AND n <> ?")
      .run(transcript)
  }

  /** Once a sync, so that a session's other files can still supply the title. */
  const dropTitle = ({ id, standing }: SessionHead): void => {
    if (standing < 0 || retitled.has(id)) return
    retitled.add(id)
    database.query("UPDATE sessions SET title = NULL WHERE id = ?").run(id)
  }

  /** Takes back what a file gave before its folder was excluded. */
  const withdraw = (transcript: number): void => {
    const { session } = database.query("SELECT session FROM transcripts WHERE n = ?").get(transcript) as {
      session: number | null
    }
    if (session === null) return
    dropEarlier({ transcript, session })
    reslice(database, session, 0)
    dropIfEmpty(database, session)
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
    if (batch.session && (batch.dropsEarlier || job.isForced)) dropTitle(batch.session)
    const session = batch.session ? saveSession(database, job.agent, batch.session) : null
    const transcript = saveTranscript(database, batch, session, withheldStamp)
    if (batch.end === "withheld" && batch.dropsEarlier) withdraw(transcript)
    if (session === null) return
    const owner = { transcript, session, begunAt, bornAt: job.bornAt, path: job.path }
    if (batch.dropsEarlier) dropEarlier(owner)
    let earliest = Infinity
    for (const event of events) {
      const [key, at, kind, text] = event
      earliest = Math.min(earliest, at)
      if (hasForgotten && forgotten.get(key)) continue
      const { changes, lastInsertRowid } = insert.run(transcript, session, ...event)
      if (changes === 0) reconcile(unpack(event), owner, job.isForced)
      else if (text) unindexed.set(Number(lastInsertRowid), { kind, text })
    }
    if (events.length > 0) noteChange(session, earliest)
    uncommitted += events.length
    if (uncommitted >= EVENTS_PER_COMMIT) commit()
  }

  return { store, commit }
}

import type { Database } from "bun:sqlite"
import { type Stats, statSync } from "node:fs"
import { FORMATS } from "../agents/formats.ts"
import { isDocument, isResumable } from "../agents/rows.ts"
import { hashText } from "../files.ts"
import { ifPossible } from "../thrown.ts"
import type { Batch, Job, Rules } from "./batch.ts"
import { scrub } from "./database.ts"
import type { Failure, Found } from "./find-transcripts.ts"
import { forgottenBefore } from "./forgotten.ts"
import { titleOf } from "./ingest.ts"
import { makePrivacy, type PrivacySettings } from "./privacy.ts"
import { readAll } from "./read-all.ts"
import type { SessionRow } from "./scope.ts"
import { openWriter } from "./writer.ts"

export interface SyncResult {
  /** Transcripts that were found, and those of them that had anything new. */
  readonly files: number
  readonly filesRead: number
  readonly badLines: number
  readonly longLines: number
  readonly failures: ReadonlyArray<Failure>
}

export interface SyncOptions {
  /** Read every file again from its start. */
  readonly force?: boolean | undefined
  readonly onProgress?: ((done: number, total: number) => void) | undefined
}

interface Known {
  readonly stamp: string
  readonly offset: number
  readonly bookmark: string | null
}

/** No reading overlaps with the last commit, so an earlier one leaves it only this much. */
const LAST_COMMIT_BYTES = 32 * 1024 * 1024

const withheldStampOf = (privacy: PrivacySettings): string =>
  `withheld ${hashText(privacy.exclude.join("\n"))} `

const statOf = (path: string): Stats | undefined => ifPossible(() => statSync(path))

const stampOf = ({ ino, size, ctimeMs }: Stats): string => `${ino} ${size} ${ctimeMs}`

/** The transcripts that differ from when they were last read. It needs no lock, and costs one stat a file. */
export const changedAmong = (
  database: Database,
  found: ReadonlyArray<Found>,
  privacy: PrivacySettings,
): Array<Found> => {
  const stamps = new Map(
    database.query("SELECT path, stamp FROM transcripts").values() as Array<[string, string]>,
  )
  const withheld = withheldStampOf(privacy)
  return found.filter(({ path }) => {
    const [stats, known] = [statOf(path), stamps.get(path)]
    return stats !== undefined && known !== stampOf(stats) && known !== withheld + stampOf(stats)
  })
}

const jobOf = ({ path, agent }: Found, stats: Stats, known: Known | null, force: boolean): Job => {
  const [inode, size] = known?.stamp.split(" ").map(Number) ?? []
  // A file that changed without growing, or was swapped for another, was not merely appended to.
  const mayHaveGrown = known?.stamp === "" || (inode === stats.ino && stats.size > (size ?? 0))
  const goesOn = !force && mayHaveGrown && isResumable(path) && stats.size >= (known?.offset ?? 0)
  const wasInterrupted = known?.stamp === "" && known.bookmark === null
  return {
    path,
    agent,
    stamp: stampOf(stats),
    size: stats.size,
    bornAt: stats.birthtimeMs || stats.mtimeMs,
    bookmark: goesOn ? (known?.bookmark ?? null) : null,
    // A whole document is rewritten at every turn, and may lose messages that history should keep.
    replaces: known !== null && (force || !(isDocument(path) || wasInterrupted)),
    isForced: force,
  }
}

const applyTitles = (database: Database, jobs: ReadonlyArray<Job>, rules: Rules): void => {
  const privacy = makePrivacy(rules.privacy)
  const select = database.query<SessionRow & { begunAt: number }, []>(
    `SELECT sessions.*, min(begunAt) AS begunAt FROM transcripts JOIN sessions ON sessions.n = session GROUP BY session`,
  )
  for (const agent of new Set(jobs.map((job) => job.agent))) {
    const titles = FORMATS[agent].titles?.()
    if (!titles?.size) continue
    for (const session of select.all()) {
      const text = titles.get(session.id)
      // A title may tell of the part that was forgotten.
      if (text === undefined || forgottenBefore(rules.forgotten, session) > session.begunAt) continue
      const title = titleOf(text, privacy)
      if (title !== session.title)
        database.query("UPDATE sessions SET title = ? WHERE n = ?").run(title, session.n)
    }
  }
}

/** Reads what is new in these transcripts. Call it under the history's lock. */
export const syncTranscripts = async (
  database: Database,
  found: ReadonlyArray<Found>,
  rules: Rules,
  { force = false, onProgress }: SyncOptions,
): Promise<SyncResult> => {
  const select = database.query<Known, [string]>(
    "SELECT stamp, offset, bookmark FROM transcripts WHERE path = ?",
  )
  const unique = [...new Map(found.map((transcript) => [transcript.path, transcript])).values()]
  const known = new Map(
    (force ? unique : changedAmong(database, unique, rules.privacy)).map((one) => [
      one,
      select.get(one.path),
    ]),
  )
  let [unread, done] = [0, 0]
  const jobs = [...known].flatMap(([transcript, before]) => {
    const stats = statOf(transcript.path)
    const job = stats?.isFile() ? jobOf(transcript, stats, before, force) : undefined
    unread += (job?.size ?? 0) - (job?.bookmark ? (before?.offset ?? 0) : 0)
    return job ?? []
  })
  const total = jobs.reduce((sum, { size }) => sum + size, 0)
  const result = {
    files: unique.length,
    filesRead: jobs.length,
    badLines: 0,
    longLines: 0,
    failures: [] as Array<Failure>,
  }
  const writer = openWriter(database, withheldStampOf(rules.privacy))
  const store = (batch: Batch): void => {
    writer.store(batch)
    const left = total - done
    if (left > LAST_COMMIT_BYTES && left - batch.progress <= LAST_COMMIT_BYTES) writer.commit()
    done += batch.progress
    onProgress?.(Math.min(done, total - 1), total)
    if (typeof batch.end === "object")
      result.failures.push({ file: batch.job.path, cause: batch.end.failure })
    if (batch.end !== "done") return
    result.badLines += batch.counts.badLines
    result.longLines += batch.counts.longLines
  }
  try {
    // Those of files that are gone would otherwise keep text that was saved under the old rules.
    if (force) database.run("UPDATE transcripts SET bookmark = NULL")
    await readAll(jobs, unread, rules, store)
    applyTitles(database, jobs, rules)
    writer.commit()
    if (force) scrub(database)
    return result
  } finally {
    if (database.inTransaction) database.run("ROLLBACK")
    onProgress?.(total, total)
  }
}

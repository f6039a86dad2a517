import type { Database } from "bun:sqlite"
import { type Stats, statSync } from "node:fs"
import { FORMATS } from "../agents/formats.ts"
import { isDocument, isResumable } from "../agents/rows.ts"
import { hashText } from "../files.ts"
import { oneLine } from "../text.ts"
import type { Found } from "./find-transcripts.ts"
import type { Batch, Job, Rules } from "./ingest.ts"
import { readAll } from "./pool.ts"
import { makePrivacy, type PrivacySettings } from "./privacy.ts"
import { openWriter } from "./writer.ts"

export interface SyncResult {
  /** Transcripts that were found, and those of them that had anything new. */
  readonly files: number
  readonly filesRead: number
  readonly badLines: number
  readonly longLines: number
  readonly failures: ReadonlyArray<{ readonly file: string; readonly cause: string }>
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
  readonly badLines: number
  readonly longLines: number
}

const withheldStampOf = (privacy: PrivacySettings): string =>
  `withheld ${hashText(privacy.exclude.join("\n"))} `

const statOf = (path: string): Stats | undefined => {
  try {
    return statSync(path)
  } catch {
    return undefined
  }
}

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
    bornAt: stats.birthtimeMs,
    bookmark: goesOn ? (known?.bookmark ?? null) : null,
    // A whole document is rewritten at every turn, and may lose messages that history should keep.
    replaces: known !== null && (force || !(isDocument(path) || wasInterrupted)),
  }
}

const applyTitles = (database: Database, jobs: ReadonlyArray<Job>, rules: Rules): void => {
  const { words } = makePrivacy(rules.privacy)
  const update = database.query(
    "UPDATE sessions SET title = ?1 WHERE id = ?2 AND title IS NOT ?1 AND started >= ?3",
  )
  const keptFrom = Math.max(0, ...rules.forgotten.map(({ before }) => before ?? 0))
  for (const agent of new Set(jobs.map((job) => job.agent))) {
    for (const [id, title] of FORMATS[agent].titles?.() ?? [])
      update.run(oneLine(words(title, 200)) || null, id, keptFrom)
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
    "SELECT stamp, offset, bookmark, badLines, longLines FROM transcripts WHERE path = ?",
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
  // The largest go first, so that the threads finish together.
  jobs.sort((left, right) => right.size - left.size)
  const total = jobs.reduce((sum, { size }) => sum + size, 0)
  const result = {
    files: unique.length,
    filesRead: jobs.length,
    badLines: 0,
    longLines: 0,
    failures: [] as Array<SyncResult["failures"][number]>,
  }
  const writer = openWriter(database, withheldStampOf(rules.privacy))
  const store = (batch: Batch): void => {
    writer.store(batch)
    done += batch.progress
    onProgress?.(Math.min(done, total - 1), total)
    if (typeof batch.end === "object")
      result.failures.push({ file: batch.job.path, cause: batch.end.failure })
    if (batch.end !== "done") return
    result.badLines += batch.counts.badLines
    result.longLines += batch.counts.longLines
  }
  try {
    await readAll(jobs, unread, rules, store)
    applyTitles(database, jobs, rules)
    writer.commit()
    return result
  } finally {
    if (database.inTransaction) database.run("ROLLBACK")
    onProgress?.(total, total)
  }
}

import { rmSync } from "node:fs"
import { join, relative } from "node:path"
import type { Paths } from "../config/paths.ts"
import { listFolder, readJson, replaceFile, statIfPresent } from "../files.ts"
import { firstVersion, flag, list, maybe, number, struct, type TypeOf, text } from "../shape.ts"

const MAX_ENTRIES = 200
const MAX_BYTES = 32 * 1024 * 1024
/** Measuring the folder on every write would slow each hook, so small entries share one check. */
const PRUNE_EVERY = 20
const LARGE_ENTRY_CHARACTERS = 256 * 1024

const isEntry = struct({
  version: firstVersion,
  n: number,
  at: text,
  author: text,
  summary: text,
  /** Made by a hook, so a bare `undo` looks past it. */
  automatic: maybe(flag),
  undoes: maybe(list(number)),
  files: list(
    struct({
      path: text,
      movedTo: maybe(text),
      before: maybe(text),
      /** Where a removed symlink pointed. */
      linkTo: maybe(text),
      afterHash: maybe(text),
      incidental: maybe(flag),
    }),
  ),
})

export type JournalEntry = TypeOf<typeof isEntry>

const entryFile = (folder: string, n: number): string => join(folder, `${n}.json`)

const numbersNewestFirst = (folder: string): Array<number> =>
  listFolder(folder)
    .filter((name) => /^\d+\.json$/.test(name))
    .map((name) => Number.parseInt(name, 10))
    .sort((left, right) => right - left)

export function* entriesNewestFirst(folder: string): Generator<JournalEntry> {
  for (const n of numbersNewestFirst(folder)) {
    const entry = readJson(entryFile(folder, n))
    if (isEntry(entry)) yield entry
  }
}

export const removeEntry = (folder: string, n: number): void => rmSync(entryFile(folder, n), { force: true })

const prune = (folder: string): void => {
  let bytes = 0
  for (const [age, n] of numbersNewestFirst(folder).entries()) {
    bytes += statIfPresent(entryFile(folder, n))?.size ?? 0
    if (age >= MAX_ENTRIES || (age > 0 && bytes > MAX_BYTES)) removeEntry(folder, n)
  }
}

export const appendEntry = (folder: string, entry: Omit<JournalEntry, "version" | "n">): number => {
  const n = (numbersNewestFirst(folder)[0] ?? 0) + 1
  const json = JSON.stringify({ version: 1, n, ...entry })
  replaceFile(entryFile(folder, n), json)
  if (n % PRUNE_EVERY === 0 || json.length > LARGE_ENTRY_CHARACTERS) prune(folder)
  return n
}

/** Takes every earlier text of these files out of the journal. */
export const dropFromJournal = ({ root, journal }: Paths, files: ReadonlyArray<string>): void => {
  const dropped = new Set(files.map((file) => relative(root, file)))
  for (const entry of entriesNewestFirst(journal)) {
    const kept = entry.files.filter(({ path }) => !dropped.has(path))
    if (kept.length < entry.files.length)
      replaceFile(entryFile(journal, entry.n), JSON.stringify({ ...entry, files: kept }))
  }
}

import { dirname, resolve } from "node:path"
import { canonicalPath, isInside } from "../config/locations.ts"
import { pathsOf } from "../config/paths.ts"
import { NotFound, Refused } from "../errors.ts"
import { hashText, readText } from "../files.ts"
import type { FileChange } from "./changes.ts"
import type { JournalEntry } from "./journal-entries.ts"

type FileRecord = JournalEntry["files"][number]

/** Change `n`, or else the latest that was asked for, by `author` if one is given. */
export interface UndoTarget {
  readonly n?: number | undefined
  readonly author?: string | undefined
}

export interface StandingEntry extends JournalEntry {
  readonly undone: boolean
}

interface Undoable {
  readonly n?: number | undefined
  readonly undoes?: ReadonlyArray<number> | undefined
}

export function* withStanding<A extends Undoable>(
  newestFirst: Iterable<A>,
): Generator<A & { readonly undone: boolean }> {
  const undoneNumbers = new Set<number | undefined>()
  for (const entry of newestFirst) {
    const undone = undoneNumbers.has(entry.n)
    if (!undone) for (const n of entry.undoes ?? []) undoneNumbers.add(n)
    yield { ...entry, undone }
  }
}

/** The entry to take back, preceded by the hooks' later entries on its files, which must go first. */
export const entriesToUndo = (
  newestFirst: Iterable<JournalEntry>,
  which: UndoTarget,
): readonly [target: JournalEntry, all: ReadonlyArray<JournalEntry>] => {
  const { n, author } = which
  const isLatestAsked = (entry: StandingEntry): boolean =>
    !(entry.undone || entry.undoes || entry.automatic) && (author === undefined || entry.author === author)
  const automatic: Array<JournalEntry> = []
  for (const entry of withStanding(newestFirst)) {
    if (n === undefined ? isLatestAsked(entry) : entry.n === n) {
      if (entry.undone) throw new Refused({ message: `Change ${n} was already taken back.` })
      const paths = new Set(
        entry.files.filter((file) => !file.incidental).map((file) => file.movedTo ?? file.path),
      )
      return [entry, [...automatic.filter(({ files }) => files.some((file) => paths.has(file.path))), entry]]
    }
    if (entry.automatic && !entry.undone) automatic.push(entry)
  }
  throw new NotFound({
    message: n === undefined ? "There is nothing to undo." : `No change ${n}. See \`ledge undo --list\`.`,
  })
}

/** The changes that put files back, refusing when one holds a later edit. */
export const reverseChanges = (root: string, entries: ReadonlyArray<JournalEntry>): Array<FileChange> => {
  const planned = new Map<string, FileChange>()
  const textOf = (file: string): string | undefined =>
    planned.has(file) ? planned.get(file)?.after : readText(file)
  const locate = (path: string): string => {
    const file = resolve(root, path)
    if (isInside(file, root)) return file
    throw new Refused({ message: `The journal names ${file}, which is outside the store.` })
  }

  const reverse = (entry: JournalEntry, record: FileRecord): void => {
    const origin = locate(record.path)
    const destination = locate(record.movedTo ?? record.path)
    // A kill can stop a change before its move, or before it reached this file at all.
    const file = textOf(destination) === undefined ? origin : destination
    const text = textOf(file)
    if (file === origin && text === record.before) return
    const isUntouched = (text === undefined ? undefined : hashText(text)) === record.afterHash
    if (!isUntouched || (file !== origin && textOf(origin) !== undefined)) {
      if (record.incidental) return
      if (isInside(file, pathsOf(root).teams))
        throw new Refused({
          message: `"${entry.summary}" cannot be undone, since that shared task was sent or changed afterwards. Nothing was changed.`,
        })
      throw new Refused({
        message: `${file} was edited after "${entry.summary}", and undoing that would overwrite the edit. Nothing was changed.`,
      })
    }
    const moveTo = file === origin ? undefined : origin
    // A symlink comes back to what its target holds now. With the target gone, the text comes back as a file.
    const linked = record.linkTo && readText(resolve(canonicalPath(dirname(file)), record.linkTo))
    planned.set(file, {
      file,
      before: readText(file),
      after: linked ?? record.before,
      linkTo: linked === undefined ? undefined : record.linkTo,
      moveTo,
      incidental: record.incidental,
    })
  }

  for (const entry of entries) for (const record of entry.files.toReversed()) reverse(entry, record)
  return [...planned.values()]
}

import { appendFileSync, readFileSync, rmSync } from "node:fs"
import { join } from "node:path"
import type { Paths } from "../config/paths.ts"
import { ensureFolder, listFolder, statIfPresent } from "../files.ts"
import { list, maybe, number, struct, text } from "../shape.ts"
import { isSafeFileId } from "../store/task/identity.ts"

/** A checkout, and the main checkout of its repository. */
export interface Place {
  readonly folder: string
  readonly repository: string
}

/** One attempt at a snapshot. The marks of a session, or the one of a restore, make a line. */
export interface Mark extends Place {
  /** Epoch milliseconds. */
  readonly at: number
  readonly moment: "before" | "after" | "manual" | "restore"
  /** Absent when the snapshot is missing. */
  readonly commit?: string | undefined
  readonly failure?: string | undefined
  /** Those that a restore changed. */
  readonly files?: ReadonlyArray<string> | undefined
}

export interface Line {
  readonly id: string
  readonly marks: ReadonlyArray<Mark>
}

const ENDING = ".jsonl"

export const isOfTurn = ({ moment }: Mark): boolean => moment === "before" || moment === "after"

const folderOf = (paths: Paths): string => join(paths.snapshots, "lines")

const fileOf = (paths: Paths, id: string): string => join(folderOf(paths), id + ENDING)

const isMark = struct({
  at: number,
  moment: text,
  folder: text,
  repository: text,
  commit: maybe(text),
  failure: maybe(text),
  files: maybe(list(text)),
})

const parseMark = (row: string): Array<Mark> => {
  try {
    return row === "" ? [] : [JSON.parse(row)].filter((mark): boolean => isMark(mark))
  } catch {
    // A full disk can cut a row short.
    return []
  }
}

/** Oldest first. An attempt is written as it starts and again as it ends, so one that was killed shows as missing. */
export const marksOf = (paths: Paths, id: string): Array<Mark> => {
  if (!isSafeFileId(id) || statIfPresent(fileOf(paths, id)) === undefined) return []
  const rows = readFileSync(fileOf(paths, id), "utf8").split("\n").flatMap(parseMark)
  return [...new Map(rows.map((mark) => [mark.at, mark])).values()]
}

export const addMark = (paths: Paths, id: string, mark: Mark): void => {
  ensureFolder(folderOf(paths))
  appendFileSync(fileOf(paths, id), `\n${JSON.stringify(mark)}`, { mode: 0o600 })
}

export const lineIds = (paths: Paths): Array<string> =>
  listFolder(folderOf(paths))
    .filter((name) => name.endsWith(ENDING))
    .map((name) => name.slice(0, -ENDING.length))

export const endOf = ({ marks }: Line): number => marks.at(-1)?.at ?? 0

/** Those with a mark from `since` on, the one that ended first at the front. */
export const linesOf = (paths: Paths, since = 0): Array<Line> =>
  lineIds(paths)
    .filter((id) => (statIfPresent(fileOf(paths, id))?.mtimeMs ?? 0) >= since)
    .map((id) => ({ id, marks: marksOf(paths, id) }))
    .sort((left, right) => endOf(left) - endOf(right))

export const removeLine = (paths: Paths, id: string): void => rmSync(fileOf(paths, id), { force: true })

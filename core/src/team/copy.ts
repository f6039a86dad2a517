import type { Day } from "../calendar.ts"
import { MODEL_MARK } from "../capture/mark.ts"
import { userHome } from "../config/locations.ts"
import { hashText } from "../files.ts"
import {
  applySplices,
  type Document,
  isBlank,
  readDocument,
  type Splice,
} from "../store/markdown/document.ts"
import { type FieldValue, patchFrontmatter, readFrontmatter } from "../store/markdown/frontmatter.ts"
import type { ParsedTask } from "../store/task/parse.ts"
import { layoutOf } from "../store/task/parse-body.ts"
import { TASK_KEYS } from "../store/task/parse-fields.ts"
import { logLinesOf } from "./task-log.ts"

// A working copy is the ledger's file, plus what belongs to this machine alone.

export type Fields = Readonly<Record<string, FieldValue | undefined>>

export const SHARED_KEYS: ReadonlyArray<string> = [
  "owner",
  "tags",
  "category",
  "outcome",
  "conclusion",
  "conflict",
  "synced",
  "unlogged",
]

/** Never sent, and never taken from the ledger. */
const LOCAL_KEYS = ["order", "repo", "planned", "sessions", "synced", "unlogged"] as const

/** Takes the place of capture's mark on a note that may be sent. */
const SHARED_MODEL_MARK = "(model-written, shared)"

export const withFields = (text: string, file: string, values: Fields): string => {
  const document = readDocument(text)
  const frontmatter = readFrontmatter(document, file)
  const changed = Object.entries(values).filter(
    ([key, value]) => value !== undefined || frontmatter.fields.has(key),
  )
  if (changed.length === 0) return text
  const order = [...new Set([...TASK_KEYS, ...SHARED_KEYS, ...Object.keys(values)])]
  return applySplices(document, [patchFrontmatter(document, frontmatter, Object.fromEntries(changed), order)])
}

export const isPrivate = (paragraph: string): boolean => paragraph.trimStart().startsWith(MODEL_MARK)

/** A note's paragraph up to capture's mark, which an editor may have joined to the person's own words. */
export const publicPart = (paragraph: string): string => (paragraph.split(MODEL_MARK)[0] ?? "").trimEnd()

export const withoutHome = (text: string): string => {
  const home = userHome().replace(/[/\\]$/, "")
  return home !== "" && text.includes(home)
    ? text.replace(new RegExp(`(?<![\\w.~/-])${RegExp.escape(home)}(?![\\w-]|\\.\\w)`, "g"), "~")
    : text
}

/** A paragraph of capture's. The splice takes it out. */
export interface PrivateText extends Splice {
  readonly text: string
  /** Absent when it was moved out of the notes. */
  readonly date: Day | undefined
}

const HEADING = /^ {0,3}#{1,6}(?:\s|$)/

export const privateTexts = (document: Document): Array<PrivateText> => {
  const { lines } = document
  const found: Array<PrivateText> = []
  const notes = document.text.includes(MODEL_MARK) ? layoutOf(document).notes : undefined
  for (let start = 0; notes && start < lines.length; start++) {
    const line = lines[start] ?? ""
    const date = notes.find((note) => note.start <= start && start < note.end)?.heading
    if (!(date ? line.includes(MODEL_MARK) : isPrivate(line))) continue
    let end = start + 1
    while (end < lines.length && !isBlank(lines[end]) && !HEADING.test(lines[end] ?? "")) end++
    const [whole, before] = [lines.slice(start, end).join("\n"), publicPart(line)]
    const text = whole.slice(whole.indexOf(MODEL_MARK))
    found.push({ start, end, lines: /[\p{L}\p{N}]/u.test(before) ? [before] : [], text, date })
    start = end - 1
  }
  return found
}

/** Takes out capture's paragraphs, wherever they are, and the heading of a day that has no others. */
const withoutPrivate = (document: Document): string => {
  const { lines } = document
  const removals = privateTexts(document)
  const isGone = (index: number): boolean =>
    removals.some(({ start, end, lines: kept }) => start + kept.length <= index && index < end)
  const headings = (removals.length > 0 ? layoutOf(document).notes : []).flatMap(({ start, end }) =>
    lines.slice(start, end).every((line, offset) => isBlank(line) || isGone(start + offset)) &&
    /\d\s*$/.test(lines[start - 1] ?? "")
      ? { start: start - 1, end: start, lines: [] }
      : [],
  )
  return applySplices(document, [...headings, ...removals])
}

/** What the ledger gets. */
export const publicText = (text: string, file: string): string =>
  withoutHome(
    withoutPrivate(
      readDocument(withFields(text, file, Object.fromEntries(LOCAL_KEYS.map((key) => [key, undefined])))),
    ),
  )

export const withNotesShared = (text: string): string => text.replaceAll(MODEL_MARK, SHARED_MODEL_MARK)

/** The same for two public texts that differ in nothing worth sending. */
export const digestOf = (published: string): string =>
  hashText(
    readDocument(published)
      .lines.filter((line) => !/^(?:\s*|updated:.*|## Notes)$/.test(line))
      .join("\n"),
  )

/** What a copy was last brought level with. It is kept in the copy, so that the two can never disagree. */
export interface SyncMark {
  /** The ledger's file, by git's id for it. */
  readonly blob: string
  /** Of that file's public text. */
  readonly digest: string
  readonly logLength: number
}

export const syncMarkOf = ({ frontmatter }: ParsedTask): SyncMark | undefined => {
  const [, blob, digest, length] =
    /^([0-9a-f]{40,64})\/(\w+)\/(\d+)$/.exec(frontmatter.fields.get("synced")?.text ?? "") ?? []
  return blob && digest ? { blob, digest, logLength: Number(length) } : undefined
}

export const formatSyncMark = (blob: string, published: string): string =>
  `${blob}/${digestOf(published)}/${logLinesOf(readDocument(published)).length}`

import { MODEL_MARK } from "../capture/mark.ts"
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
]

/** Never sent, and never taken from the ledger. */
const LOCAL_KEYS = ["order", "repo", "planned", "sessions", "synced"] as const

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

/** Capture's paragraphs, wherever they are, and the heading of a day that has no others. */
const privateLines = (document: Document): Set<number> => {
  const { lines } = document
  const hidden = new Set<number>()
  for (const [index, line] of lines.entries()) {
    if (isPrivate(line) || (hidden.has(index - 1) && !isBlank(lines[index - 1]) && !/^\s*#/.test(line)))
      hidden.add(index)
  }
  for (const { start, end } of hidden.size > 0 ? layoutOf(document).notes : []) {
    const isAllHidden = lines
      .slice(start, end)
      .every((line, offset) => isBlank(line) || hidden.has(start + offset))
    if (isAllHidden && /\d\s*$/.test(lines[start - 1] ?? "")) hidden.add(start - 1)
  }
  return hidden
}

/** What the ledger gets. */
export const publicText = (text: string, file: string): string => {
  const document = readDocument(
    withFields(text, file, Object.fromEntries(LOCAL_KEYS.map((key) => [key, undefined]))),
  )
  const removals = [...privateLines(document)].map(
    (line): Splice => ({ start: line, end: line + 1, lines: [] }),
  )
  return applySplices(document, removals)
}

export const withNotesShared = (text: string): string =>
  text.replace(new RegExp(`^(\\s*)${RegExp.escape(MODEL_MARK)}`, "gm"), `$1${SHARED_MODEL_MARK}`)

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

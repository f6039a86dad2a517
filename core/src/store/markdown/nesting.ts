import { type Document, isBlank, type Range } from "./document.ts"
import type { ListItem } from "./list.ts"

export const indentOf = (line: string): string => line.slice(0, line.length - line.trimStart().length)

export const depthOf = (line: string): number => indentOf(line).replaceAll("\t", "    ").length

/** An item with all that is indented beneath it before `limit`: other items, prose and fences. */
export const blockOf = ({ lines, fenced }: Document, item: ListItem, limit: number): Range => {
  const depth = depthOf(item.prefix)
  let { end } = item
  for (let index = end; index < limit; index++) {
    const line = lines[index] ?? ""
    if (isBlank(line)) continue
    if (depthOf(line) <= depth && !(fenced[index] && fenced[index - 1])) break
    end = index + 1
  }
  return { start: item.start, end }
}

/** The line at which a new item comes last without taking over what belongs to another. */
export const endOfList = (document: Document, items: ReadonlyArray<ListItem>, limit: number): number =>
  items.reduce(
    (end, item) => Math.max(end, item.start < end ? item.end : blockOf(document, item, limit).end),
    0,
  )

/** An item's lines as typed, shifted from under one indentation to under another. */
export const reindent = (lines: ReadonlyArray<string>, from: string, to: string): Array<string> =>
  lines.map((line, index) => {
    if (from === to || isBlank(line)) return line
    const extra = Math.max(depthOf(line) - depthOf(from), 0)
    // A wrapped line stays part of its item only while it is indented.
    return to + " ".repeat(index > 0 && extra === 0 ? 2 : extra) + line.trimStart()
  })

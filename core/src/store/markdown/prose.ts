import { type Document, findFences, type Range, trimRange } from "./document.ts"

/**
 * A line that could cut the file: a section or date heading, a fence or a conflict marker. It gains
 * one backslash when written and loses one when read, so any text reads back as typed.
 */
const STRUCTURAL =
  /^[\s\\]*(?:##\s+\S|###\s+(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[\s.,:–—-]+)?\d{4}-\d\d-\d\d|```|~~~|<{7})/i

export const escapeProse = (document: Document, text: string): Array<string> => {
  const lines = text === "" ? [] : text.split("\n")
  // A fence in the new text would close one that the file leaves open, so none may stand.
  const fenced = document.hasUnclosedFence ? [] : findFences(lines, 0).fenced
  return lines.map((line, index) =>
    !fenced[index] && STRUCTURAL.test(line) ? line.replace(/\S/, "\\$&") : line,
  )
}

export const readProse = (document: Document, range: Range): string => {
  const { start, end } = trimRange(document, range)
  return document.lines
    .slice(start, end)
    .map((line, offset) =>
      line.includes("\\") && !document.fenced[start + offset] && STRUCTURAL.test(line)
        ? line.replace(/^(\s*)\\/, "$1")
        : line,
    )
    .join("\n")
    .trimEnd()
}

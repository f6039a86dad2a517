import { BOM } from "../../text.ts"

/** Markdown as lines, for reading structure and for edits that leave every other byte alone. */
export interface Document {
  readonly text: string
  /** Without line ends, and without a BOM. */
  readonly lines: ReadonlyArray<string>
  /** Line numbers here are 0-based, and ranges leave out their end. */
  readonly frontmatter: Range | undefined
  readonly bodyStart: number
  /** True for the lines of each closed code fence, markers included. */
  readonly fenced: ReadonlyArray<boolean>
  readonly hasUnclosedFence: boolean
}

export interface Range {
  readonly start: number
  readonly end: number
}

/** Replaces a range of lines. An empty range inserts. */
export interface Splice extends Range {
  readonly lines: ReadonlyArray<string>
}

/** The lines under a `##` heading, which is the line before `start`. */
export interface Section extends Range {
  readonly heading: string
}

const LINE_END = /\r\n|\n|\r/
const FENCE = /^ {0,3}(`{3,}|~{3,})(.*)$/s
const HEADING = /^\s*##\s+(\S.*)$/s

export const isBlank = (line: string | undefined): boolean => line === undefined || line.trim() === ""

interface FenceMarker {
  readonly line: number
  readonly character: string
  readonly length: number
  readonly canClose: boolean
  isClosedLater: boolean
}

/** A fence that never closes is plain text. Looking backwards first keeps this linear. */
export const findFences = (
  lines: ReadonlyArray<string>,
  from: number,
): Pick<Document, "fenced" | "hasUnclosedFence"> => {
  const markers: Array<FenceMarker> = []
  for (let line = from; line < lines.length; line++) {
    const [, marker, rest] = FENCE.exec(lines[line] ?? "") ?? []
    if (marker === undefined) continue
    markers.push({
      line,
      character: marker.charAt(0),
      length: marker.length,
      canClose: isBlank(rest),
      isClosedLater: false,
    })
  }
  const longestCloser = new Map<string, number>()
  for (const marker of markers.toReversed()) {
    const longest = longestCloser.get(marker.character) ?? 0
    marker.isClosedLater = longest >= marker.length
    if (marker.canClose) longestCloser.set(marker.character, Math.max(longest, marker.length))
  }
  const fenced = new Array<boolean>(lines.length).fill(false)
  let hasUnclosedFence = false
  let open: FenceMarker | undefined
  for (const marker of markers) {
    if (open === undefined) {
      if (marker.isClosedLater) open = marker
      else hasUnclosedFence = true
    } else if (marker.canClose && marker.character === open.character && marker.length >= open.length) {
      fenced.fill(true, open.line, marker.line + 1)
      open = undefined
    }
  }
  return { fenced, hasUnclosedFence }
}

const findFrontmatter = (lines: ReadonlyArray<string>): Range | undefined => {
  const opening = lines.findIndex((line) => !isBlank(line))
  if (lines[opening]?.trim() !== "---") return undefined
  const closing = lines.findIndex((line, index) => index > opening && line.trim() === "---")
  return closing < 0 ? undefined : { start: opening + 1, end: closing }
}

export const readDocument = (text: string): Document => {
  const content = text.startsWith(BOM) ? text.slice(1) : text
  const lines = content.includes("\r") ? content.split(LINE_END) : content.split("\n")
  if (lines.at(-1) === "") lines.pop()
  const frontmatter = findFrontmatter(lines)
  const bodyStart = frontmatter ? frontmatter.end + 1 : 0
  return { text, lines, frontmatter, bodyStart, ...findFences(lines, bodyStart) }
}

/** Matches of `pattern` outside fences, each with the lines up to the next. */
export const splitAt = (
  { lines, fenced }: Document,
  range: Range,
  headingOf: (line: string) => string | undefined,
): Array<Section> => {
  const sections: Array<Section> = []
  let end = range.end
  for (let index = range.end - 1; index >= range.start; index--) {
    const line = lines[index] ?? ""
    const heading = fenced[index] || !line.includes("##") ? undefined : headingOf(line)
    if (heading === undefined) continue
    sections.push({ heading, start: index + 1, end })
    end = index
  }
  return sections.reverse()
}

/** The body's `##` sections. Headings come lower-cased, without a closing colon or hashes. */
export const sectionsOf = (document: Document): Array<Section> =>
  splitAt(document, { start: document.bodyStart, end: document.lines.length }, (line) =>
    HEADING.exec(line)?.[1]
      ?.trim()
      .replace(/\s?(?::|#{1,6})$/, "")
      .toLowerCase(),
  )

/** The range without the blank lines at its ends. An all-blank range shrinks to its start. */
export const trimRange = ({ lines }: Document, range: Range): Range => {
  let { start, end } = range
  while (end > start && isBlank(lines[end - 1])) end--
  while (start < end && isBlank(lines[start])) start++
  return { start, end }
}

/** Inserts lines as a block of their own, with a blank line on each side that lacks one. */
export const insertBlock = ({ lines }: Document, at: number, block: ReadonlyArray<string>): Splice => ({
  start: at,
  end: at,
  lines: [...(isBlank(lines[at - 1]) ? [] : [""]), ...block, ...(isBlank(lines[at]) ? [] : [""])],
})

/** The body's text outside the given ranges, in file order. */
export const textOutside = ({ lines, bodyStart }: Document, known: ReadonlyArray<Range>): string => {
  const pieces: Array<string> = []
  let from = bodyStart
  const ranges = [...known, { start: lines.length, end: lines.length }].sort((a, b) => a.start - b.start)
  for (const { start, end } of ranges) {
    const piece = start > from ? lines.slice(from, start).join("\n").trim() : ""
    if (piece) pieces.push(piece)
    from = Math.max(from, end)
  }
  return pieces.join("\n\n")
}

/** The first line of an unresolved merge conflict. */
export const findConflict = ({ text, lines, fenced }: Document): number | undefined => {
  if (!text.includes("<<<<<<<")) return undefined
  const start = lines.findIndex((line, index) => !fenced[index] && /^<{7}(?: |$)/.test(line))
  return start >= 0 && lines.slice(start).some((line) => /^>{7}(?: |$)/.test(line)) ? start : undefined
}

/** Applies splices that do not overlap. New lines take the file's own line end. */
export const applySplices = ({ text, lines }: Document, splices: ReadonlyArray<Splice>): string => {
  const ends = text.match(new RegExp(LINE_END, "g")) ?? []
  const newline = ends[0] ?? "\n"
  const parts: Array<string> = []
  let next = 0
  const keepUntil = (limit: number): void => {
    for (; next < limit; next++) parts.push(lines[next] ?? "", ends[next] ?? newline)
  }
  for (const splice of splices.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    keepUntil(splice.start)
    for (const [offset, line] of splice.lines.entries()) {
      parts.push(line, (next + offset < splice.end && ends[next + offset]) || newline)
    }
    next = splice.end
  }
  keepUntil(lines.length)
  const lacksFinalNewline = ends.length < lines.length
  if (lacksFinalNewline) parts.pop()
  return (text.startsWith(BOM) ? BOM : "") + parts.join("")
}

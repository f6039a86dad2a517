import { type Finder, matchAt, type Span } from "./spans.ts"

const ARMOUR = /-{0,5}(BEGIN|END) [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-{0,5}/g
const HEADERS = /(?:(?:\s|\\{1,2}[rn]){1,12}(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{0,80}){1,4}/y
const BASE64_LINE = /[A-Za-z\d+/=]{16,}/g
const CUT_LINE = /(?:\r?\n|(?:\\{1,2}[rn]){1,2})[A-Za-z\d+/=]{1,15}(?![^\n\\".…])/y

/** Room between two lines of a key, for escapes, quotes, indentation and line numbers. */
const LINE_GAP = 24
/** Before the closing armour there may also be a short last line and a checksum. */
const LAST_GAP = 2 * LINE_GAP

const linesBetween = (text: string, start: number, end: number): Span[] =>
  Array.from(text.slice(start, end).matchAll(BASE64_LINE), ({ index, 0: line }) => [
    start + index,
    start + index + line.length,
  ])

const bodyEnd = (text: string, start: number, limit: number): number | undefined => {
  const bodyStart = start + matchAt(text, HEADERS, start).length
  let end: number | undefined
  for (const [from, to] of linesBetween(text, bodyStart, limit)) {
    if (from - (end ?? bodyStart) > LINE_GAP) break
    end = to
  }
  return end && end + matchAt(text, CUT_LINE, end).length
}

const bodyStart = (text: string, limit: number, end: number): number | undefined => {
  let start: number | undefined
  for (const [from, to] of linesBetween(text, limit, end).reverse()) {
    if (start === undefined ? end - to > LAST_GAP : start - to > LINE_GAP) break
    start = from
  }
  // The text may open in the middle of a line of the key.
  return start && /^[A-Za-z\d+/=]{0,15}(?:\s|\\[rn]?){0,4}$/.test(text.slice(0, start)) ? 0 : start
}

/** Each armour line claims the body beside it, so a block that lacks the other one is still found. */
export const findPrivateKeys: Finder = (text, spans) => {
  if (!text.includes("PRIVATE KEY")) return
  const armours = Array.from(text.matchAll(ARMOUR), ({ index, 0: line, 1: kind }) => ({
    opens: kind === "BEGIN",
    from: index,
    to: index + line.length,
  }))
  for (const [index, { opens, from, to }] of armours.entries()) {
    if (opens) {
      const end = bodyEnd(text, to, armours[index + 1]?.from ?? text.length)
      if (end !== undefined) spans.push([from, end])
    } else {
      const start = bodyStart(text, armours[index - 1]?.to ?? 0, from)
      if (start !== undefined) spans.push([start, to])
    }
  }
}

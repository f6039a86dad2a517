import { type Document, isBlank, type Range, type Splice } from "./document.ts"

/** A list item with the wrapped lines, and the `>` lines, that belong to it. */
export interface ListItem extends Range {
  readonly text: string
  /** Everything on the first line before the text: indentation, bullet and box. */
  readonly prefix: string
  readonly quoted: ReadonlyArray<string>
}

export interface ListSyntax {
  readonly prefixOf: (line: string) => string | undefined
  /** Whether indented `>` lines are a description rather than wrapped text. */
  readonly hasQuotes?: boolean
}

const CHECKBOX = /^\s*(?:[-*+]|\d+[.)])\s+\[\s?[xX]?\s?\](?!\()/
const BULLET_CHECKBOX = /^\s*[-*+]\s+\[[\sxX]\]/
const BULLET = /^\s*(?:[-*+]|\d+[.)])\s(?=\s*\S)/
const QUOTE = /^\s+> ?/

export const CHECKLIST: ListSyntax = { prefixOf: (line) => CHECKBOX.exec(line)?.[0] }

export const STEPS: ListSyntax = {
  prefixOf: (line) => (BULLET_CHECKBOX.test(line) ? undefined : BULLET.exec(line)?.[0]),
}

export const readList = ({ lines, fenced }: Document, range: Range, syntax: ListSyntax): Array<ListItem> => {
  const items: Array<ListItem> = []
  let open: { start: number; end: number; text: string; prefix: string; quoted: Array<string> } | undefined
  for (let index = range.start; index < range.end; index++) {
    const line = lines[index] ?? ""
    if (isBlank(line)) continue
    const prefix = fenced[index] ? undefined : syntax.prefixOf(line)
    if (prefix !== undefined) {
      open = { start: index, end: index + 1, text: line.slice(prefix.length).trim(), prefix, quoted: [] }
      items.push(open)
    } else if (open && !fenced[index] && /^\s/.test(line) && !BULLET_CHECKBOX.test(line)) {
      if (syntax.hasQuotes && QUOTE.test(line)) open.quoted.push(line.replace(QUOTE, "").trimEnd())
      else open.text += open.text ? ` ${line.trim()}` : line.trim()
      open.end = index + 1
    } else {
      open = undefined
    }
  }
  return items
}

export const isTicked = ({ prefix }: ListItem): boolean => /[xX]\s?\]$/.test(prefix)

const box = (done: boolean): string => (done ? "[x]" : "[ ]")

/** The item's prefix with its box set, left alone when it is already so. */
export const prefixWithTick = (item: ListItem, done: boolean): string =>
  isTicked(item) === done ? item.prefix : item.prefix.replace(/\[.*\]$/s, box(done))

export const setTick = ({ lines }: Document, item: ListItem, done: boolean): Splice => ({
  start: item.start,
  end: item.start + 1,
  lines: [prefixWithTick(item, done) + (lines[item.start] ?? "").slice(item.prefix.length)],
})

/** The prefix for a new item, with the bullet that the list already uses. */
export const newItemPrefix = (siblings: ReadonlyArray<ListItem>, done: boolean): string =>
  `${/^\s*[-*+]/.exec(siblings[0]?.prefix ?? "")?.[0] ?? "-"} ${box(done)}`

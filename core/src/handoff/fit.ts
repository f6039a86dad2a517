import { clip, count } from "../text.ts"
import { estimateTokens } from "./tokens.ts"

/** One thing that a pack may say. */
export interface Entry {
  readonly section: string
  /** The lowest is kept longest. */
  readonly rank: number
  /** One line that is never shortened. */
  readonly label?: string | undefined
  readonly text: string
  /** A list item, or else a quotation of something that is only data. */
  readonly form: "item" | "quote"
  /** Output says what went wrong at its end. */
  readonly keepsEnd?: boolean
}

export interface Fitted {
  readonly text: string
  readonly tokens: number
  /** How many entries were left out. */
  readonly omitted: number
}

/** Until every entry has had its turn, none takes more than this share of the room. */
const FIRST_SHARE = 1 / 5
/** A shorter stump says nothing. */
const LEAST_CHARACTERS = 40

const headingOf = (section: string): string => `\n## ${section}\n`

const noticeOf = (omitted: number): string => `\n(${count(omitted, "entry", "entries")} left out to fit.)\n`

/** Every line is indented or quoted, so no text can pose as a part of the pack. */
const render = ({ label, text, form, keepsEnd }: Entry, length: number): string => {
  const ending = (): string => `…${text.slice(1 - length).replace(/^[\udc00-\udfff]/, "")}`
  const kept = keepsEnd && text.length > length ? ending() : clip(text, length)
  if (form === "quote") return `- ${label}\n${kept && `${kept.replace(/^/gm, "  > ")}\n`}`
  return `- ${label ? `${label} ` : ""}${kept.replaceAll("\n", "\n  ")}\n`
}

/** As much of an entry as costs at most `room`. */
const renderWithin = (entry: Entry, room: number): string | undefined => {
  const fits = (length: number): boolean => estimateTokens(render(entry, length)) <= room
  let [low, high] = [Math.min(LEAST_CHARACTERS, entry.text.length), entry.text.length]
  if (!fits(low)) return undefined
  while (low < high) {
    const middle = Math.ceil((low + high) / 2)
    if (fits(middle)) low = middle
    else high = middle - 1
  }
  return render(entry, low)
}

/** What a pack costs before it says anything. */
export const overheadOf = (opening: string, entries: ReadonlyArray<Entry>): number =>
  estimateTokens(opening + noticeOf(entries.length))

/** Keeps entries by rank until one has no room, then lengthens those that were cut. They stay in their order. */
export const fitEntries = (opening: string, entries: ReadonlyArray<Entry>, budget: number): Fitted => {
  let room = budget - overheadOf(opening, entries)
  const share = room * FIRST_SHARE
  const kept = new Map<Entry, string>()
  const opened = new Set<string>()
  for (const entry of entries.toSorted((left, right) => left.rank - right.rank)) {
    const heading = opened.has(entry.section) ? 0 : estimateTokens(headingOf(entry.section))
    const least = estimateTokens(render(entry, LEAST_CHARACTERS))
    const text = renderWithin(entry, Math.min(Math.max(share, least), room - heading))
    if (text === undefined) break
    kept.set(entry, text)
    opened.add(entry.section)
    room -= heading + estimateTokens(text)
  }
  for (const [entry, text] of kept) {
    const longer = renderWithin(entry, room + estimateTokens(text)) ?? text
    kept.set(entry, longer)
    room -= estimateTokens(longer) - estimateTokens(text)
  }
  const sections = Map.groupBy(
    entries.filter((entry) => kept.has(entry)),
    ({ section }) => section,
  )
  const body = [...sections].flatMap(([section, own]) => [
    headingOf(section),
    ...own.map((entry) => kept.get(entry)),
  ])
  const omitted = entries.length - kept.size
  const text = opening + body.join("") + (omitted > 0 ? noticeOf(omitted) : "")
  return { text, tokens: estimateTokens(text), omitted }
}

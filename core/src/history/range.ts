import { addDays, type Day, isDay, mondayOf, parseDay, parseWeek, startOfDay, weekOf } from "../calendar.ts"
import { Refused } from "../errors.ts"

/** The first and last local day. An absent end is open. */
export interface Range {
  readonly from?: Day | undefined
  readonly to?: Day | undefined
}

const monthRange = (month: string): Range => ({
  from: `${month}-01`,
  to: Temporal.PlainDate.from(`${month}-01`).add({ months: 1 }).subtract({ days: 1 }).toString(),
})

const weekRange = (week: string): Range => ({ from: mondayOf(week), to: addDays(mondayOf(week), 6) })

const spanOf = (word: string, today: Day): Range => {
  const [, amount, unit] = /^([1-9]\d{0,3})([dw])$/.exec(word) ?? []
  if (amount) return { from: addDays(today, 1 - Number(amount) * (unit === "w" ? 7 : 1)), to: today }
  if (word === "all" || word === "") return {}
  if (word === "week") return weekRange(weekOf(today))
  if (word === "month") return monthRange(today.slice(0, 7))
  if (isDay(`${word}-01`)) return monthRange(word)
  if (/^\d{4}-?w/.test(word)) return weekRange(parseWeek(word))
  // History lies behind us, so a weekday means the latest one.
  const day = parseDay(word, today, addDays(today, -6))
  return { from: day, to: day }
}

/** Reads `7d`, `all`, `week`, a day, week or month, or two of those around `..`. */
export const parseRange = (text: string, today: Day): Range => {
  const ends = text
    .toLowerCase()
    .split("..")
    .map((word) => word.trim())
  const refuse = (): Refused =>
    new Refused({ message: `"${text}" is not a range. Use 7d, 30d, all, a day, or 2026-03-01..2026-03-31.` })
  let spans: Array<Range>
  try {
    spans = ends.map((word) => spanOf(word, today))
  } catch {
    throw refuse()
  }
  const [from, to] = [spans[0]?.from, spans.at(-1)?.to]
  if (spans.length > 2) throw refuse()
  if (from && to && from > to) throw new Refused({ message: `The range "${text}" ends before it starts.` })
  return { from, to }
}

/** The range in epoch milliseconds, the end left out. */
export const boundsOf = ({ from, to }: Range): readonly [start: number, end: number] => [
  from ? startOfDay(from) : 0,
  to ? startOfDay(addDays(to, 1)) : Number.MAX_SAFE_INTEGER,
]

import type { Settings } from "../config/settings.ts"
import type { Scope } from "./scope.ts"
import type { Slice } from "./slices.ts"

export interface Spend {
  readonly session: number
  readonly at: number
  readonly usd: number
}

interface Reading {
  readonly session: number
  readonly at: number
  readonly counter: string
  readonly total: number
  readonly started: number
}

/** What transcripts say was spent, as steps rather than running totals. */
export const statedSpending = ({ database }: Scope): Array<Spend> => {
  const rows = database
    .query<Reading, []>(
      `SELECT session, at, name AS counter, detail ->> 'usd' AS total, coalesce(started, at) AS started FROM events
       JOIN sessions ON sessions.n = session WHERE kind = 'cost' ORDER BY at, total`,
    )
    .all()
  const readings = new Map<string, Array<Reading>>()
  return rows.map((row) => {
    const { session, at, counter, total, started } = row
    const earlier = readings.getOrInsertComputed(counter, () => [])
    // A fork's counter starts from where its parent's stood.
    const before =
      earlier.findLast((other) => other.session === session) ??
      earlier.findLast((other) => other.at <= started)
    earlier.push(row)
    return { session, at, usd: total - (before && before.total <= total ? before.total : 0) }
  })
}

/** Prices a slice by the longest configured name that its model starts with. */
export const pricer = (prices: Settings["prices"]): ((slice: Slice) => number | undefined) => {
  const names = Object.keys(prices).sort((left, right) => right.length - left.length)
  return (slice) => {
    const name = names.find((start) => slice.label.startsWith(start))
    const price = name === undefined ? undefined : prices[name]
    if (price === undefined) return undefined
    const { input, output, cacheRead = input, cacheWrite = input } = price
    return (
      (slice.input * input +
        slice.output * output +
        slice.cacheRead * cacheRead +
        slice.cacheWrite * cacheWrite) /
      1e6
    )
  }
}

import type { Settings } from "../config/settings.ts"
import type { Scope } from "./scope.ts"
import type { Slice } from "./slices.ts"

export interface Spend {
  readonly session: number
  readonly at: number
  readonly usd: number
}

type CostRow = readonly [session: number, at: number, counter: string, total: number, started: number]

/** What transcripts say was spent, as steps rather than running totals. */
export const statedSpending = ({ database }: Scope): Array<Spend> => {
  const rows = database
    .query(
      `SELECT session, at, name, detail ->> 'usd' AS total, coalesce(started, at) FROM events
       JOIN sessions ON sessions.n = session WHERE kind = 'cost' ORDER BY at, total`,
    )
    .values() as unknown as Array<CostRow>
  const readings = new Map<string, Array<CostRow>>()
  return rows.map((row) => {
    const [session, at, counter, total, started] = row
    const earlier = readings.getOrInsertComputed(counter, () => [])
    // A fork's counter starts from where its parent's stood.
    const before =
      earlier.findLast(([owner]) => owner === session) ?? earlier.findLast(([, time]) => time <= started)
    earlier.push(row)
    return { session, at, usd: total - (before && before[3] <= total ? before[3] : 0) }
  })
}

/** Prices a slice by the longest configured name that its model starts with. */
export const pricer = (prices: Settings["prices"]): ((slice: Slice, model: string) => number | undefined) => {
  const names = Object.keys(prices).sort((left, right) => right.length - left.length)
  return (slice, model) => {
    const name = names.find((start) => model.startsWith(start))
    const price = name === undefined ? undefined : prices[name]
    if (price === undefined) return undefined
    const { input, output, cacheRead = input, cacheWrite = input } = price
    return (slice[5] * input + slice[6] * output + slice[7] * cacheRead + slice[8] * cacheWrite) / 1e6
  }
}

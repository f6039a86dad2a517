import { DAY } from "@ledge/core/durations.ts"
import { formatDay } from "../ui/parts.tsx"

export interface Point {
  readonly label: string
  readonly amount: number
}

const MOST_DAYS = 92
const MONTH = new Intl.DateTimeFormat(undefined, { month: "short", year: "numeric", timeZone: "UTC" })

/** Every day of the range, idle ones too, or every month when the days would be too thin to see. */
export const periodsOf = (
  byDay: ReadonlyMap<string, number>,
  from: string,
  to: string,
): { readonly unit: "day" | "month"; readonly points: ReadonlyArray<Point> } => {
  const [first, last] = [Date.parse(from), Date.parse(to)]
  const unit = last - first < MOST_DAYS * DAY ? "day" : "month"
  const sums = new Map<string, number>()
  for (let at = first; at <= last; at += DAY) {
    const day = new Date(at).toISOString().slice(0, 10)
    const period = unit === "day" ? day : day.slice(0, 7)
    sums.set(period, (sums.get(period) ?? 0) + (byDay.get(day) ?? 0))
  }
  const labelOf = (period: string): string =>
    unit === "day" ? formatDay(period) : MONTH.format(new Date(period))
  return { unit, points: [...sums].map(([period, amount]) => ({ label: labelOf(period), amount })) }
}

import type { Day } from "../calendar.ts"

const DAY_MILLISECONDS = 86_400_000

export const daysBetween = (from: Day, to: Day): number =>
  (Date.parse(to) - Date.parse(from)) / DAY_MILLISECONDS

/** A planned day, as seen from today. */
export const describeDay = (day: Day, today: Day): string => {
  const ahead = daysBetween(today, day)
  if (ahead < 0) return `${-ahead}d overdue`
  if (ahead < 2) return ahead === 0 ? "today" : "tomorrow"
  return ahead < 7 ? new Date(day).toUTCString().slice(0, 3) : day
}

const AGE_UNITS: ReadonlyArray<readonly [suffix: string, milliseconds: number]> = [
  ["y", 365 * DAY_MILLISECONDS],
  ["mo", 30 * DAY_MILLISECONDS],
  ["d", DAY_MILLISECONDS],
  ["h", 3_600_000],
  ["m", 60_000],
]

/** How long ago, in one short unit: `5m`, `3d`, `2mo`. Empty for a time that cannot be read. */
export const describeAge = (at: string, now: number): string => {
  const age = now - Date.parse(at)
  const unit = AGE_UNITS.find(([, milliseconds]) => age >= milliseconds)
  return unit ? `${Math.floor(age / unit[1])}${unit[0]}` : Number.isNaN(age) ? "" : "now"
}

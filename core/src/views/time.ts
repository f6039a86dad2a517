import type { Day, Timestamp } from "../calendar.ts"
import { DAY, HOUR, MINUTE } from "../durations.ts"

export const daysBetween = (from: Day, to: Day): number => (Date.parse(to) - Date.parse(from)) / DAY

/** A planned day, as seen from today. */
export const describeDay = (day: Day, today: Day): string => {
  const ahead = daysBetween(today, day)
  if (ahead < 0) return `${-ahead}d overdue`
  if (ahead < 2) return ahead === 0 ? "today" : "tomorrow"
  return ahead < 7 ? new Date(day).toUTCString().slice(0, 3) : day
}

/** `09:15`, on the clock of the zone that it was written in. */
export const describeClock = (at: Timestamp): string => at.slice(11, 16)

/** `2026-03-02 09:15`. */
export const describeMoment = (at: Timestamp): string => at.slice(0, 16).replace("T", " ")

const AGE_UNITS: ReadonlyArray<readonly [suffix: string, milliseconds: number]> = [
  ["y", 365 * DAY],
  ["mo", 30 * DAY],
  ["d", DAY],
  ["h", HOUR],
  ["m", MINUTE],
]

/** How long ago, in one short unit: `5m`, `3d`, `2mo`. Empty for a time that cannot be read. */
export const describeAge = (at: string, now: number): string => {
  const age = now - Date.parse(at)
  const unit = AGE_UNITS.find(([, milliseconds]) => age >= milliseconds)
  return unit ? `${Math.floor(age / unit[1])}${unit[0]}` : Number.isNaN(age) ? "" : "now"
}

import { DAY } from "@ledge/core/durations.ts"

// Browsers that the panel supports lack Temporal, which core's calendar uses.

export const shiftDay = (day: string, days: number): string =>
  new Date(Date.parse(day) + days * DAY).toISOString().slice(0, 10)

export const mondayBefore = (day: string): string => shiftDay(day, -((new Date(day).getUTCDay() + 6) % 7))

/** An ISO week belongs to the year of its Thursday. */
export const isoWeekOf = (day: string): string => {
  const thursday = shiftDay(mondayBefore(day), 3)
  const year = thursday.slice(0, 4)
  const week = Math.floor((Date.parse(thursday) - Date.parse(`${year}-01-01`)) / (7 * DAY)) + 1
  return `${year}-W${String(week).padStart(2, "0")}`
}

import { addDays, type Day, mondayOf, weekdayIndex, weekOf } from "../calendar.ts"
import type { Settings } from "../config/settings.ts"

/** A day or a week that the schedule reports on. Times are epoch milliseconds. */
export interface Slot {
  readonly period: "day" | "week"
  readonly name: string
  readonly from: Day
  readonly to: Day
  readonly dueAt: number
  readonly endsAt: number
}

type Timing = Pick<Settings["report"], "schedule" | "at" | "weekday" | "lookbackDays">

/** The slots that have fallen due within the look-back, oldest first. */
export const dueSlots = (timing: Timing, now: number, timeZone = Temporal.Now.timeZoneId()): Array<Slot> => {
  const { schedule, at, weekday, lookbackDays } = timing
  // A time that the clocks skip comes that much later, and one that they repeat comes the first time.
  const instant = (day: Day, plainTime: string): number =>
    Temporal.PlainDate.from(day).toZonedDateTime({ timeZone, plainTime }).epochMilliseconds

  const daySlot = (day: Day): Slot => {
    const endsAt = instant(addDays(day, 1), "00:00")
    // In the morning there is nothing to say of today yet.
    const dueAt = schedule === "manual" ? endsAt : instant(addDays(day, at < "12:00" ? 1 : 0), at)
    return { period: "day", name: day, from: day, to: day, dueAt, endsAt }
  }

  const weekSlot = (name: string): Slot => {
    const from = mondayOf(name)
    // Nor of this week on its Monday.
    const dueAt = instant(addDays(from, weekdayIndex(weekday) || 7), at)
    const endsAt = instant(addDays(from, 7), "00:00")
    return { period: "week", name, from, to: addDays(from, 6), dueAt, endsAt }
  }

  const today = Temporal.Instant.fromEpochMilliseconds(now)
    .toZonedDateTimeISO(timeZone)
    .toPlainDate()
    .toString()
  const days = Array.from({ length: lookbackDays + 1 }, (_, n) => addDays(today, n - lookbackDays))
  const slots = schedule === "weekly" ? [...new Set(days.map(weekOf))].map(weekSlot) : days.map(daySlot)
  return slots.filter(({ dueAt }) => dueAt <= now)
}

/** A report saved before this may lack work: it is written when due, and once more when its period is over. */
export const completeFrom = ({ dueAt, endsAt }: Slot, now: number): number =>
  now >= endsAt ? Math.max(dueAt, endsAt) : dueAt

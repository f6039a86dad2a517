import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import { Refused } from "./errors.ts"
import { WEEKDAYS } from "./weekdays.ts"

/** `2026-03-02`, a day on the user's own calendar. */
export type Day = string
/** `2026-W10`, an ISO week. */
export type WeekId = string
/** `2026-03-02T09:15:00+01:00`. */
export type Timestamp = string

export const timestampAt = (epochMilliseconds: number): Timestamp =>
  Temporal.Instant.fromEpochMilliseconds(Math.trunc(epochMilliseconds)).toString({
    timeZone: Temporal.Now.timeZoneId(),
    smallestUnit: "second",
  })

export const dayOf = (timestamp: Timestamp): Day => timestamp.slice(0, 10)

export const dayAt = (epochMilliseconds: number): Day => dayOf(timestampAt(epochMilliseconds))

export const startOfDay = (day: Day): number =>
  Temporal.PlainDate.from(day).toZonedDateTime(Temporal.Now.timeZoneId()).epochMilliseconds

/** Names the local day of times that mostly come in order, working each day out once. */
export const dayNamer = (): ((at: number) => Day) => {
  let [day, start, end] = ["", 0, 0]
  return (at) => {
    if (at < start || at >= end) {
      day = dayAt(at)
      start = startOfDay(day)
      end = new Date(start).setHours(24)
    }
    return day
  }
}

// The PURE marks keep Effect out of the hooks, which only format times.
export const now: Effect.Effect<Timestamp> = /* @__PURE__ */ Effect.map(Clock.currentTimeMillis, timestampAt)

export const today: Effect.Effect<Day> = /* @__PURE__ */ Effect.map(now, dayOf)

export const isDay = (text: string): boolean => {
  if (!/^\d{4}-\d\d-\d\d$/.test(text)) return false
  try {
    Temporal.PlainDate.from(text)
    return true
  } catch {
    return false
  }
}

export const addDays = (day: Day, days: number): Day => Temporal.PlainDate.from(day).add({ days }).toString()

export const weekdayName = (day: Day): string => WEEKDAYS[Temporal.PlainDate.from(day).dayOfWeek - 1] ?? ""

/** `Mon`. */
export const weekdayOf = (day: Day): string => weekdayName(day).slice(0, 3)

/** Days after Monday, for a weekday's name or at least three letters of it. -1 for any other word. */
export const weekdayIndex = (word: string): number =>
  WEEKDAYS.findIndex((name) => word.length >= 3 && name.toLowerCase().startsWith(word.toLowerCase()))

export const weekOf = (day: Day): WeekId => {
  const { yearOfWeek, weekOfYear } = Temporal.PlainDate.from(day)
  return `${String(yearOfWeek).padStart(4, "0")}-W${String(weekOfYear).padStart(2, "0")}`
}

export const mondayOf = (week: WeekId): Day => {
  const inFirstWeek = Temporal.PlainDate.from(`${week.slice(0, 4)}-01-04`)
  return inFirstWeek.add({ days: (Number(week.slice(6)) - 1) * 7 + 1 - inFirstWeek.dayOfWeek }).toString()
}

export const addWeeks = (week: WeekId, weeks: number): WeekId => weekOf(addDays(mondayOf(week), weeks * 7))

export const parseWeek = (text: string): WeekId => {
  const [, year, number] = /^(\d{4})-?W(\d\d?)$/i.exec(text.trim()) ?? []
  const week = `${year}-W${number?.padStart(2, "0")}`
  if (year && weekOf(mondayOf(week)) === week) return week
  throw new Refused({ message: `"${text}" is not a week. Write it like 2026-W10.` })
}

const WEEKS_FROM_NOW: ReadonlyMap<string, number> = new Map([
  ["last", -1],
  ["this", 0],
  ["next", 1],
])

/** A week as `--week` takes it: by its number, or as last, this or next. */
export const parseWeekFrom = (text: string, current: WeekId): WeekId => {
  const ahead = WEEKS_FROM_NOW.get(text.toLowerCase())
  return ahead === undefined ? parseWeek(text) : addWeeks(current, ahead)
}

const DAYS_FROM_TODAY: ReadonlyMap<string, number> = new Map([
  ["yesterday", -1],
  ["today", 0],
  ["tomorrow", 1],
])

/** Reads a date, a word such as `tomorrow`, or a weekday, which means the first one on or after `from`. */
export const parseDay = (text: string, today: Day, from: Day = today): Day => {
  const word = text.trim().toLowerCase()
  if (isDay(word)) return word
  const offset = DAYS_FROM_TODAY.get(word)
  if (offset !== undefined) return addDays(today, offset)
  const weekday = weekdayIndex(word)
  if (weekday >= 0) return addDays(from, (weekday + 8 - Temporal.PlainDate.from(from).dayOfWeek) % 7)
  throw new Refused({ message: `"${text}" is not a day. Use YYYY-MM-DD, today, tomorrow or a weekday.` })
}

import { type Day, isDay, weekdayIndex } from "../../calendar.ts"

/** A heading such as `Tue 2026-03-03`, `Saturday` or `2026-03-03: standup`. */
export interface DayHeading {
  readonly day: Day | undefined
  /** From 0 for Monday. */
  readonly weekday: number | undefined
  /** Whatever follows the day, without the punctuation between them. */
  readonly label: string
}

const WEEKDAY = /^(?:(?:mon|tues?|wed(?:nes|s)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?)\b[\s.,:–—-]*/i
const DATE = /^(\d{4}-\d\d-\d\d)(?!-?\w)[\s,:–—-]*/

export const readDayHeading = (heading: string): DayHeading => {
  const name = WEEKDAY.exec(heading)?.[0] ?? ""
  const rest = heading.slice(name.length)
  const [date = "", day = ""] = DATE.exec(rest) ?? []
  return {
    day: isDay(day) ? day : undefined,
    weekday: name ? weekdayIndex(name.slice(0, 3)) : undefined,
    label: isDay(day) ? rest.slice(date.length) : rest,
  }
}

const NOTE_HEADING = /^\s*###\s+(\S.*)$/s

export const readNoteHeading = (line: string): DayHeading =>
  readDayHeading(
    NOTE_HEADING.exec(line)?.[1]
      ?.trim()
      .replace(/\s#{1,6}$/, "") ?? "",
  )

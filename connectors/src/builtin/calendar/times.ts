import { type Component, propertiesOf } from "./components.ts"

/** A clock's reading, held as the epoch milliseconds at which a clock in UTC shows the same. */
export type Wall = number

/** From a clock's reading to epoch milliseconds. */
export type Zone = (wall: Wall) => number

export interface Time {
  readonly wall: Wall
  readonly isDay: boolean
  /** Absent for a day and for a floating time. */
  readonly zoneName: string | undefined
}

export interface Span {
  readonly from: number
  readonly to: number
}

export const inUtc = (wall: Wall): Temporal.ZonedDateTime =>
  Temporal.Instant.fromEpochMilliseconds(wall).toZonedDateTimeISO("UTC")

export const parseTime = (name: string, value: string, zoneName?: string): Time => {
  const [isMatch, clock, utc] = /^\d{8}(T\d{6}(Z)?)?$/i.exec(value) ?? []
  try {
    const wall = Temporal.PlainDateTime.from(isMatch ? value.slice(0, 15) : "").toZonedDateTime("UTC")
    return { wall: wall.epochMilliseconds, isDay: !clock, zoneName: utc ? "UTC" : clock && zoneName }
  } catch {
    throw new Error(`${name} "${value}" is not a date such as 20270131 or 20270131T093000`)
  }
}

export interface ListedTime extends Time {
  /** What follows the slash of a period: an end or a duration. */
  readonly periodEnd: string | undefined
}

export const timesOf = (component: Component, name: string): Array<ListedTime> =>
  propertiesOf(component, name).flatMap(({ value, parameters }) =>
    value
      .split(",")
      .filter(Boolean)
      .map((entry) => {
        const [start = "", periodEnd] = name === "RDATE" ? entry.split("/") : [entry]
        return { ...parseTime(name, start.trim(), parameters.tzid), periodEnd }
      }),
  )

export const startOf = (component: Component): Time => {
  const [start] = timesOf(component, "DTSTART")
  if (start === undefined) throw new Error("DTSTART is missing")
  return start
}

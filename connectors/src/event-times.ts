import { isDay, timestampAt } from "@ledge/core/calendar.ts"
import type { AgendaEvent } from "@ledge/core/outside/items.ts"
import { millisecondsOf } from "@ledge/core/outside/outside.ts"

const instantOf = (time: string): { readonly epochMilliseconds: number } => {
  if (time.endsWith("]")) return Temporal.ZonedDateTime.from(time)
  if (/^[^T ]*[T ].*(?:Z|[+-]\d\d(?::?\d\d)?)$/i.test(time)) return Temporal.Instant.from(time)
  return Temporal.PlainDateTime.from(time).toZonedDateTime(Temporal.Now.timeZoneId())
}

const settle = (field: string, written: string, allDay: boolean): string => {
  const time = written.trim().replace(/ (?=[+-]\d|Z$)/, "")
  try {
    const { epochMilliseconds } = instantOf(time)
    // A day is the same in every zone, so it is taken as written.
    return allDay
      ? Temporal.PlainDate.from(time.split(/[T ]/i)[0] ?? "").toString()
      : timestampAt(epochMilliseconds)
  } catch {
    throw new Error(`${field}: Expected a day or time such as 2026-03-02 or 2026-03-02T09:15`)
  }
}

/** The event with days if it lasts all day, and otherwise instants. It throws, naming the field. */
export const withSettledTimes = (event: AgendaEvent): AgendaEvent => {
  const allDay = event.allDay === true || isDay(event.start.trim())
  const start = settle("start", event.start, allDay)
  const end = event.end && settle("end", event.end, allDay)
  if (end && millisecondsOf(end) < millisecondsOf(start))
    throw new Error("end: Expected no earlier than start")
  return { ...event, start, ...(end && { end }), ...(allDay && { allDay }) }
}

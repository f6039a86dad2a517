import type { Day } from "../calendar.ts"
import { type KnownEvent, millisecondsOf } from "./outside.ts"

const boundsOf = (day: Day): readonly [from: number, to: number] => {
  const from = millisecondsOf(day)
  return [from, new Date(from).setHours(24)]
}

/** The events that touch a local day, all-day ones first. */
export const agendaOn = (events: ReadonlyArray<KnownEvent>, day: Day): Array<KnownEvent> => {
  const [from, to] = boundsOf(day)
  return events
    .filter(
      ({ start, end = start }) =>
        millisecondsOf(start) < to && (millisecondsOf(start) >= from || millisecondsOf(end) > from),
    )
    .sort((left, right) => Number(right.allDay === true) - Number(left.allDay === true))
}

const clockOf = (milliseconds: number): string => new Date(milliseconds).toTimeString().slice(0, 5)

/** The part of an event that falls on this day: `09:00–09:30`, `until 02:00`, `all day`. */
export const describeHours = ({ start, end = start, allDay }: KnownEvent, day: Day): string => {
  const [[from, to], begins, ends] = [boundsOf(day), millisecondsOf(start), millisecondsOf(end)]
  if (allDay || (begins <= from && ends >= to)) return "all day"
  if (begins < from) return `until ${clockOf(ends)}`
  if (ends > to) return `from ${clockOf(begins)}`
  return ends > begins ? `${clockOf(begins)}–${clockOf(ends)}` : clockOf(begins)
}

export const isOver = ({ start, end = start, allDay }: KnownEvent, now: number): boolean =>
  !allDay && millisecondsOf(end) < now

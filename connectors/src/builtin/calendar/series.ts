import { DAY } from "@ledge/core/durations.ts"
import { type Component, propertiesOf, propertyOf } from "./components.ts"
import { expandRule, TOO_OFTEN } from "./rule.ts"
import { parseTime, type Span, startOf, type Time, timesOf, type Wall, type Zone } from "./times.ts"

const MAX_INSTANCES = 500

/** More than any zone's offset, so that a search by clock readings misses no instant. */
const MARGIN = DAY

export interface Setting {
  readonly window: Span
  /** For days and floating times. */
  readonly local: Zone
  readonly findZone: (name: string) => Zone
}

export interface Instance extends Span {
  readonly event: Component
  readonly isAllDay: boolean
}

/** Days follow the clock across a change of daylight saving. The rest is elapsed time. */
interface Length {
  readonly days: number
  readonly milliseconds: number
}

const zoneOf = ({ zoneName }: Time, { findZone }: Setting, floating: Zone): Zone =>
  zoneName === undefined ? floating : findZone(zoneName)

export const isCancelled = (event: Component): boolean =>
  propertyOf(event, "STATUS")?.value.toUpperCase() === "CANCELLED"

const parseDuration = (text: string): Length => {
  try {
    const duration = Temporal.Duration.from(text)
    const milliseconds = duration.with({ weeks: 0, days: 0 }).total("milliseconds")
    return { days: duration.weeks * 7 + duration.days, milliseconds }
  } catch {
    throw new Error(`DURATION "${text}" is not a length such as PT30M`)
  }
}

const lengthBetween = (start: Time, end: Time, setting: Setting): Length => {
  if (start.isDay) return { days: Math.ceil((end.wall - start.wall) / DAY), milliseconds: 0 }
  const zone = zoneOf(start, setting, setting.local)
  return { days: 0, milliseconds: zoneOf(end, setting, zone)(end.wall) - zone(start.wall) }
}

const lengthOf = (event: Component, start: Time, setting: Setting): Length => {
  const [end] = timesOf(event, "DTEND")
  return end
    ? lengthBetween(start, end, setting)
    : parseDuration(propertyOf(event, "DURATION")?.value ?? "PT0S")
}

const instanceAt = (event: Component, start: Time, length: Length, setting: Setting): Instance => {
  if (length.days < 0 || length.milliseconds < 0) throw new Error("it ends before it starts")
  const zone = zoneOf(start, setting, setting.local)
  const wholeDays = Math.max(1, length.days + Math.ceil(length.milliseconds / DAY))
  const to = start.isDay
    ? zone(start.wall + wholeDays * DAY)
    : zone(start.wall + length.days * DAY) + length.milliseconds
  // Outlook writes some all-day events as midnight to midnight in its own zone.
  if (
    !start.isDay &&
    propertyOf(event, "X-MICROSOFT-CDO-ALLDAYEVENT")?.value === "TRUE" &&
    start.wall % DAY === 0
  ) {
    const days = Math.round((to - zone(start.wall)) / DAY)
    return instanceAt(
      event,
      { wall: start.wall, isDay: true, zoneName: undefined },
      { days, milliseconds: 0 },
      setting,
    )
  }
  return { event, isAllDay: start.isDay, from: zone(start.wall), to }
}

const isInWindow = ({ from, to }: Span, window: Span): boolean =>
  from < window.to && (to > window.from || from >= window.from)

/** An event that does not recur, or one changed instance of one that does. */
export const singleInstance = (event: Component, setting: Setting): Array<Instance> => {
  if (isCancelled(event)) return []
  const start = startOf(event)
  const [end] = timesOf(event, "DTEND")
  const { window } = setting
  // Most of a calendar is long past, and need not pay for time zones or be blamed for them.
  if (start.wall > window.to + MARGIN || (end && Math.max(start.wall, end.wall) < window.from - 2 * MARGIN))
    return []
  const instance = instanceAt(event, start, lengthOf(event, start, setting), setting)
  return isInWindow(instance, window) ? [instance] : []
}

export const recurs = ({ lines }: Component): boolean =>
  lines.some(([name]) => name === "RRULE" || name === "RDATE")

/** Whether an EXDATE or a RECURRENCE-ID names a start. Where either is a day, the days are compared. */
const nameMatcher = (
  names: ReadonlyArray<Time>,
  first: Time,
  setting: Setting,
): ((start: Time) => boolean) => {
  const instantOf = (time: Time): number =>
    zoneOf(time, setting, zoneOf(first, setting, setting.local))(time.wall)
  const dayOf = ({ wall }: Time): number => Math.floor(wall / DAY)
  return (start) =>
    names.some((name) => {
      if (Math.abs(name.wall - start.wall) > 2 * MARGIN) return false
      return name.isDay || start.isDay ? dayOf(name) === dayOf(start) : instantOf(name) === instantOf(start)
    })
}

/** From `since` on, instances take this event's details and move by `shift`. */
interface Stretch {
  readonly event: Component
  readonly since: number
  readonly shift: number
}

const stretchesOf = (
  master: Component,
  changed: ReadonlyArray<Component>,
  zone: Zone,
  setting: Setting,
): Array<Stretch> => {
  const instantOf = (time: Time): number => zoneOf(time, setting, zone)(time.wall)
  const later = changed
    .filter(
      (event) => propertyOf(event, "RECURRENCE-ID")?.parameters.range?.toUpperCase() === "THISANDFUTURE",
    )
    .flatMap((event) =>
      timesOf(event, "RECURRENCE-ID").map((id) => {
        const [start = id] = timesOf(event, "DTSTART")
        const shift = start.zoneName === id.zoneName ? start.wall - id.wall : instantOf(start) - instantOf(id)
        return { event, since: instantOf(id), shift }
      }),
    )
  return [
    { event: master, since: -Infinity, shift: 0 },
    ...later.sort((left, right) => left.since - right.since),
  ]
}

/** The instances of a recurring event, less those that are excluded or that `changed` replaces. */
export const seriesInstances = (
  master: Component,
  changed: ReadonlyArray<Component>,
  setting: Setting,
): Array<Instance> => {
  if (propertyOf(master, "EXRULE")) throw new Error("EXRULE, which RFC 5545 withdrew, is not supported")
  const { window } = setting
  const first = startOf(master)
  const zone = zoneOf(first, setting, setting.local)
  const replaced = changed.flatMap((event) => timesOf(event, "RECURRENCE-ID"))
  const isLeftOut = nameMatcher([...timesOf(master, "EXDATE"), ...replaced], first, setting)
  const stretches = stretchesOf(master, changed, zone, setting)

  const instances = stretches.flatMap(({ event, since, shift }, index) => {
    if (isCancelled(event)) return []
    const length = lengthOf(event, startOf(event), setting)
    const lookBack = Math.max(0, length.days * DAY + length.milliseconds) + 2 * MARGIN
    const walls = { from: window.from - shift - lookBack, to: window.to - shift + MARGIN }
    const ruled: Array<Wall> = propertiesOf(master, "RRULE").flatMap(({ value }) =>
      expandRule(value, first.wall, zone, walls),
    )
    if (ruled.length > 4 * MAX_INSTANCES) throw new Error(TOO_OFTEN)
    const starts = [first.wall, ...ruled].map((wall) => ({ start: { ...first, wall }, length }))
    for (const { periodEnd, ...date } of timesOf(master, "RDATE")) {
      // A bare day takes the series' time of day.
      const wall = date.wall + (date.isDay ? ((first.wall % DAY) + DAY) % DAY : 0)
      const start = { wall, isDay: first.isDay && date.isDay, zoneName: date.zoneName ?? first.zoneName }
      if (periodEnd === undefined) starts.push({ start, length })
      else if (/^\d/.test(periodEnd))
        starts.push({ start, length: lengthBetween(start, parseTime("RDATE", periodEnd), setting) })
      else starts.push({ start, length: parseDuration(periodEnd) })
    }
    const until = stretches[index + 1]?.since ?? Infinity
    return starts
      .filter(({ start }) => {
        const instant = zoneOf(start, setting, zone)(start.wall)
        return instant >= since && instant < until && !isLeftOut(start)
      })
      .map(({ start, length }) => instanceAt(event, { ...start, wall: start.wall + shift }, length, setting))
  })
  const shown = new Map(
    instances.filter((found) => isInWindow(found, window)).map((found) => [found.from, found]),
  )
  if (shown.size > MAX_INSTANCES) throw new Error(TOO_OFTEN)
  return [...shown.values()]
}

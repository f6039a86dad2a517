import type { AgendaEvent } from "@ledge/core/outside/items.ts"
import { clip, count, oneLine } from "@ledge/core/text.ts"
import { messageOf } from "@ledge/core/thrown.ts"
import { type Component, parseComponents, propertyOf, textOf } from "./components.ts"
import { meetingLink } from "./meeting-link.ts"
import {
  type Instance,
  isCancelled,
  recurs,
  type Setting,
  seriesInstances,
  singleInstance,
} from "./series.ts"
import type { Span } from "./times.ts"
import { ianaZone, zoneFinder } from "./zones.ts"

const MAX_EVENTS = 1000
const MAX_TEXT = 300
/** One wild rule is given up quickly, but a file may hold thousands. */
const RULES_BUDGET_MILLISECONDS = 5000

export interface Agenda {
  readonly events: ReadonlyArray<AgendaEvent>
  readonly problems: ReadonlyArray<string>
}

const lineOf = (event: Component | undefined, name: string): string =>
  clip(oneLine((event && textOf(event, name)) ?? ""), MAX_TEXT)

/** Taken from the raw line, so that it works for an event that cannot be parsed. */
const nameOf = ({ lines }: Component): string => {
  const [, line] = lines.find(([name]) => name === "SUMMARY") ?? lines.find(([name]) => name === "UID") ?? []
  return line ? `"${clip(line.slice(line.indexOf(":") + 1).replace(/\\(?=[,;])/g, ""), 60)}"` : "An event"
}

const itemOf = (
  { event, from, to, isAllDay }: Instance,
  master: Component | undefined,
  timeZone: string,
): AgendaEvent => {
  const format = (instant: number): string => {
    const time = Temporal.Instant.fromEpochMilliseconds(Math.round(instant)).toZonedDateTimeISO(timeZone)
    return isAllDay ? time.toPlainDate().toString() : time.toString({ timeZoneName: "never" })
  }
  const [url, location] = [meetingLink(event), lineOf(event, "LOCATION")]
  return {
    type: "event",
    title: lineOf(event, "SUMMARY") || lineOf(master, "SUMMARY") || "(No title)",
    start: format(from),
    ...(to > from && { end: format(to) }),
    ...(isAllDay && { allDay: true }),
    ...(url && { url }),
    ...(location && { location }),
  }
}

/** The events of one calendar's unfolded text that overlap `window`, in order and in `timeZone`. */
export const agendaOf = (text: string, window: Span, timeZone: string): Agenda => {
  const { components, isCutShort } = parseComponents(text)
  const setting: Setting = { window, local: ianaZone(timeZone), findZone: zoneFinder(components) }
  const problems = isCutShort ? ["It ends before END:VCALENDAR, so events may be missing."] : []
  const guarded = (event: Component, work: () => void): void => {
    try {
      work()
    } catch (error) {
      problems.push(`${nameOf(event)} is left out: ${clip(messageOf(error), MAX_TEXT)}.`)
    }
  }

  // By UID and then by RECURRENCE-ID, which is empty for the event itself. The latest revision wins.
  const families = new Map<string | Component, Map<string, Component>>()
  const revisionOf = (event: Component): number => Number(propertyOf(event, "SEQUENCE")?.value) || 0
  for (const event of components.filter(({ kind }) => kind === "VEVENT"))
    guarded(event, () => {
      if (event.flaw) problems.push(`${nameOf(event)}: ${event.flaw}.`)
      const uid = propertyOf(event, "UID")?.value || event
      const family = families.get(uid) ?? new Map<string, Component>()
      const id = propertyOf(event, "RECURRENCE-ID")?.value ?? ""
      const rival = family.get(id)
      // Some generators give every event one UID, so without a revision a rival is another event.
      const isUnrelated =
        rival && id === "" && revisionOf(event) === revisionOf(rival) && !isSameStart(event, rival)
      if (isUnrelated) families.set(event, new Map([[id, event]]))
      else if (!rival || revisionOf(event) >= revisionOf(rival)) families.set(uid, family.set(id, event))
    })

  const found: Array<readonly [start: number, item: AgendaEvent]> = []
  let spentOnRules = 0
  const expand = (master: Component, changed: ReadonlyArray<Component>): Array<Instance> => {
    if (spentOnRules > RULES_BUDGET_MILLISECONDS) throw new Error("the calendar's other rules took too long")
    const began = performance.now()
    try {
      return seriesInstances(master, changed, setting)
    } finally {
      spentOnRules += performance.now() - began
    }
  }
  for (const family of families.values()) {
    const master = family.get("")
    const changed = [...family.values()].filter((event) => event !== master)
    for (const event of family.values())
      guarded(event, () => {
        if (master && isCancelled(master)) return
        const isSeries = event === master && (recurs(event) || changed.length > 0)
        for (const instance of isSeries ? expand(event, changed) : singleInstance(event, setting))
          found.push([instance.from, itemOf(instance, master, timeZone)])
      })
  }
  if (found.length > MAX_EVENTS)
    problems.push(`Only the first ${MAX_EVENTS} of ${count(found.length, "event")} are shown.`)
  const events = found.sort(([left], [right]) => left - right).slice(0, MAX_EVENTS)
  return { events: events.map(([, item]) => item), problems }
}

const isSameStart = (left: Component, right: Component): boolean =>
  propertyOf(left, "DTSTART")?.value === propertyOf(right, "DTSTART")?.value

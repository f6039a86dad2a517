import { DAY } from "@ledge/core/durations.ts"
import { messageOf } from "@ledge/core/thrown.ts"
import ICAL from "ical.js"
import { RRuleTemporal } from "rrule-temporal"
import { inUtc, parseTime, type Span, type Wall, type Zone } from "./times.ts"

/** Enough to count a daily rule through a century, and few enough to give up on a wild one at once. */
const MAX_STEPS = 40_000

export const TOO_OFTEN = "it repeats too often to list"

/** The clock readings within `walls` that an RRULE gives. It runs on the clock, so daylight saving moves nothing. */
export const expandRule = (rule: string, start: Wall, zone: Zone, walls: Span): Array<Wall> => {
  const parts = rule.toUpperCase().replaceAll(" ", "").split(";").filter(Boolean)
  if (parts.length === 0) return []
  // UNTIL is applied here, since exporters write it as a day, a local time or an instant, whatever the start is.
  const untilPart = parts.find((part) => part.startsWith("UNTIL="))
  const until = untilPart === undefined ? undefined : parseTime("UNTIL", untilPart.slice("UNTIL=".length))
  const to = Math.min(walls.to, (until?.wall ?? Infinity) + DAY)
  if (to < Math.max(walls.from, start)) return []
  const isBeforeEnd = (wall: Wall): boolean => {
    if (until === undefined) return true
    return until.isDay ? wall < until.wall + DAY : (until.zoneName ? zone(wall) : wall) <= until.wall
  }
  let found: Array<Wall>
  try {
    const rruleString = parts.filter((part) => part !== untilPart).join(";")
    // This refuses a number that is out of range, which the expansion would pass over in silence.
    ICAL.Recur.fromString(rruleString)
    found = new RRuleTemporal({
      rruleString,
      dtstart: inUtc(start),
      maxIterations: MAX_STEPS,
      maxCandidateEvaluations: MAX_STEPS,
    })
      .between(new Date(walls.from), new Date(to), true)
      .map(({ epochMilliseconds }) => epochMilliseconds)
  } catch (error) {
    const cause = messageOf(error)
    throw new Error(/^Maximum /.test(cause) ? TOO_OFTEN : `its RRULE is not valid (${cause})`)
  }
  return found.filter(isBeforeEnd)
}

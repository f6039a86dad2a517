import { DAY } from "@ledge/core/durations.ts"
import { findIana } from "windows-iana"
import { type Component, propertiesOf, propertyOf, textOf } from "./components.ts"
import { expandRule } from "./rule.ts"
import { inUtc, startOf, timesOf, type Wall, type Zone } from "./times.ts"

/** A time that a clock change skips or repeats is read with the earlier offset, as RFC 5545 says. */
export const ianaZone =
  (id: string): Zone =>
  (wall) =>
    inUtc(wall).toPlainDateTime().toZonedDateTime(id).epochMilliseconds

const knownZone = (id: string | undefined): Zone | undefined => {
  if (id === undefined) return undefined
  try {
    return ianaZone(Temporal.Now.zonedDateTimeISO(id).timeZoneId)
  } catch {
    return undefined
  }
}

const offsetOf = (observance: Component, name: string): number => {
  const [, sign, hours, minutes, seconds = 0] =
    /^([+-])(\d\d)(\d\d)(\d\d)?$/.exec(propertyOf(observance, name)?.value ?? "") ?? []
  if (sign === undefined) throw new Error(`its VTIMEZONE has no valid ${name}`)
  return Number(`${sign}1000`) * (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds))
}

interface Change {
  /** The first reading that takes the new offset. */
  readonly at: Wall
  readonly before: number
  readonly after: number
}

const changesOf = (observance: Component, to: Wall): Array<Change> => {
  const [before, after] = [offsetOf(observance, "TZOFFSETFROM"), offsetOf(observance, "TZOFFSETTO")]
  const { wall: first } = startOf(observance)
  const onsets = [
    first,
    ...timesOf(observance, "RDATE").map(({ wall }) => wall),
    ...propertiesOf(observance, "RRULE").flatMap(({ value }) =>
      // Outlook starts its rules in 1601.
      expandRule(value, first, (wall) => wall - before, { from: Math.max(first, 0), to }),
    ),
  ]
  return onsets.map((onset) => ({ at: onset + Math.max(0, after - before), before, after }))
}

const definedZone = ({ children }: Component): Zone => {
  let changes: Array<Change> = []
  let knownUntil = -Infinity
  return (wall) => {
    if (wall > knownUntil) {
      const to = wall + 3650 * DAY
      changes = children.flatMap((part) => changesOf(part, to)).sort((left, right) => left.at - right.at)
      knownUntil = to
    }
    return wall - (changes.findLast(({ at }) => at <= wall)?.after ?? changes[0]?.before ?? 0)
  }
}

/**
 * Finds a zone by its TZID. An IANA name wins over the file's definition, which is often out of date. After the
 * definition come Windows names, and IANA names behind a prefix such as `/mozilla.org/20050126_1/`.
 */
export const zoneFinder = (components: ReadonlyArray<Component>): ((name: string) => Zone) => {
  const definitions = components.filter(({ kind, children }) => kind === "VTIMEZONE" && children.length > 0)
  const zones = new Map<string, Zone | undefined>()
  const find = (name: string): Zone | undefined => {
    // Outlook escapes the commas of a name where it defines the zone, or does not.
    const definition = definitions.find((zone) => textOf(zone, "TZID") === name.replaceAll("\\", ""))
    return (
      knownZone(name) ??
      (definition && definedZone(definition)) ??
      knownZone(findIana(name)[0]) ??
      knownZone(/^\/(?:.*?\/)?([A-Z][a-z]+\/.+)$/.exec(name)?.[1])
    )
  }
  return (name) => {
    if (!zones.has(name)) zones.set(name, find(name))
    const zone = zones.get(name)
    if (zone === undefined) throw new Error(`the time zone "${name}" is unknown and has no VTIMEZONE`)
    return zone
  }
}

import { isUtf8 } from "node:buffer"
import ICAL from "ical.js"

/** An event, a time zone or a part of one. Its lines are parsed when asked for, so a bad one hurts no other. */
export interface Component {
  readonly kind: string
  readonly lines: Array<readonly [name: string, line: string]>
  readonly children: Array<Component>
  flaw?: string
}

export interface Property {
  readonly value: string
  readonly parameters: Readonly<Record<string, string | undefined>>
}

/** Leaves values as written: the library's own reading of a malformed date cuts it silently. */
const VERBATIM = { ...ICAL.design.icalendar, property: {}, value: {} }

export const propertiesOf = ({ lines }: Component, wanted: string): Array<Property> =>
  lines
    .filter(([name]) => name === wanted)
    .map(([, line]) => {
      const [, parameters, , value] = ICAL.parse.property(line, VERBATIM) as [
        string,
        Property["parameters"],
        string,
        string,
      ]
      return { parameters, value: value.trim() }
    })

export const propertyOf = (component: Component, name: string): Property | undefined =>
  propertiesOf(component, name)[0]

export const textOf = (component: Component, name: string): string | undefined => {
  const value = propertyOf(component, name)?.value
  return value ? ICAL.design.icalendar.value.text.fromICAL(value) : undefined
}

/** Joins folded lines before decoding, because a fold may fall inside a character. */
export const unfold = (bytes: Buffer): { readonly text: string; readonly isDamaged: boolean } => {
  const joined = Buffer.from(bytes.toString("latin1").replace(/(?:\r\n?|\n)[ \t]/g, ""), "latin1")
  return { text: new TextDecoder().decode(joined), isDamaged: !isUtf8(joined) }
}

export interface Parsed {
  /** What lies directly in the file's calendars. */
  readonly components: ReadonlyArray<Component>
  readonly isCutShort: boolean
}

const TOP_LEVEL: ReadonlySet<string> = new Set(["VEVENT", "VTIMEZONE", "VTODO", "VJOURNAL", "VFREEBUSY"])

export const parseComponents = (text: string): Parsed => {
  if (!/^BEGIN:VCALENDAR\s*$/im.test(text))
    throw new Error("it is not iCalendar text in UTF-8. Use the calendar's .ics export or its iCal address.")
  const components: Array<Component> = []
  const open: Array<Component> = []
  let isCutShort = true
  for (const line of text.split(/[\r\n]+/)) {
    const name = /^[\w-]+(?=[:;])/.exec(line)?.[0].toUpperCase()
    if (name !== "BEGIN" && name !== "END") {
      const current = open.at(-1)
      if (name) current?.lines.push([name, line])
      else if (current && line.trim()) current.flaw = "a line that is not a property was skipped"
      continue
    }
    const kind = line
      .slice(name.length + 1)
      .trim()
      .toUpperCase()
    if (kind === "VCALENDAR" || TOP_LEVEL.has(kind)) {
      // These never nest, so each one ends whatever was left open.
      const [outer] = open.splice(0)
      if (outer) components.push(outer)
      if (outer && (name === "BEGIN" || outer.kind !== kind)) outer.flaw = `END:${outer.kind} is missing`
      if (!outer && name === "END" && kind === "VEVENT") components.push({ kind, lines: [], children: [] })
      isCutShort = name === "BEGIN" || kind !== "VCALENDAR"
    }
    if (name === "END") open.pop()
    else if (kind !== "VCALENDAR") {
      const component: Component = { kind, lines: [], children: [] }
      open.at(-1)?.children.push(component)
      open.push(component)
    }
  }
  return { components, isCutShort }
}

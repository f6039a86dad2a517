import { addDays, mondayOf, type WeekId, weekOf } from "../../calendar.ts"
import { Unreadable } from "../../errors.ts"
import { compareText, trimBlankLines } from "../../text.ts"
import { readDayHeading } from "../markdown/day-heading.ts"
import { type Document, readDocument, type Section, sectionsOf, textOutside } from "../markdown/document.ts"
import { type Frontmatter, readFrontmatter } from "../markdown/frontmatter.ts"
import { CHECKLIST, isTicked, type ListItem, readList } from "../markdown/list.ts"
import { ANYTIME, type NumberedItem, plainItem, type Slot, type Week, type WeekItem } from "./week.ts"

export interface DaySection extends Section {
  readonly day: Slot
}

export interface PlacedItem extends ListItem {
  readonly item: NumberedItem
}

/** A week file's items, in numbered order, with where each stands. */
export interface WeekLayout {
  readonly document: Document
  readonly sections: ReadonlyArray<DaySection>
  readonly items: ReadonlyArray<PlacedItem>
}

/** A closing `{task: id}`. With a backslash before it, it is text that merely looks like a link. */
export const TASK_LINK = /(?<!\\)(\\*)(\{task:\s?([^\s{}]+)\})$/i

export const compareSlots = (left: Slot, right: Slot): number =>
  compareText(left === ANYTIME ? "" : left, right === ANYTIME ? "" : right)

const slotOf = (heading: string, week: WeekId): Slot | undefined => {
  if (heading === ANYTIME) return ANYTIME
  const { day, weekday, label } = readDayHeading(heading)
  if (day !== undefined) return weekOf(day) === week ? day : undefined
  if (weekday === undefined) return undefined
  const named = addDays(mondayOf(week), weekday)
  // `Sat 7 March` must agree with the calendar, and `Sun protection` is no day, though `Sun: hike` is.
  const numbers = label.match(/\d+/g)?.map(Number)
  const isMeant = numbers ? numbers.includes(Number(named.slice(8))) : !/^\w+\s+[\p{L}]/u.test(heading)
  return isMeant ? named : undefined
}

const toItem = (line: ListItem): WeekItem => {
  const link = TASK_LINK.exec(line.text)
  const taskId = link?.[1] === "" ? link[3] : undefined
  const text = taskId ? line.text.slice(0, link?.index).trim() : line.text
  return {
    text: text.replace(TASK_LINK, (whole) => whole.replace(/^\\/, "")),
    done: isTicked(line),
    taskId,
    description: trimBlankLines(line.quoted.join("\n")) || undefined,
  }
}

export const weekLayout = (text: string, week: WeekId): WeekLayout => {
  const document = readDocument(text)
  const sections = sectionsOf(document).flatMap((section) => {
    const day = slotOf(section.heading, week)
    return day === undefined ? [] : { ...section, day }
  })
  const items: Array<PlacedItem> = []
  for (const { day, ...range } of sections.toSorted((a, b) => compareSlots(a.day, b.day))) {
    for (const line of readList(document, range, { ...CHECKLIST, hasQuotes: true })) {
      const previous = items.at(-1)?.item
      const index = previous?.day === day ? previous.index + 1 : 0
      items.push({ ...line, item: { ...toItem(line), n: items.length + 1, day, index } })
    }
  }
  return { document, sections, items }
}

/** Missing or broken frontmatter is no error in a week file. */
export const weekFrontmatter = (document: Document): Frontmatter | undefined => {
  try {
    const frontmatter = document.frontmatter && readFrontmatter(document, "")
    for (const field of frontmatter?.fields.values() ?? []) field.value()
    return frontmatter
  } catch (error) {
    if (error instanceof Unreadable) return undefined
    throw error
  }
}

export const parseWeekFile = (text: string, week: WeekId): Week => {
  const { document, sections, items } = weekLayout(text, week)
  const fields = weekFrontmatter(document)?.fields
  const unknown = [...(fields ?? [])].filter(([key]) => key !== "week" && key !== "updated")
  const numbered = items.map(({ item }) => item)
  const { [ANYTIME]: anytime = [], ...days } = Object.fromEntries(
    Map.groupBy(numbered, ({ day }) => day)
      .entries()
      .map(([day, group]) => [day, group.map(plainItem)]),
  )
  const headings = sections.map(({ start }) => ({ start: start - 1, end: start }))
  return {
    week,
    anytime,
    days,
    extra: textOutside(fields ? document : { ...document, bodyStart: 0 }, [...headings, ...items]),
    updated: fields?.get("updated")?.text ?? undefined,
    meta: unknown.length
      ? Object.fromEntries(unknown.map(([, field]) => [field.key, field.value()]))
      : undefined,
    numbered,
  }
}

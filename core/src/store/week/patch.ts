import { type Timestamp, type WeekId, weekdayOf } from "../../calendar.ts"
import { NotFound, Refused } from "../../errors.ts"
import { count } from "../../text.ts"
import { readDayHeading } from "../markdown/day-heading.ts"
import {
  applySplices,
  insertBlock,
  type Range,
  readDocument,
  type Splice,
  trimRange,
} from "../markdown/document.ts"
import { patchFrontmatter } from "../markdown/frontmatter.ts"
import { newItemPrefix, prefixWithTick, setTick } from "../markdown/list.ts"
import { blockOf, endOfList, indentOf, reindent } from "../markdown/nesting.ts"
import {
  compareSlots,
  type DaySection,
  type PlacedItem,
  TASK_LINK,
  type WeekLayout,
  weekFrontmatter,
  weekLayout,
} from "./parse.ts"
import { ANYTIME, type NumberedItem, plainItem, type Slot, type WeekItem } from "./week.ts"

/** A week file's text on its way through one or more edits. */
export interface WeekText {
  readonly week: WeekId
  readonly text: string
}

type SlottedItem = WeekItem & { readonly day: Slot }

const slotted = (item: SlottedItem): SlottedItem => ({ ...plainItem(item), day: item.day })

const descriptionLines = (prefix: string, { description }: WeekItem): Array<string> =>
  description?.split("\n").map((line) => `${indentOf(prefix)}  > ${line}`.trimEnd()) ?? []

const itemLines = (prefix: string, item: WeekItem): Array<string> => [
  `${prefix} ${item.text.replace(TASK_LINK, "\\$&")}${item.taskId ? ` {task: ${item.taskId}}` : ""}`,
  ...descriptionLines(prefix, item),
]

const placedAt = ({ items }: WeekLayout, week: WeekId, n: number): PlacedItem => {
  const placed = items[n - 1]
  if (placed) return placed
  throw new NotFound({ message: `${week} has no item ${n}; it has ${count(items.length, "item")}.` })
}

export const itemAt = ({ week, text }: WeekText, n: number): NumberedItem =>
  placedAt(weekLayout(text, week), week, n).item

/** Applies a splice and proves that the items then read as meant. */
const splice = (
  week: WeekId,
  layout: WeekLayout,
  change: Splice,
  expect: (items: Array<SlottedItem>) => Array<SlottedItem>,
): WeekText => {
  const itemsOf = ({ items }: WeekLayout): Array<SlottedItem> => items.map(({ item }) => slotted(item))
  const text = applySplices(layout.document, [change])
  if (Bun.deepEquals(itemsOf(weekLayout(text, week)), expect(itemsOf(layout)))) return { week, text }
  throw new Refused({
    message: `The file of ${week} is laid out in a way that this change would disturb, so it was left alone.`,
  })
}

const openDay = ({ document, sections }: WeekLayout, day: Slot, lines: ReadonlyArray<string>): Splice => {
  const existing = sections.find((section) => section.day === day)
  if (existing) return insertBlock(document, trimRange(document, existing).end, lines)
  const following = sections.find((section) => compareSlots(section.day, day) > 0)
  const at = following ? following.start - 1 : (sections.at(-1)?.end ?? document.lines.length)
  return insertBlock(document, at, [
    day === ANYTIME ? "## Anytime" : `## ${weekdayOf(day)} ${day}`,
    "",
    ...lines,
  ])
}

/** Items with the lines that hold them, the first of which is not indented. */
interface Block {
  readonly lines: ReadonlyArray<string>
  readonly items: ReadonlyArray<WeekItem>
}

const sectionOf = ({ sections }: WeekLayout, { start }: Range): DaySection =>
  sections.findLast((section) => section.start <= start) as DaySection

const rangeOf = (layout: WeekLayout, placed: PlacedItem): Range =>
  blockOf(layout.document, placed, sectionOf(layout, placed).end)

/** Puts a block before or after `beside`, as its sibling, or else at the end of the day. */
const insertItems = (
  { week, text }: WeekText,
  block: Block,
  day: Slot,
  beside?: { readonly n: number; readonly isAfter: boolean },
): WeekText => {
  const layout = weekLayout(text, week)
  const siblings = layout.items.filter((placed) => placed.item.day === day)
  const neighbour = beside && placedAt(layout, week, beside.n)
  const lines = reindent(block.lines, "", indentOf((neighbour ?? siblings[0])?.prefix ?? ""))
  const last = siblings.at(-1)
  const at = neighbour
    ? rangeOf(layout, neighbour)[beside.isAfter ? "end" : "start"]
    : last &&
      endOfList(
        layout.document,
        siblings.filter(({ start }) => start >= sectionOf(layout, last).start),
        sectionOf(layout, last).end,
      )
  const earlier = layout.items.filter(({ item, start }) =>
    item.day === day ? start < (at ?? 0) : compareSlots(item.day, day) < 0,
  )
  return splice(
    week,
    layout,
    at === undefined ? openDay(layout, day, lines) : { start: at, end: at, lines },
    (items) => items.toSpliced(earlier.length, 0, ...block.items.map((item) => slotted({ ...item, day }))),
  )
}

export const insertItem = (file: WeekText, item: WeekItem, day: Slot): WeekText => {
  const siblings = weekLayout(file.text, file.week).items.filter((placed) => placed.item.day === day)
  const lines = itemLines(newItemPrefix(siblings, item.done).trimStart(), item)
  return insertItems(file, { lines, items: [item] }, day)
}

const isWithin = ({ start, end }: Range, item: Range): boolean => start <= item.start && item.start < end

/** A day that is left empty loses its heading, unless that says more than the day. */
const removeRange = (week: WeekId, layout: WeekLayout, { start, end }: Range): WeekText => {
  const section = sectionOf(layout, { start, end })
  const isBare = section.day === ANYTIME || readDayHeading(section.heading).label === ""
  const isAlone = isBare && Bun.deepEquals(trimRange(layout.document, section), { start, end })
  const removed = isAlone ? { start: section.start - 1, end: section.end } : { start, end }
  return splice(week, layout, { ...removed, lines: [] }, (items) =>
    items.filter((_, index) => !isWithin(removed, layout.items[index] as PlacedItem)),
  )
}

export const removeItem = ({ week, text }: WeekText, n: number): WeekText => {
  const layout = weekLayout(text, week)
  return removeRange(week, layout, placedAt(layout, week, n))
}

/** Takes out an item with all that is nested beneath it. */
const cutItem = ({ week, text }: WeekText, n: number): readonly [rest: WeekText, block: Block] => {
  const layout = weekLayout(text, week)
  const placed = placedAt(layout, week, n)
  const range = rangeOf(layout, placed)
  const lines = reindent(layout.document.lines.slice(range.start, range.end), indentOf(placed.prefix), "")
  const items = layout.items.filter((other) => isWithin(range, other)).map(({ item }) => item)
  return [removeRange(week, layout, range), { lines, items }]
}

/** Moves an item to the end of a day. Returns the files that changed, the receiving one first. */
export const moveItem = (from: WeekText, n: number, to: WeekText, day: Slot): Array<WeekText> => {
  const [rest, block] = cutItem(from, n)
  return to.week === from.week ? [insertItems(rest, block, day)] : [insertItems(to, block, day), rest]
}

export const updateItem = ({ week, text }: WeekText, n: number, patch: Partial<WeekItem>): WeekText => {
  const layout = weekLayout(text, week)
  const placed = placedAt(layout, week, n)
  const item = { ...placed.item, ...patch }
  const tick = setTick(layout.document, placed, item.done)
  const wrapped = layout.document.lines
    .slice(placed.start + 1, placed.end)
    .filter((line) => !/^\s+>/.test(line))
  const whole = { start: placed.start, end: placed.end }
  const change =
    item.text !== placed.item.text || item.taskId !== placed.item.taskId
      ? { ...whole, lines: itemLines(prefixWithTick(placed, item.done), item) }
      : item.description !== placed.item.description
        ? { ...whole, lines: [...tick.lines, ...wrapped, ...descriptionLines(placed.prefix, item)] }
        : tick
  return splice(week, layout, change, (items) => items.with(n - 1, slotted(item)))
}

/** Item `n` joins the day of item `target`: after it when moving down, before it when moving up. */
export const reorderItem = (file: WeekText, n: number, target: number): WeekText => {
  const { day } = itemAt(file, target)
  if (n === target) return file
  const [rest, block] = cutItem(file, n)
  const isAfter = target > n
  if (isAfter && target < n + block.items.length) {
    throw new Refused({
      message: `Item ${target} is nested under item ${n}, so it would move along with it.`,
    })
  }
  return insertItems(rest, block, day, { n: isAfter ? target - block.items.length : target, isAfter })
}

export const emptyWeekText = (week: WeekId): string => `---\nweek: ${week}\n---\n`

export const stampWeek = (text: string, updated: Timestamp): string => {
  const document = readDocument(text)
  const frontmatter = weekFrontmatter(document)
  if (frontmatter === undefined) return text
  const stamped = applySplices(document, [
    patchFrontmatter(document, frontmatter, { updated }, ["week", "updated"]),
  ])
  return weekFrontmatter(readDocument(stamped)) ? stamped : text
}

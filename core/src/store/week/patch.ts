import { type Timestamp, type WeekId, weekdayOf } from "../../calendar.ts"
import { NotFound, Refused } from "../../errors.ts"
import { count } from "../../text.ts"
import { applySplices, insertBlock, readDocument, type Splice, trimRange } from "../markdown/document.ts"
import { patchFrontmatter } from "../markdown/frontmatter.ts"
import { newItemPrefix, prefixWithTick, setTick } from "../markdown/list.ts"
import {
  compareSlots,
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

const descriptionLines = ({ description }: WeekItem): Array<string> =>
  description?.split("\n").map((line) => `  > ${line}`.trimEnd()) ?? []

const itemLines = (prefix: string, item: WeekItem): Array<string> => [
  `${prefix} ${item.text.replace(TASK_LINK, "\\$&")}${item.taskId ? ` {task: ${item.taskId}}` : ""}`,
  ...descriptionLines(item),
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

/** Inserts at `index` within the day, or else at its end. */
export const insertItem = (
  { week, text }: WeekText,
  item: WeekItem,
  day: Slot,
  index = Infinity,
): WeekText => {
  const layout = weekLayout(text, week)
  const siblings = layout.items.filter((placed) => placed.item.day === day)
  const lines = itemLines(newItemPrefix(siblings, item.done), item)
  const at = siblings[index]?.start ?? siblings.at(-1)?.end
  const earlier = layout.items.filter((placed) => compareSlots(placed.item.day, day) < 0).length
  return splice(
    week,
    layout,
    at === undefined ? openDay(layout, day, lines) : { start: at, end: at, lines },
    (items) => items.toSpliced(earlier + Math.min(index, siblings.length), 0, slotted({ ...item, day })),
  )
}

export const removeItem = ({ week, text }: WeekText, n: number): WeekText => {
  const layout = weekLayout(text, week)
  const { start, end } = placedAt(layout, week, n)
  const section = layout.sections.find((range) => range.start <= start && end <= range.end)
  const isAlone = section && Bun.deepEquals(trimRange(layout.document, section), { start, end })
  const removed = isAlone ? { start: section.start - 1, end: section.end } : { start, end }
  return splice(week, layout, { ...removed, lines: [] }, (items) => items.toSpliced(n - 1, 1))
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
        ? { ...whole, lines: [...tick.lines, ...wrapped, ...descriptionLines(item)] }
        : tick
  return splice(week, layout, change, (items) => items.with(n - 1, slotted(item)))
}

/** Item `n` joins the day of item `target`: after it when moving down, before it when moving up. */
export const reorderItem = (file: WeekText, n: number, target: number): WeekText => {
  const [item, other] = [itemAt(file, n), itemAt(file, target)]
  if (n === target) return file
  const index = target > n && item.day !== other.day ? other.index + 1 : other.index
  return insertItem(removeItem(file, n), item, other.day, index)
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

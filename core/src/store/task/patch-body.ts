import { capitalised } from "../../text.ts"
import {
  applySplices,
  type Document,
  insertBlock,
  type Range,
  readDocument,
  type Splice,
  trimRange,
} from "../markdown/document.ts"
import { type ListItem, newItemPrefix, prefixWithTick, setTick } from "../markdown/list.ts"
import { endOfList, indentOf, reindent } from "../markdown/nesting.ts"
import { escapeProse } from "../markdown/prose.ts"
import { type Layout, layoutOf, SECTION_NAMES, type SectionName } from "./parse-body.ts"
import { replaceSteps } from "./plan.ts"
import type { ChecklistItem, Note, TaskBody } from "./task.ts"

/** The lines of each new checklist item, for items that come from another file. */
export type TypedItems = ReadonlyArray<ReadonlyArray<string>>

interface Context {
  readonly document: Document
  readonly layout: Layout
  readonly before: TaskBody
  readonly after: TaskBody
  readonly typedItems: TypedItems | undefined
}

const insertAt = (at: number, lines: ReadonlyArray<string>): Splice => ({ start: at, end: at, lines })
const remove = ({ start, end }: Range): Splice => ({ start, end, lines: [] })

/** Adds a block at the end of a section, which is made in its usual place when missing. */
const appendToSection = (
  { document, layout }: Context,
  name: SectionName,
  block: ReadonlyArray<string>,
): Splice => {
  const section = layout.sections[name]
  if (section) return insertBlock(document, trimRange(document, section).end, block)
  const following = SECTION_NAMES.slice(SECTION_NAMES.indexOf(name) + 1)
    .map((later) => layout.sections[later])
    .find(Boolean)
  const heading = `## ${capitalised(name)}`
  return insertBlock(document, following ? following.start - 1 : document.lines.length, [
    heading,
    "",
    ...block,
  ])
}

/** Text that only grew is appended, so the lines already there stay as they were typed. */
const rewriteProse = (document: Document, range: Range, before: string, after: string): Splice => {
  const written = trimRange(document, range)
  return before !== "" && after.startsWith(`${before}\n\n`)
    ? insertAt(written.end, ["", ...escapeProse(document, after.slice(before.length + 2))])
    : { ...written, lines: escapeProse(document, after) }
}

const patchProse = (context: Context, name: "requirement" | "references"): Array<Splice> => {
  const { document, layout, before, after } = context
  const section = layout.sections[name]
  return section && before[name] !== ""
    ? [rewriteProse(document, section, before[name], after[name])]
    : [appendToSection(context, name, escapeProse(document, after[name]))]
}

const patchPlan = (context: Context): Array<Splice> => {
  const { document, layout, after } = context
  if (layout.sections.plan && layout.steps.length > 0) {
    return replaceSteps(document, layout.steps, layout.sections.plan.end, after.plan)
  }
  const lines = after.plan.map((step, index) => `${index + 1}. ${step}`)
  return [appendToSection(context, "plan", lines)]
}

const patchItem = (document: Document, item: ListItem, wanted: ChecklistItem | undefined): Splice => {
  if (wanted === undefined) return remove(item)
  if (wanted.text === item.text) return setTick(document, item, wanted.done)
  return { ...remove(item), lines: [`${prefixWithTick(item, wanted.done)} ${wanted.text}`] }
}

const patchChecklist = (context: Context): Array<Splice> => {
  const { items, sections } = context.layout
  const { checklist } = context.after
  const indent = indentOf(items[0]?.prefix ?? "")
  const added =
    context.typedItems?.flatMap((lines) => reindent(lines, "", indent)) ??
    checklist.slice(items.length).map(({ text, done }) => `${newItemPrefix(items, done)} ${text}`)
  if (!sections.checklist || items.length === 0) return [appendToSection(context, "checklist", added)]
  // When the list shrinks, an item that is not next in the new list is the one that went.
  let surplus = items.length - checklist.length
  let next = 0
  const patched = items.map((item) => {
    const isDropped = surplus > 0 && item.text !== checklist[next]?.text
    if (isDropped) surplus--
    return patchItem(context.document, item, isDropped ? undefined : checklist[next++])
  })
  return [...patched, insertAt(endOfList(context.document, items, sections.checklist.end), added)]
}

const formatNote = (document: Document, { date, body }: Note): Array<string> => [
  `### ${date}`,
  ...escapeProse(document, body),
]

/** Entries grow, change or arrive. None is ever dropped. */
const patchNotes = (context: Context): Array<Splice> => {
  const { document, layout, before, after } = context
  const splices: Array<Splice> = []
  const appended: Array<string> = []
  let next = 0
  for (const note of after.notes) {
    const entry = layout.notes[next]
    if (entry === undefined) {
      appended.push("", ...formatNote(document, note))
    } else if (entry.heading !== note.date) {
      splices.push(insertAt(entry.start - 1, [...formatNote(document, note), ""]))
    } else {
      const written = before.notes[next++]?.body ?? ""
      if (written !== note.body) splices.push(rewriteProse(document, entry, written, note.body))
    }
  }
  return appended.length > 0 ? [...splices, appendToSection(context, "notes", appended.slice(1))] : splices
}

const PATCHERS: Readonly<Record<SectionName, (context: Context) => Array<Splice>>> = {
  requirement: (context) => patchProse(context, "requirement"),
  plan: patchPlan,
  checklist: patchChecklist,
  references: (context) => patchProse(context, "references"),
  notes: patchNotes,
}

/** The file's text with only those lines changed that make `before` read as `after`. */
export const patchBody = (text: string, before: TaskBody, after: TaskBody, typedItems?: TypedItems): string =>
  SECTION_NAMES.filter((name) => !Bun.deepEquals(before[name], after[name])).reduce((current, name) => {
    const document = readDocument(current)
    return applySplices(
      document,
      PATCHERS[name]({ document, layout: layoutOf(document), before, after, typedItems }),
    )
  }, text)

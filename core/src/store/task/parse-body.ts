import { joinParagraphs } from "../../text.ts"
import { readNoteHeading } from "../markdown/day-heading.ts"
import {
  type Document,
  type Range,
  type Section,
  sectionsOf,
  splitAt,
  textOutside,
} from "../markdown/document.ts"
import { CHECKLIST, isTicked, type ListItem, readList, STEPS } from "../markdown/list.ts"
import { readProse } from "../markdown/prose.ts"
import type { TaskBody } from "./task.ts"

/** In the order in which they are written. */
export const SECTION_NAMES = ["requirement", "plan", "checklist", "references", "notes"] as const

export type SectionName = (typeof SECTION_NAMES)[number]

/** Where each part of a task's body stands in its file. */
export interface Layout {
  readonly sections: Partial<Record<SectionName, Section>>
  readonly steps: ReadonlyArray<ListItem>
  readonly items: ReadonlyArray<ListItem>
  /** One for each dated entry, headed by its day. */
  readonly notes: ReadonlyArray<Section>
}

const noteDay = (line: string): string | undefined => readNoteHeading(line).day

export const layoutOf = (document: Document): Layout => {
  const all = sectionsOf(document)
  const named = (name: SectionName): Array<Section> => all.filter(({ heading }) => heading === name)

  /** The first section of that name with entries, else the first, which new entries will go into. */
  const firstUsable = <A>(
    name: SectionName,
    read: (section: Section) => Array<A>,
  ): [Section | undefined, Array<A>] => {
    const candidates = named(name)
    for (const section of candidates) {
      const entries = read(section)
      if (entries.length > 0) return [section, entries]
    }
    return [candidates[0], []]
  }

  const [plan, steps] = firstUsable("plan", (section) => readList(document, section, STEPS))
  const [checklist, items] = firstUsable("checklist", (section) => readList(document, section, CHECKLIST))
  const [notesSection, notes] = firstUsable("notes", (section) => splitAt(document, section, noteDay))
  const [requirement] = named("requirement")
  const [references] = named("references")
  return { sections: { requirement, plan, checklist, references, notes: notesSection }, steps, items, notes }
}

const withHeading = ({ start, end }: Range): Range => ({ start: start - 1, end })
const headingOnly = ({ start }: Range): Range => ({ start: start - 1, end: start })

export const parseBody = (document: Document): TaskBody => {
  const { sections, steps, items, notes } = layoutOf(document)
  const { requirement, references } = sections
  const known = [
    ...[requirement, references, ...notes].flatMap((section) => (section ? withHeading(section) : [])),
    ...[steps[0] && sections.plan, sections.checklist, notes[0] && sections.notes].flatMap((section) =>
      section ? headingOnly(section) : [],
    ),
    ...steps,
    ...items,
  ]
  return {
    requirement: requirement ? readProse(document, requirement).trim() : "",
    plan: steps.map((step) => step.text),
    checklist: items.map((item) => ({ text: item.text, done: isTicked(item) })),
    references: references ? readProse(document, references) : "",
    notes: notes.map((note) => ({
      date: note.heading,
      body: joinParagraphs(
        readNoteHeading(document.lines[note.start - 1] ?? "").label,
        readProse(document, note),
      ),
    })),
    extra: textOutside(document, known),
  }
}

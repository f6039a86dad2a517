import { joinParagraphs } from "../../text.ts"
import { depthOf, indentOf, reindent } from "../markdown/nesting.ts"
import { prose, withNote } from "./edits.ts"
import type { ParsedTask } from "./parse.ts"
import { layoutOf } from "./parse-body.ts"
import type { TypedItems } from "./patch-body.ts"
import type { Task } from "./task.ts"

export const labelled = (title: string, text: string): string => `[${title}] ${text.trim()}`.trim()

/** What has no place of its own in the surviving task. */
const remainderOf = ({ document, frontmatter, fields, body }: ParsedTask): string => {
  const { id, title, repo, branch, planned, parked, meta } = fields
  // Indented as code, since Markdown would take a comment for a heading.
  const comments = frontmatter.source
    .split("\n")
    .flatMap((line) => (/(?:^|\s)#/.test(line) ? `    ${line}` : []))
  const facts = Object.entries({ repo, branch, planned, parked, ...meta }).flatMap(([key, value]) =>
    value === undefined ? [] : `- ${key}: ${typeof value === "string" ? value : JSON.stringify(value)}`,
  )
  const plan = layoutOf(document).steps.flatMap(({ start, end }) => document.lines.slice(start, end))
  return prose(
    joinParagraphs(
      `Merged from "${title}" (${id}):`,
      comments.join("\n"),
      facts.join("\n"),
      body.requirement,
      plan.join("\n"),
      body.references,
      body.extra,
    ),
  )
}

/** The checklist with its nesting and wrapped lines, as it goes into the surviving file. */
export const typedItemsOf = ({ document, fields }: ParsedTask): TypedItems => {
  const { items } = layoutOf(document)
  const [outermost = ""] = items.map(({ prefix }) => indentOf(prefix)).sort((a, b) => depthOf(a) - depthOf(b))
  return items.map(({ start, end, prefix }) => {
    const [first = "", ...rest] = document.lines.slice(start, end)
    return reindent(
      [`${prefix} ${labelled(fields.title, first.slice(prefix.length))}`, ...rest],
      outermost,
      "",
    )
  })
}

export const absorb = (task: Task, other: ParsedTask): Task => ({
  ...task,
  sessions: [...new Set([...task.sessions, ...other.fields.sessions])],
  checklist: [
    ...task.checklist,
    ...other.body.checklist.map(({ text, done }) => ({ text: labelled(other.fields.title, text), done })),
  ],
  notes: other.body.notes.reduce(
    (notes, note) => withNote(notes, note, notes.findLastIndex(({ date }) => date < note.date) + 1),
    task.notes,
  ),
  references: joinParagraphs(task.references, remainderOf(other)),
})

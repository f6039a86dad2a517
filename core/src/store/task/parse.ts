import { type Timestamp, timestampAt } from "../../calendar.ts"
import { Unreadable } from "../../errors.ts"
import { statIfPresent } from "../../files.ts"
import { type Document, findConflict, readDocument } from "../markdown/document.ts"
import { type Frontmatter, readFrontmatter } from "../markdown/frontmatter.ts"
import { parseBody } from "./parse-body.ts"
import { parseFields } from "./parse-fields.ts"
import type { Task, TaskBody, TaskFields } from "./task.ts"

export interface ParsedTask {
  readonly document: Document
  readonly frontmatter: Frontmatter
  readonly fields: TaskFields
  readonly body: TaskBody
}

export const rejectConflict = (document: Document, file: string): void => {
  const line = findConflict(document)
  if (line === undefined) return
  throw Unreadable.at({ file, line: line + 1, cause: "there is an unresolved merge conflict here" })
}

export const parseTaskFile = (text: string, file: string): ParsedTask => {
  const document = readDocument(text)
  rejectConflict(document, file)
  if (document.frontmatter === undefined) {
    const cause = text.includes("\0")
      ? "the file is not UTF-8 text; save it as UTF-8"
      : "a task starts with frontmatter between two --- lines"
    throw Unreadable.at({ file, line: 1, cause })
  }
  const frontmatter = readFrontmatter(document, file)
  if (
    frontmatter.fields.size === 0 &&
    /^(?:id|title|status):/i.test(document.lines[document.bodyStart] ?? "")
  ) {
    throw Unreadable.at({
      file,
      line: document.bodyStart,
      cause: "this second --- ends the frontmatter early; remove it",
    })
  }
  const savedAt = (): Timestamp => timestampAt(statIfPresent(file)?.mtimeMs ?? 0)
  return { document, frontmatter, fields: parseFields(frontmatter, file, savedAt), body: parseBody(document) }
}

export const toTask = ({ fields, body }: ParsedTask): Task => ({ ...fields, ...body })

export const parseTask = (text: string, file: string): Task => toTask(parseTaskFile(text, file))

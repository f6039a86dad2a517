import { withTilde } from "../../config/locations.ts"
import { Refused, Unreadable } from "../../errors.ts"
import { applySplices } from "../markdown/document.ts"
import { type FieldValue, formatField, patchFrontmatter } from "../markdown/frontmatter.ts"
import { type ParsedTask, parseTask, parseTaskFile, toTask } from "./parse.ts"
import { TASK_KEYS } from "./parse-fields.ts"
import { patchBody, type TypedItems } from "./patch-body.ts"
import type { Task, TaskFields, TaskPatch } from "./task.ts"

export interface PatchedTask {
  readonly text: string
  readonly task: Task
}

const storedValue = (fields: TaskFields, key: (typeof TASK_KEYS)[number]): FieldValue | undefined =>
  key === "repo" ? fields.repo && withTilde(fields.repo) : fields[key]

const readsAs = (text: string, meant: Task): Task | undefined => {
  try {
    const task = parseTask(text, meant.file)
    // Patching never removes unknown text, but a heading stops being unknown once it has entries.
    return Bun.deepEquals(task, { ...meant, extra: task.extra }) ? task : undefined
  } catch (error) {
    if (error instanceof Unreadable) return undefined
    throw error
  }
}

/** Changes the lines that the patch concerns, and proves that the result reads as it was meant. */
export const patchTask = (parsed: ParsedTask, patch: TaskPatch, typedItems?: TypedItems): PatchedTask => {
  const { document, frontmatter } = parsed
  const before = toTask(parsed)
  const after: Task = { ...before, ...patch }
  const changedKeys = TASK_KEYS.filter((key) => !Bun.deepEquals(before[key], after[key]))
  const values = Object.fromEntries(changedKeys.map((key) => [key, storedValue(after, key)]))
  const withFields = applySplices(document, [patchFrontmatter(document, frontmatter, values, TASK_KEYS)])
  const text = patchBody(withFields, before, after, typedItems)
  const task = readsAs(text, after)
  if (task) return { text, task }
  throw new Refused({
    message: `${before.file} is laid out in a way that this change would disturb, so it was left alone. Make the change with \`ledge edit ${before.id}\`.`,
  })
}

export const formatNewTask = (fields: TaskFields, body: TaskPatch): PatchedTask => {
  const lines = TASK_KEYS.flatMap((key) => {
    const value = storedValue(fields, key)
    return value === undefined ? [] : formatField(key, value)
  })
  const further = Object.entries(fields.meta ?? {}).flatMap(([key, value]) => formatField(key, String(value)))
  const skeleton = `---\n${[...lines, ...further].join("\n")}\n---\n\n## Requirement\n\n## Checklist\n`
  return patchTask(parseTaskFile(skeleton, fields.file), { ...fields, ...body })
}

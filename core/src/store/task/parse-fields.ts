import { basename, dirname } from "node:path"
import { isDay, type Timestamp } from "../../calendar.ts"
import { absolutePath } from "../../config/locations.ts"
import { Unreadable } from "../../errors.ts"
import { oneLine } from "../../text.ts"
import type { Field, Frontmatter } from "../markdown/frontmatter.ts"
import { parseFileName } from "./identity.ts"
import { type Status, type TaskFields, UNORDERED } from "./task.ts"

/** In the order in which they are written. */
export const TASK_KEYS = [
  "id",
  "title",
  "status",
  "order",
  "repo",
  "branch",
  "planned",
  "sessions",
  "created",
  "updated",
  "parked",
] as const

const STATUS_WORDS: Readonly<Record<Status, ReadonlyArray<string>>> = {
  current: ["current", "inprogress", "active", "doing", "started", "wip"],
  backlog: ["backlog", "parked", "waiting", "blocked", "later", "todo", "open"],
  done: ["done", "complete", "completed", "finished", "closed"],
}

const toStatus = (text: string): Status | undefined => {
  const word = text.toLowerCase().replace(/[\s_"'-]/g, "")
  return (Object.keys(STATUS_WORDS) as Array<Status>).find((status) => STATUS_WORDS[status].includes(word))
}

const toOrder = (text: string): number | undefined =>
  Number.isFinite(Number(text)) ? Number(text) : undefined

/** Any year-first date is certain, however it is punctuated and whatever time follows it. */
const toDay = (text: string): string | undefined => {
  const [, year, month, day] = /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:$|[T ]\d)/.exec(text) ?? []
  const candidate = `${year}-${month?.padStart(2, "0")}-${day?.padStart(2, "0")}`
  return isDay(candidate) ? candidate : undefined
}

/** `savedAt` stands in for timestamps that neither the frontmatter nor the file name gives. */
export const parseFields = ({ fields }: Frontmatter, file: string, savedAt: () => Timestamp): TaskFields => {
  const unreadable = (field: Field, cause: string): Unreadable =>
    Unreadable.at({ file, line: field.line, cause })

  const text = (key: string): string | undefined => {
    const field = fields.get(key)
    if (field?.text === null) throw unreadable(field, `${key} must be plain text; put it in quotes`)
    return field?.text
  }

  const read = <A>(
    key: string,
    convert: (text: string) => A | undefined,
    expected: string,
  ): A | undefined => {
    const field = fields.get(key)
    const written = text(key)
    if (field === undefined || written === undefined) return undefined
    const value = convert(written)
    if (value === undefined) throw unreadable(field, `${key} is "${written}"; write ${expected}`)
    return value
  }

  const name = parseFileName(file)
  const id = text("id")?.normalize("NFC") ?? name.id
  const repo = text("repo")
  const created = text("created") ?? (name.day && isDay(name.day) ? name.day : savedAt())
  const isUnplanned = text("planned")?.toLowerCase() === "none"
  const unknown = [...fields].filter(([key]) => !(TASK_KEYS as ReadonlyArray<string>).includes(key))
  return {
    id,
    title: oneLine(text("title") ?? id),
    status:
      read("status", toStatus, "current, backlog or done") ??
      (basename(dirname(file)) === "archive" ? "done" : "current"),
    order: read("order", toOrder, "a number") ?? UNORDERED,
    repo: repo && absolutePath(repo),
    branch: text("branch"),
    planned: isUnplanned ? undefined : read("planned", toDay, "a real day as YYYY-MM-DD"),
    sessions:
      fields.get("sessions")?.items ??
      text("sessions")
        ?.split(/\s*,\s*/)
        .filter(Boolean) ??
      [],
    created,
    updated: text("updated") ?? created,
    parked: text("parked"),
    meta: unknown.length
      ? Object.fromEntries(unknown.map(([, field]) => [field.key, field.value()]))
      : undefined,
    file,
  }
}

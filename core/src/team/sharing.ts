import { readDocument } from "../store/markdown/document.ts"
import type { ParsedTask } from "../store/task/parse.ts"
import { parseBody } from "../store/task/parse-body.ts"
import type { LogEntry, Sharing, Task, TaskFields } from "../store/task/task.ts"
import { oneLine } from "../text.ts"
import { digestOf, publicText, SHARED_KEYS, syncMarkOf } from "./copy.ts"
import { logLinesOf, parseLogLine, withoutLog } from "./task-log.ts"

const logOf = ({ document }: ParsedTask): Array<LogEntry> =>
  logLinesOf(document).flatMap((line) => parseLogLine(line) ?? [])

export const listIn = ({ frontmatter }: ParsedTask, key: string): Array<string> => {
  const field = frontmatter.fields.get(key)
  return (field?.items ?? field?.text?.split(",") ?? []).map(oneLine).filter(Boolean)
}

/** What a working copy says beyond what any task does. */
const sharingOf = (parsed: ParsedTask, team: string): Sharing => {
  const { frontmatter, fields, document } = parsed
  const text = (key: string): string | undefined =>
    oneLine(frontmatter.fields.get(key)?.text ?? "") || undefined
  const [log, mark] = [logOf(parsed), syncMarkOf(parsed)]
  const latest = (what: RegExp): string | undefined => log.findLast((entry) => what.test(entry.what))?.at
  const changedAt = log.at(-1)?.at ?? fields.updated
  const isClosed = fields.status === "done"
  return {
    team,
    owner: text("owner"),
    tags: listIn(parsed, "tags"),
    category: text("category"),
    outcome: isClosed ? (text("outcome") === "cancelled" ? "cancelled" : "done") : undefined,
    conclusion: text("conclusion"),
    conflicts: listIn(parsed, "conflict"),
    changedAt,
    heldSince: latest(/^(?:opened|claimed|assigned|released)\b/) ?? fields.created,
    closedAt: isClosed ? (latest(/^(?:finished|cancelled)\b/) ?? changedAt) : undefined,
    isUnsent: mark?.digest !== digestOf(publicText(document.text, fields.file)),
    blob: mark?.blob,
    unloggedAt: text("unlogged") === undefined ? undefined : Number(text("unlogged")),
  }
}

export const sharedFields = (parsed: ParsedTask, team: string): TaskFields => {
  const unknown = Object.entries(parsed.fields.meta ?? {}).filter(
    ([key]) => !SHARED_KEYS.includes(key.toLowerCase()),
  )
  return {
    ...parsed.fields,
    meta: unknown.length > 0 ? Object.fromEntries(unknown) : undefined,
    shared: sharingOf(parsed, team),
  }
}

export const textBesideLog = ({ document }: ParsedTask): string =>
  parseBody(readDocument(withoutLog(document.text))).extra

export const sharedTask = (parsed: ParsedTask, team: string): Task => ({
  ...sharedFields(parsed, team),
  ...parsed.body,
  extra: textBesideLog(parsed),
  log: logOf(parsed),
})

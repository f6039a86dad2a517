import { join } from "node:path"
import { addDays, type Day, dayOf, parseDay, type Timestamp, timestampAt } from "../calendar.ts"
import type { Paths } from "../config/paths.ts"
import type { Settings } from "../config/settings.ts"
import { DAY, HOUR } from "../durations.ts"
import { type Problem, Refused, Unreadable } from "../errors.ts"
import { listFolder, readText } from "../files.ts"
import type { Range } from "../history/range.ts"
import type { FileChange } from "../store/changes.ts"
import { prose, required } from "../store/task/edits.ts"
import { normalizeText, oneLine } from "../text.ts"
import { ENTRY_KINDS, type NewEntry } from "./records.ts"

/** What a person logged, as it stands in `log/<month>.md`. */
export interface Entry {
  readonly kind: string
  readonly text: string
  readonly start: Timestamp
  readonly end?: Timestamp | undefined
  readonly taskId?: string | undefined
  readonly project?: string | undefined
  readonly tags: ReadonlyArray<string>
  readonly fields: Readonly<Record<string, string>>
}

const OWN_FIELDS = ["to", "task", "project", "tags"]
const NAME = /^[\p{L}\p{N}][\p{L}\p{N}\p{M}_-]*$/u
/** A meeting may be logged before it is quite over. */
const RUNNING_MILLISECONDS = HOUR

const parseTime = (text: string, today: Day, otherwise: Day): Timestamp => {
  const [, day, hour, minute] = /^(?:(\S+?)[ T])?([01]?\d|2[0-3]):([0-5]\d)$/.exec(text.trim()) ?? []
  if (hour === undefined)
    throw new Refused({
      message: `"${text}" is not a time. Use 14:00, "yesterday 14:00" or "2026-03-02 14:00".`,
    })
  const date = day ? parseDay(day, today, addDays(today, -6)) : otherwise
  return timestampAt(Date.parse(`${date}T${hour.padStart(2, "0")}:${minute}`))
}

const timesOf = ({ from, to }: NewEntry, now: Timestamp): Pick<Entry, "start" | "end"> => {
  if (from === undefined && to !== undefined)
    throw new Refused({ message: "An end needs a start. Add --from." })
  const start = from === undefined ? now : parseTime(from, dayOf(now), dayOf(now))
  if (Date.parse(start) > Date.parse(now))
    throw new Refused({ message: `"${from}" is still to come. For an earlier day, write "yesterday 14:00".` })
  if (to === undefined) return { start }
  const sameDay = parseTime(to, dayOf(now), dayOf(start))
  const isOvernight = Date.parse(sameDay) < Date.parse(start)
  const end = isOvernight ? parseTime(to, dayOf(now), addDays(dayOf(start), 1)) : sameDay
  const length = Date.parse(end) - Date.parse(start)
  if (length <= 0 || length > DAY)
    throw new Refused({ message: "An entry must end after it starts, and within 24 hours." })
  if (Date.parse(end) > Date.parse(now) + RUNNING_MILLISECONDS)
    throw new Refused({ message: `"${to}" is still to come. Log it when it is over, or leave out --to.` })
  return { start, end }
}

/** Checks what was typed. Its task and project must be resolved by now. */
export const entryOf = (
  typed: NewEntry,
  now: Timestamp,
  { kinds, fields: allowed }: Settings["log"],
): Entry => {
  const [kind, known] = [typed.kind ?? "note", [...ENTRY_KINDS, ...kinds]]
  if (!known.includes(kind))
    throw new Refused({
      message: `There is no kind "${kind}". Use one of ${known.join(", ")}, or add it to log.kinds.`,
    })
  const fields = Object.entries(typed.fields ?? {}).map(([name, value]) => {
    if (!NAME.test(name) || OWN_FIELDS.includes(name))
      throw new Refused({
        message: `"${name}" cannot name a field. Use one word, other than ${OWN_FIELDS.join(", ")}.`,
      })
    if (allowed.length > 0 && !allowed.includes(name))
      throw new Refused({ message: `There is no field "${name}". log.fields has ${allowed.join(", ")}.` })
    return [name, required(oneLine(value), `field ${name}`)]
  })
  return {
    kind,
    text: required(prose(typed.text), "entry"),
    ...timesOf(typed, now),
    taskId: typed.task,
    project: typed.project,
    tags: (typed.tags ?? []).flatMap((tag) => tag.split(",").map(oneLine)).filter(Boolean),
    fields: Object.fromEntries(fields),
  }
}

/** The text is quoted, so that nothing in it can read as a heading or a field. */
export const appendingOf = (paths: Paths, entry: Entry): FileChange => {
  const file = join(paths.log, `${entry.start.slice(0, 7)}.md`)
  const { end: to, taskId: task, project, tags } = entry
  const fields = Object.entries({ to, task, project, tags: tags.join(", "), ...entry.fields })
    .flatMap(([name, value]) => (value ? `- ${name}: ${oneLine(value)}\n` : []))
    .join("")
  const text = entry.text.split("\n").map((line) => `> ${line}`.trimEnd())
  const before = readText(file)
  const gap = before ? (before.endsWith("\n") ? "\n" : "\n\n") : ""
  const added = `## ${entry.start} ${entry.kind}\n\n${fields && `${fields}\n`}${text.join("\n")}\n`
  return { file, before, after: (before ?? "") + gap + added }
}

const parseEntry = (heading: string, lines: ReadonlyArray<string>): Entry | undefined => {
  const [, start = "", kind = "note"] =
    /^## (\d{4}-\d\d-\d\d[T ]\d\d:\S+)(?: +(\S.*))?$/.exec(heading.trimEnd()) ?? []
  if (Number.isNaN(Date.parse(start))) return undefined
  const FIELD = /^- ([^\s:]+): (.*)$/s
  const textAt = lines.findIndex((line) => line.trim() !== "" && !FIELD.test(line))
  const pairs = lines
    .slice(0, Math.max(0, textAt))
    .flatMap((line) => (line.trim() ? [FIELD.exec(line)?.slice(1) ?? []] : []))
  const { to, task, project, tags, ...fields }: Record<string, string> = Object.fromEntries(pairs)
  const text = prose(
    lines
      .slice(Math.max(0, textAt))
      .map((line) => line.replace(/^> ?/, ""))
      .join("\n"),
  )
  return { kind, text, start, end: to, taskId: task, project, tags: tags?.split(/,\s*/) ?? [], fields }
}

export interface Entries {
  readonly entries: ReadonlyArray<Entry>
  readonly problems: ReadonlyArray<Problem>
}

/** The entries of the months that the range touches. One may have begun the day before, or in another time zone. */
export const readEntries = (paths: Paths, { from, to }: Range): Entries => {
  const [first, last] = [from ? addDays(from, -2).slice(0, 7) : "", to ? addDays(to, 1).slice(0, 7) : "9999"]
  const entries: Array<Entry> = []
  const problems: Array<Problem> = []
  for (const name of listFolder(paths.log)) {
    if (!/^\d{4}-\d\d\.md$/.test(name) || name.slice(0, 7) < first || name.slice(0, 7) > last) continue
    const file = join(paths.log, name)
    try {
      const lines = normalizeText(readText(file) ?? "")
        .replace(/^\ufeff/, "")
        .split("\n")
      const starts = lines.flatMap((line, index) => (line.startsWith("## ") ? index : []))
      for (const [n, start] of starts.entries()) {
        const entry = parseEntry(lines[start] ?? "", lines.slice(start + 1, starts[n + 1]))
        if (entry) entries.push(entry)
        else
          problems.push({
            file,
            line: start + 1,
            cause: "an entry starts like `## 2026-03-02 14:00 meeting`",
          })
      }
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error
      problems.push(error.problem)
    }
  }
  return { entries, problems }
}

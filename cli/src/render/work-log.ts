import { totalOf } from "@ledge/core/agents/tokens.ts"
import { weekdayOf } from "@ledge/core/calendar.ts"
import { withTilde } from "@ledge/core/config/locations.ts"
import type { Problem } from "@ledge/core/errors.ts"
import { clip, count, joinParagraphs, oneLine } from "@ledge/core/text.ts"
import { describeAmount, describeDuration, projectName } from "@ledge/core/views/amounts.ts"
import { describeClock } from "@ledge/core/views/time.ts"
import { marked } from "@ledge/core/worklog/format.ts"
import type { LogEntry, Receipt, Timeline, WorkUnit } from "@ledge/core/worklog/records.ts"
import { bold, dim } from "../terminal/output.ts"
import { cell, type Row, table } from "../terminal/table.ts"
import { indent, section } from "./tasks.ts"

const ENTRY_CHARACTERS = 200
const RECEIPT_COMMITS = 10
const RECEIPT_FILES = 8

const facts = (...parts: ReadonlyArray<string | number | false | undefined>): string =>
  parts.filter(Boolean).join(" · ")

const entryRow = (entry: LogEntry): Row => {
  const { kind, action, start, precision, agent, activeSeconds, references, tags = [], fields = {} } = entry
  const aside = facts(
    kind === "session" && agent,
    activeSeconds && describeDuration(activeSeconds),
    ...references.flatMap((reference) => (reference.kind === "task" ? [] : reference.label)),
    ...tags.map((tag) => `#${tag}`),
    ...Object.entries(fields).map(([name, value]) => `${name}: ${value}`),
  )
  const time = precision === "day" ? "" : `${precision === "by" ? "~" : " "}${describeClock(start)}`
  const text = marked({ ...entry, text: clip(oneLine(entry.text), ENTRY_CHARACTERS) })
  return { cells: [cell(time.padEnd(6), dim), cell((action ?? kind).padEnd(8), dim), text, cell(aside, dim)] }
}

const unitText = ({ title, start, end, project, taskId, activeSeconds, entries }: WorkUnit): string => {
  const isTimed = entries.some(({ precision }) => precision !== "day")
  const span =
    describeClock(start) === describeClock(end)
      ? describeClock(start)
      : `${describeClock(start)}–${describeClock(end)}`
  const about = facts(
    isTimed && span,
    projectName(project),
    taskId,
    activeSeconds && describeDuration(activeSeconds),
  )
  const heading = marked({ ...title, text: clip(oneLine(title.text), ENTRY_CHARACTERS) })
  return `${indent(`${heading}  ${dim(about)}`)}\n${table(entries.map(entryRow))}`
}

export const timelineText = ({ days }: Timeline): string =>
  joinParagraphs(
    ...days.map(({ day, activeSeconds, commits, units }) => {
      const totals = facts(
        activeSeconds && describeDuration(activeSeconds),
        commits && count(commits, "commit"),
      )
      return `${`${bold(`${weekdayOf(day)} ${day}`)}  ${dim(totals)}`.trimEnd()}\n${units.map(unitText).join("\n\n")}`
    }),
  )

const andMore = (total: number, shown: number): string => (total > shown ? `and ${total - shown} more` : "")

/** Empty when nothing was spent or made. */
export const receiptText = ({ activeSeconds, sessions, tokens, commits, pulls, files }: Receipt): string => {
  const totals = facts(
    activeSeconds && `${describeDuration(activeSeconds)} active`,
    ...Object.entries(sessions).map(([agent, amount]) => count(amount, `${agent} session`)),
    totalOf(tokens) && `${describeAmount(totalOf(tokens))} tokens`,
    commits.length && count(commits.length, "commit"),
    pulls.length && count(pulls.length, "PR"),
    files.length && count(files.length, "file"),
  )
  const lines = [
    totals,
    ...pulls.map(({ url, label }) => url ?? label),
    ...commits
      .toReversed()
      .slice(0, RECEIPT_COMMITS)
      .map(({ label, subject }) => `${dim(label)} ${subject}`),
    dim(andMore(commits.length, RECEIPT_COMMITS)),
    dim([...files.slice(0, RECEIPT_FILES), andMore(files.length, RECEIPT_FILES)].filter(Boolean).join(", ")),
  ]
  return section("Receipt", indent(lines.filter(Boolean).join("\n")))
}

/** One line for each cause, since a missing git identity is the same in every repository. */
export const leftOut = (problems: ReadonlyArray<Problem>): Array<string> =>
  [...Map.groupBy(problems, ({ cause }) => cause).values()].map(([first, ...rest]) => {
    const { file, line, cause } = first as Problem
    const place = `${withTilde(file)}${line > 1 ? `:${line}` : ""}${rest.length > 0 ? ` and ${rest.length} more` : ""}`
    return `Left out ${place}: ${cause}`
  })

import { destinationOf } from "@ledge/connectors/send-report.ts"
import { today } from "@ledge/core/calendar.ts"
import { Config } from "@ledge/core/config/config.ts"
import { withTilde } from "@ledge/core/config/locations.ts"
import { attempt, Refused } from "@ledge/core/errors.ts"
import { parseRange } from "@ledge/core/history/range.ts"
import { count, oneLine } from "@ledge/core/text.ts"
import { describeMoment } from "@ledge/core/views/time.ts"
import { formatReport } from "@ledge/core/worklog/format.ts"
import {
  ENTRY_KINDS,
  EVIDENCE_KINDS,
  REPORT_FORMATS,
  type ReportRequest,
} from "@ledge/core/worklog/records.ts"
import { WorkLog } from "@ledge/core/worklog/work-log.ts"
import * as Effect from "effect/Effect"
import { choiceOf } from "../arguments.ts"
import { type Command, command, type Input } from "../command.ts"
import { leftOut, timelineText } from "../render/work-log.ts"
import { printMessage, progressLine } from "../terminal/output.ts"
import { FILTER_FLAGS, freshHistory } from "./filters.ts"
import { logDays } from "./log-days.ts"
import { SCHEDULE_FLAGS, scheduleReply, sendReply } from "./report-schedule.ts"

const PROJECT_FLAG = {
  value: "name",
  alias: "repo",
  help: "only this project: its name, or a path in it",
} as const

const freshLog = Effect.andThen(freshHistory, WorkLog)

const progress = (): ReturnType<typeof progressLine> => progressLine("Reading commits")

const log = command({
  name: "log",
  summary: "Show what you did: commits, sessions, ticks and notes",
  details: "A time after ~ is when an editor saved the file; the change was made then or earlier.",
  flags: {
    range: { ...FILTER_FLAGS.range, help: `${FILTER_FLAGS.range.help}; 7d, or all for a task` },
    since: FILTER_FLAGS.since,
    project: PROJECT_FLAG,
    task: FILTER_FLAGS.task,
    kind: { value: "kind", repeats: true, help: `only ${EVIDENCE_KINDS.join(", ")}, or a kind from log add` },
  },
  run: Effect.fnUntraced(function* ({ flags: { range, since, project, task, kind } }) {
    const [day, settings] = [yield* today, yield* (yield* Config).settings]
    const known = [...new Set([...EVIDENCE_KINDS, ...ENTRY_KINDS, ...settings.log.kinds])]
    const filter = yield* attempt(() => ({
      ...parseRange(range ?? (task === undefined ? "7d" : "all"), day),
      ...(since !== undefined && { from: parseRange(since, day).from }),
      kinds: kind?.flatMap((words) => words.split(",")).map((word) => choiceOf(word, known, "kind")),
    }))
    const timeline = yield* (yield* freshLog).timeline({ ...filter, project, task }, progress())
    const notices = [
      ...leftOut(timeline.problems),
      ...(timeline.days.length === 0 ? ["No work is recorded."] : []),
    ]
    return { json: timeline, text: () => timelineText(timeline), notices }
  }),
})

const fieldOf = (pair: string): [string, string] => {
  const at = pair.indexOf("=")
  if (at < 0) throw new Refused({ message: `"${pair}" is not a field. Write it like ticket=SHOP-12.` })
  return [pair.slice(0, at), pair.slice(at + 1)]
}

const logAdd = command({
  name: "log add",
  args: "<text...>",
  summary: "Log what no tool saw, such as a decision or a meeting",
  flags: {
    kind: { value: "kind", help: `${ENTRY_KINDS.join(", ")}, or one from log.kinds` },
    task: { value: "id", help: "the task that it belongs to" },
    project: { value: "name", alias: "repo", help: "its project's name or path; by default the task's" },
    tag: { value: "tag", repeats: true, help: "add a tag" },
    field: { value: "name=value", repeats: true, help: "add a field" },
    from: { value: "time", help: 'when it began: 14:00, or "yesterday 14:00"; by default now' },
    to: { value: "time", help: "when it ended" },
  },
  run: Effect.fnUntraced(function* ({
    args,
    flags: { kind, task, project, tag: tags, field = [], from, to },
  }) {
    const fields = yield* attempt(() => Object.fromEntries(field.map(fieldOf)))
    const entry = yield* (yield* WorkLog).add({
      text: args.join(" "),
      kind,
      task,
      project,
      tags,
      fields,
      from,
      to,
    })
    return {
      json: entry,
      text: () => `Logged (${entry.kind}) at ${describeMoment(entry.start)}.`,
    }
  }),
})

const logResolve = command({
  name: "log resolve",
  args: "<words...>",
  summary: "Mark a blocker resolved, by some of its words",
  flags: { project: PROJECT_FLAG },
  run: Effect.fnUntraced(function* ({ args, flags: { project } }) {
    const entry = yield* (yield* WorkLog).add({ text: args.join(" "), kind: "resolved", project })
    return { json: entry, text: () => `Resolved: ${oneLine(entry.text)}` }
  }),
})

const standup = command({
  name: "standup",
  summary: "Say what you did, what is next and what blocks you",
  flags: { project: PROJECT_FLAG },
  run: Effect.fnUntraced(function* ({ flags }) {
    const made = yield* (yield* freshLog).standup(flags.project, progress())
    return { json: made, text: () => made.text, notices: leftOut(made.problems) }
  }),
})

const REPORT_FLAGS = {
  date: { value: "day", help: "a date, yesterday or a weekday; today by default" },
  week: { value: "week", help: "2026-W10, this or last" },
  month: { value: "month", help: "2026-03, this or last" },
  task: { value: "id", help: "all the work on one task" },
  project: PROJECT_FLAG,
  format: { value: REPORT_FORMATS.join("|"), help: "md by default" },
  save: { help: "also store it under reports/" },
  force: { help: "with --save, overwrite a report that you edited" },
  draft: { help: "have the summariser open it with prose" },
  language: { value: "tag", help: "the draft's language, such as zh-CN" },
  ...SCHEDULE_FLAGS,
} as const

const requestOf = ({
  date: day,
  week,
  month,
  task,
  project,
  ...flags
}: Input<typeof REPORT_FLAGS>["flags"]): ReportRequest => {
  const given = Object.entries({ day, week, month, task }).filter(([, of]) => of !== undefined)
  if (given.length > 1) throw new Refused({ message: "Choose one of --date, --week, --month and --task." })
  if (task !== undefined && project !== undefined)
    throw new Refused({ message: "Choose --task or --project." })
  if (flags.again && flags.send === undefined) throw new Refused({ message: "--again goes with --send." })
  if (flags.force && !flags.save) throw new Refused({ message: "--force goes with --save." })
  if (flags.language !== undefined && !flags.draft)
    throw new Refused({ message: "--language goes with --draft." })
  const [period = "day", of = "today"] = given[0] ?? []
  return { period: period as ReportRequest["period"], of, project }
}

const report = command({
  name: "report",
  summary: "Write up a day, a week, a month or a task",
  flags: REPORT_FLAGS,
  run: Effect.fnUntraced(function* ({ flags }) {
    if (flags.pending || flags["catch-up"] || flags.retry) return yield* scheduleReply(flags)
    if (flags.send !== undefined) yield* destinationOf(flags.send)
    const request = yield* attempt(() => requestOf(flags))
    const format = yield* attempt(() =>
      choiceOf(
        flags.format ?? (flags.json && flags.send === undefined ? "json" : "md"),
        REPORT_FORMATS,
        "format",
      ),
    )
    const workLog = yield* freshLog
    const facts = yield* workLog.report(request, progress())
    for (const notice of leftOut(facts.problems)) printMessage(notice)
    const made = flags.draft ? yield* workLog.draft(facts, flags.language ?? "en") : facts
    const saved = flags.save ? yield* workLog.save(made, format, flags.force) : undefined
    if (flags.send !== undefined) return yield* sendReply(made, format, flags.send, flags.again === true)
    const withheld = made.draft?.withheld
    return {
      json: { ...made, saved },
      text: () => formatReport(made, format).trimEnd(),
      notices: [
        ...(withheld ? [`The privacy rules kept ${count(withheld, "line")} from the model.`] : []),
        ...(saved ? [`Saved ${withTilde(saved.file)}.`] : []),
        ...(saved?.backup ? [`Your edited one is now ${withTilde(saved.backup)}.`] : []),
      ],
    }
  }),
})

export const workLogCommands: ReadonlyArray<Command> = [log, logAdd, logResolve, logDays, standup, report]

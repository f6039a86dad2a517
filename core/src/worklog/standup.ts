import { addDays, type Day, startOfDay, weekdayName, weekdayOf } from "../calendar.ts"
import type { Week } from "../store/week/week.ts"
import { daysBetween } from "../views/time.ts"
import { todayView } from "../views/today.ts"
import { digestOf } from "./digest.ts"
import { cleaned, marked } from "./format.ts"
import type { Gathered } from "./gather.ts"
import { taskReference } from "./links.ts"
import { projectNamer } from "./project-namer.ts"
import type { ReportItem, Standup } from "./records.ts"
import type { Limits } from "./report-item.ts"
import { titleOf } from "./task-facts.ts"
import { workedDaysOf } from "./timeline.ts"

/** Long enough to reach over a holiday. */
export const STANDUP_LOOKBACK_DAYS = 28

const LIMITS: Limits = { lines: 4, points: 3 }
const CURRENT_TASKS_NAMED = 3

/** One commit on Sunday must not hide Friday, so a weekend counts only when the week before it is empty. */
const lastWorkingDay = (worked: ReadonlyArray<Day>, today: Day): Day => {
  const earlier = worked.filter((day) => day < today)
  const latest = earlier.at(-1) ?? addDays(today, -1)
  return earlier.findLast((day) => !/^S/.test(weekdayOf(day)) && daysBetween(day, latest) <= 2) ?? latest
}

const lineOf = (item: ReportItem, namesProject: boolean): string => {
  const pulls = item.references.flatMap(({ kind, url, label }) => (kind === "pull" ? (url ?? label) : []))
  const about = [namesProject && item.project, item.topic].filter(Boolean).join(", ")
  const line = [about && `${about}:`, marked(item), item.status && `(${item.status})`, ...pulls]
  return [
    `- ${cleaned(line.filter(Boolean).join(" "))}`,
    ...item.points.map((point) => `  - ${cleaned(marked(point))}`),
  ].join("\n")
}

export const standupOf = (gathered: Gathered, day: Day, week: Week | undefined): Standup => {
  const since = lastWorkingDay(
    workedDaysOf(gathered.facts)
      .map((worked) => worked.day)
      .filter((worked) => daysBetween(worked, day) <= STANDUP_LOOKBACK_DAYS),
    day,
  )
  const start = startOfDay(since)
  const recent = { ...gathered, facts: gathered.facts.filter(({ at }) => at >= start) }
  const { shipped, inProgress, decisions, other, blockers } = digestOf(recent, LIMITS, gathered)
  const isTask = ({ references }: ReportItem): boolean => references.some(({ kind }) => kind === "task")
  const done = [
    ...shipped.map((item) => (isTask(item) ? { ...item, status: "finished", points: [] } : item)),
    ...inProgress.map((item) => (isTask(item) ? { ...item, status: "in progress" } : item)),
    ...decisions.map((item) => ({ ...item, topic: "decided" })),
    ...other,
  ]

  const view = todayView([...gathered.tasks.values()], week, day)
  const nameOf = projectNamer(gathered.facts.map(({ project }) => project))
  const today = [
    ...[...view.planned, ...view.overdue, ...view.current.slice(0, CURRENT_TASKS_NAMED)].map(
      (task): ReportItem => ({
        ...titleOf(task),
        project: nameOf(task.project),
        status: task.progress.next && `next: ${task.progress.next}`,
        points: [],
        references: [taskReference(task.id)],
      }),
    ),
    ...view.week
      .filter((item) => !item.done)
      .map(({ text }) => ({ text, project: "", points: [], references: [] })),
  ]

  const namesProject =
    new Set([...done, ...today, ...blockers].flatMap(({ project }) => project || [])).size > 1
  const section = (title: string, items: ReadonlyArray<ReportItem>, whenEmpty: string): string =>
    `${title}\n${items.map((item) => lineOf(item, namesProject)).join("\n") || `- ${whenEmpty}`}`
  const ago = daysBetween(since, day)
  const text = [
    section(
      `Since ${ago === 1 ? "yesterday" : ago < 7 ? weekdayName(since) : since}`,
      done,
      "Nothing recorded",
    ),
    section("Today", today, "Nothing planned"),
    section("Blockers", blockers, "None"),
  ].join("\n\n")
  return { day, since, done, today, blockers, text, problems: gathered.problems }
}

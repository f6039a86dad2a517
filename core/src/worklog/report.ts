import {
  addDays,
  type Day,
  dayAt,
  isDay,
  mondayOf,
  parseDay,
  parseWeekFrom,
  weekdayName,
  weekOf,
} from "../calendar.ts"
import { Refused } from "../errors.ts"
import { parseRange, type Range } from "../history/range.ts"
import { slugify } from "../store/task/identity.ts"
import { capitalised, count } from "../text.ts"
import { describeDuration } from "../views/amounts.ts"
import { type Digest, digestOf } from "./digest.ts"
import { activeSecondsOf, type Fact, ofKind } from "./fact.ts"
import type { Gathered } from "./gather.ts"
import { projectNamer } from "./project-namer.ts"
import type { ProjectTime, Report, ReportRequest } from "./records.ts"
import type { Limits } from "./report-item.ts"
import { isWork, workedDaysOf } from "./timeline.ts"

export interface Period extends Range {
  readonly name: string
  readonly title: string
}

const MONTHS = "January February March April May June July August September October November December".split(
  " ",
)

const LIMITS: Readonly<Record<ReportRequest["period"], Limits>> = {
  day: { lines: 6, points: 4 },
  week: { lines: 7, points: 4 },
  month: { lines: 8, points: 4 },
  task: { lines: 8, points: 30 },
}

const monthOf = (day: Day): string => `${MONTHS[Number(day.slice(5, 7)) - 1]} ${day.slice(0, 4)}`
const dateOf = (day: Day): string => `${Number(day.slice(8))} ${monthOf(day)}`

/** Reads a day, a week or a month. The last two may be `this` or `last`. */
export const periodOf = ({ period, of }: ReportRequest, today: Day): Period => {
  if (period === "day") {
    const day = parseDay(of, today, addDays(today, -6))
    return { from: day, to: day, name: day, title: `${weekdayName(day)} ${dateOf(day)}` }
  }
  if (period === "week") {
    const week = parseWeekFrom(of, weekOf(today))
    return { ...parseRange(week, today), name: week, title: `Week of ${dateOf(mondayOf(week))}` }
  }
  const inMonth = of === "this" ? today : of === "last" ? addDays(`${today.slice(0, 7)}-01`, -1) : `${of}-01`
  if (!isDay(inMonth)) throw new Refused({ message: `"${of}" is not a month. Use 2026-03, this or last.` })
  const month = inMonth.slice(0, 7)
  return { ...parseRange(month, today), name: month, title: monthOf(inMonth) }
}

export const periodOfTask = ({ facts, tasks }: Gathered): Period => {
  const [task] = tasks.values()
  const [from, to] = [facts[0], facts.at(-1)].map((fact) => fact && dayAt(fact.at))
  return { from, to, name: `task-${slugify(task?.id ?? "")}`, title: task?.title ?? "" }
}

const listOf = (parts: ReadonlyArray<string>): string =>
  parts.length > 1 ? `${parts.slice(0, -1).join(", ")} and ${parts.at(-1)}` : (parts[0] ?? "")

const sessionsIn = (facts: ReadonlyArray<Fact>): number =>
  new Set(ofKind(facts, "session").map(({ sessionId }) => sessionId)).size

const timeOf = (facts: ReadonlyArray<Fact>): Array<ProjectTime> => {
  const projects = Map.groupBy(facts, ({ project }) => project)
  const nameOf = projectNamer(projects.keys())
  return [...projects]
    .map(([project, own]) => ({
      project: nameOf(project),
      activeSeconds: activeSecondsOf(own),
      sessions: sessionsIn(own),
      commits: ofKind(own, "commit").length,
    }))
    .filter(({ activeSeconds, commits }) => activeSeconds > 0 || commits > 0)
    .sort((left, right) => right.activeSeconds - left.activeSeconds || right.commits - left.commits)
}

const summaryOf = (
  facts: ReadonlyArray<Fact>,
  time: ReadonlyArray<ProjectTime>,
  { blockers }: Digest,
): string => {
  const did = (verb: string, amount: number, noun: string): Array<string> =>
    amount > 0 ? [`${verb} ${count(amount, noun)}`] : []
  const amountOf = (action: Fact["action"]): number =>
    facts.filter(
      (fact) => fact.action === action && (fact.kind === "task" || fact.references[0]?.kind === "pull"),
    ).length
  const deeds = listOf([
    ...did("finished", amountOf("finished"), "task"),
    ...did("merged", amountOf("merged"), "pull request"),
    ...did("opened", amountOf("opened"), "pull request"),
    ...did("ticked off", amountOf("finished") > 0 ? 0 : ofKind(facts, "tick").length, "item"),
    ...did("made", ofKind(facts, "commit").length, "commit"),
  ])
  const nameOf = projectNamer(facts.map(({ project }) => project))
  const deedful = new Set(
    facts
      .filter(({ kind, isLogged }) => kind !== "session" && !isLogged)
      .map(({ project }) => nameOf(project)),
  )
  const busiestFirst = time.map(({ project }) => project)
  const names = (
    deeds ? [...new Set([...busiestFirst, ...deedful])].filter((name) => deedful.has(name)) : busiestFirst
  ).filter(Boolean)
  const where =
    names.length > 3
      ? `${names.slice(0, 2).join(", ")} and ${names.length - 2} other projects`
      : listOf(names)
  const lead = deeds || did("had", sessionsIn(facts), "agent session")[0]
  const [seconds, days] = [activeSecondsOf(facts), workedDaysOf(facts).length]
  return [
    lead && `${capitalised(lead)}${where && ` in ${where}`}.`,
    seconds >= 60 && `${describeDuration(seconds)} of active time${days > 1 ? ` over ${days} days` : ""}.`,
    blockers.length > 0 && `${count(blockers.length, "blocker")}.`,
  ]
    .filter(Boolean)
    .join(" ")
}

export const reportOf = (
  request: ReportRequest,
  { name, title, from, to }: Period,
  gathered: Gathered,
): Report => {
  const work = gathered.facts.filter(isWork)
  const [digest, time] = [digestOf(gathered, LIMITS[request.period]), timeOf(work)]
  const project = request.project && projectNamer([])(work[0]?.project ?? request.project)
  return {
    name: project ? `${name}-${slugify(project)}` : name,
    title: project ? `${project}: ${title}` : title,
    from,
    to,
    isEmpty: work.length === 0,
    summary: work.length === 0 ? "No work is recorded." : summaryOf(work, time, digest),
    ...digest,
    activeSeconds: activeSecondsOf(work),
    time,
    problems: gathered.problems,
  }
}

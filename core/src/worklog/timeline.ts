import { type Day, dayNamer, timestampAt } from "../calendar.ts"
import { activeSecondsOf, endOf, type Fact, ofKind, PAUSE_MILLISECONDS, referencesOf } from "./fact.ts"
import type { Gathered } from "./gather.ts"
import type { LogEntry, Timeline, WorkedDay, WorkUnit } from "./records.ts"
import { byWeight, wordingOf } from "./subjects.ts"
import { titleOf } from "./task-facts.ts"

const entryOfFact = (fact: Fact): LogEntry => {
  const { kind, action, project, taskId, branch, tags, fields } = fact
  return {
    kind,
    action,
    ...wordingOf(fact),
    start: timestampAt(fact.at),
    end: timestampAt(endOf(fact)),
    precision: fact.precision ?? "exact",
    activeSeconds: fact.spans && activeSecondsOf([fact]),
    project,
    taskId,
    branch,
    references: referencesOf([fact]),
    tags,
    fields,
  }
}

/** Splits related facts at long pauses. Notes have no time, so they go with the day's last stretch. */
const stretchesOf = (facts: ReadonlyArray<Fact>): Array<Array<Fact>> => {
  const { timed = [], notes = [] } = Object.groupBy(facts, ({ precision }) =>
    precision === "day" ? "notes" : "timed",
  )
  const stretches: Array<Array<Fact>> = []
  let reach = -Infinity
  for (const fact of timed) {
    if (fact.at - reach > PAUSE_MILLISECONDS) stretches.push([])
    stretches.at(-1)?.push(fact)
    reach = Math.max(reach, endOf(fact))
  }
  return [...stretches.slice(0, -1), [...(stretches.at(-1) ?? []), ...notes]]
}

const unitOf = (facts: ReadonlyArray<Fact>, tasks: Gathered["tasks"]): WorkUnit => {
  const first = facts[0] as Fact
  const task = tasks.get(first.taskId ?? "")
  return {
    title: task ? titleOf(task) : wordingOf(ofKind(facts, "commit").sort(byWeight)[0] ?? first),
    start: timestampAt(first.at),
    end: timestampAt(facts.reduce((latest, fact) => Math.max(latest, endOf(fact)), 0)),
    activeSeconds: activeSecondsOf(facts),
    project: task?.project || first.project,
    taskId: first.taskId,
    references: referencesOf(facts),
    entries: facts.map(entryOfFact),
  }
}

const unitsOf = (facts: ReadonlyArray<Fact>, tasks: Gathered["tasks"]): Array<WorkUnit> => {
  const branches = new Map(ofKind(facts, "session").map(({ sessionId, branch }) => [sessionId, branch]))
  const keyOf = (fact: Fact): unknown =>
    fact.taskId ??
    (fact.isLogged
      ? fact
      : `${fact.project}\0${branches.has(fact.sessionId) ? branches.get(fact.sessionId) : fact.branch}`)
  return [...Map.groupBy(facts, keyOf).values()]
    .flatMap(stretchesOf)
    .sort(([left], [right]) => (left?.at ?? 0) - (right?.at ?? 0))
    .map((stretch) => unitOf(stretch, tasks))
}

const byDay = (facts: ReadonlyArray<Fact>): Array<[Day, Array<Fact>]> => {
  const dayAt = dayNamer()
  return [...Map.groupBy(facts, ({ at }) => dayAt(at))]
}

const totalsOf = ([day, facts]: readonly [Day, ReadonlyArray<Fact>]): WorkedDay => ({
  day,
  activeSeconds: activeSecondsOf(facts),
  commits: ofKind(facts, "commit").length,
  entries: facts.length,
})

/** Filing or reordering tasks is no work to report. */
export const isWork = ({ kind, action }: Fact): boolean =>
  action !== "unticked" && (kind !== "task" || action === "finished")

export const workedDaysOf = (facts: ReadonlyArray<Fact>): Array<WorkedDay> =>
  byDay(facts.filter(isWork)).map(totalsOf)

export const timelineOf = ({ facts, tasks, problems }: Gathered): Timeline => ({
  days: byDay(facts).map((day) => ({ ...totalsOf(day), units: unitsOf(day[1], tasks) })),
  problems,
})

import { needsWork, pullOf, standingOf } from "../outside/outside.ts"
import type { TaskHead } from "../store/task/task.ts"
import { clip, count, oneLine } from "../text.ts"
import { describeDuration } from "../views/amounts.ts"
import { openBlockers } from "./blockers.ts"
import { activeSecondsOf, type Fact, ofKind } from "./fact.ts"
import type { Gathered } from "./gather.ts"
import { pullReference, taskReference } from "./links.ts"
import { projectItems } from "./project-items.ts"
import { projectNamer } from "./project-namer.ts"
import type { Report, ReportItem } from "./records.ts"
import {
  type Facts,
  highlights,
  itemOf,
  type Limits,
  type Placed,
  statusFrom,
  unpushedIn,
} from "./report-item.ts"
import { wordingOf } from "./subjects.ts"
import { titleOf } from "./task-facts.ts"
import { isWork } from "./timeline.ts"

export type Digest = Pick<Report, "shipped" | "inProgress" | "decisions" | "blockers" | "other">

const NOTE_CHARACTERS = 240

const progressOfTask = ({ progress: { ticked, total, next } }: TaskHead): string | undefined =>
  statusFrom(ticked > 0 && `${ticked} of ${total} done`, next && `next: ${next}`)

const taskItem = (
  task: TaskHead & { project: string },
  facts: Facts,
  all: Gathered,
  limit: number,
): Placed => {
  const isFinished = facts.some(({ action }) => action === "finished")
  const ticks = ofKind(facts, "tick")
  const named =
    ticks.length > 0
      ? ticks.slice(-limit).map(({ text }) => ({ text: `Done: ${text}` }))
      : highlights(ofKind(facts, "commit"), limit)
  const note = ofKind(facts, "note").findLast(({ isLogged }) => !isLogged)
  const points = [
    ...named.filter(({ text }) => text !== task.title),
    ...(ticks.length > limit ? [{ text: `and ${count(ticks.length - limit, "more item")}` }] : []),
    ...(note && named.length === 0 ? [{ ...wordingOf(note), text: clip(note.text, NOTE_CHARACTERS) }] : []),
  ]
  // How a task stands now says nothing about a time that is over.
  const isNow = all.end > all.now
  const pull = isNow ? pullOf(task, all.pulls) : undefined
  const status = statusFrom(
    pull && standingOf(pull),
    isNow && !isFinished && progressOfTask(task),
    unpushedIn(facts),
  )
  const references = [taskReference(task.id), ...(pull?.url ? [pullReference(pull.url)] : [])]
  const item = itemOf(titleOf(task), [...facts, { ...(facts[0] as Fact), references }], { points, status })
  return [isFinished ? "shipped" : "inProgress", { ...item, project: task.project || item.project }]
}

const statedItem = (parts: Facts, { tasks }: Gathered): ReportItem => {
  const [fact, seconds] = [parts[0] as Fact, activeSecondsOf(parts)]
  const fields = Object.entries(fact.fields ?? {}).map(([name, value]) => `${name}: ${value}`)
  const status = statusFrom(
    tasks.get(fact.taskId ?? "")?.title,
    seconds > 0 && describeDuration(seconds),
    ...fields,
  )
  return itemOf({ ...fact, text: oneLine(fact.text) }, parts, { status })
}

const blockersOf = (all: Gathered): Array<ReportItem> => {
  const parks = new Map(
    all.facts.filter(({ action }) => action === "parked").map((fact) => [fact.taskId, fact]),
  )
  // A shared task is blocked until its owner says otherwise, however long ago that began.
  const isBlocked = ({ shared, status, parked }: TaskHead): boolean =>
    all.end > all.now && shared !== undefined && status === "backlog" && parked !== undefined
  const blocked = [...all.tasks.values()].filter(isBlocked).map((task) => {
    const { id, project, parked } = task
    return itemOf(titleOf(task), [], {
      project,
      status: `blocked: ${parked}`,
      references: [taskReference(id)],
    })
  })
  const parked = [...parks.values()].flatMap((fact) => {
    const task = all.tasks.get(fact.taskId ?? "")
    return task?.status === "backlog" && task.parked && !isBlocked(task)
      ? itemOf(fact, [fact], { status: `parked: ${task.parked}` })
      : []
  })
  const stuck = (all.end > all.now ? all.pulls : [])
    .filter((pull) => needsWork({ standing: standingOf(pull) }))
    .map((pull) => {
      const references = pull.url ? [pullReference(pull.url)] : []
      return itemOf({ text: pull.title }, [], { project: pull.project, status: standingOf(pull), references })
    })
  return [...blocked, ...parked, ...stuck]
}

/**
 * Tells work by its outcome: tasks first, then pull requests and branches, then commits, then bare sessions.
 * `blocking` may reach further back, for blockers that still stand.
 */
export const digestOf = (all: Gathered, limits: Limits, blocking: Gathered = all): Digest => {
  const isStated = ({ kind, isLogged }: Fact): boolean =>
    isLogged === true || kind === "decision" || kind === "blocker"
  const work = all.facts.filter((fact) => isWork(fact) && !isStated(fact))
  const byTask = Map.groupBy(work, ({ taskId }) => all.tasks.get(taskId ?? ""))
  const placed = [
    ...[...byTask].flatMap(([task, facts]) => (task ? [taskItem(task, facts, all, limits.points)] : [])),
    ...[...Map.groupBy(byTask.get(undefined) ?? [], ({ project }) => project).values()].flatMap((facts) =>
      projectItems(facts, all, limits),
    ),
  ]
  // An entry that ran past midnight is in two parts, which share their fields.
  const stated = [...Map.groupBy(all.facts.filter(isStated), (fact) => fact.fields ?? fact).values()]
  const statedAs = (isWanted: (fact: Fact) => boolean): Array<Facts> =>
    stated.filter(([fact]) => isWanted(fact as Fact))

  const sizes = Map.groupBy(all.facts, ({ project }) => project)
  const nameOf = projectNamer(sizes.keys())
  const sizeOf = ({ project }: ReportItem): number => (project && sizes.get(project)?.length) || 0
  const named = (items: ReadonlyArray<ReportItem>): Array<ReportItem> =>
    items.map((item) => ({ ...item, project: nameOf(item.project) }))
  const section = (wanted: Placed[0]): Array<ReportItem> =>
    named(
      placed.flatMap(([place, item]) => (place === wanted ? item : [])).sort((a, b) => sizeOf(b) - sizeOf(a)),
    )
  return {
    shipped: section("shipped"),
    inProgress: section("inProgress"),
    decisions: named(statedAs(({ kind }) => kind === "decision").map((parts) => statedItem(parts, all))),
    blockers: named([...openBlockers(blocking).map((fact) => statedItem([fact], all)), ...blockersOf(all)]),
    other: [
      ...named(
        statedAs(({ kind }) => kind !== "decision" && kind !== "blocker").map((parts) => ({
          ...statedItem(parts, all),
          topic: parts[0]?.kind === "note" ? undefined : parts[0]?.kind,
        })),
      ),
      ...section("other"),
    ],
  }
}

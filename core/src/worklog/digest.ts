import { pullOf, standingOf } from "../outside/outside.ts"
import type { TaskHead } from "../store/task/task.ts"
import { clip, count, oneLine } from "../text.ts"
import { describeDuration, projectName } from "../views/amounts.ts"
import { openBlockers } from "./blockers.ts"
import { activeSecondsOf, type Fact, ofKind, referencesOf } from "./fact.ts"
import type { Gathered } from "./gather.ts"
import { pullReference, taskReference } from "./links.ts"
import type { Report, ReportItem, Wording } from "./records.ts"
import { byWeight, isUpkeep, sentenceOf, topicOf, wordingOf } from "./subjects.ts"
import { titleOf } from "./task-facts.ts"
import { isWork } from "./timeline.ts"

export type Digest = Pick<Report, "shipped" | "inProgress" | "decisions" | "blockers" | "other">

/** How much is named before the rest is counted. */
export interface Limits {
  /** Lines for a project's commits that belong to no task. */
  readonly lines: number
  /** Points under a line. */
  readonly points: number
}

type Facts = ReadonlyArray<Fact>
type Placed = readonly [section: "shipped" | "inProgress" | "other", item: ReportItem]

/** A shorter session that left nothing behind was a question rather than a piece of work. */
const NOTABLE_SECONDS = 5 * 60
const NAMED_SESSIONS = 3
const NOTE_CHARACTERS = 240
/** The size of a commit with three new source files. Such a one is named even when the lines have run out. */
const FEATURE_SIZE = 12
const MOST_LINES = 24

const joined = (...parts: ReadonlyArray<string | false | undefined>): string | undefined =>
  parts.filter(Boolean).join("; ") || undefined

const itemOf = (wording: Wording, facts: Facts, more: Partial<ReportItem> = {}): ReportItem => ({
  ...wordingOf(wording),
  project: facts.find(({ project }) => project)?.project ?? "",
  points: [],
  references: referencesOf(facts),
  ...more,
})

/** The weightiest commits' subjects, each once and in the order that they were made. */
const highlights = (commits: Facts, limit: number): Array<Wording> =>
  [...Map.groupBy(commits.filter((commit) => !isUpkeep(commit)).sort(byWeight), ({ text }) => text).values()]
    .slice(0, limit)
    .map(([commit]) => commit as Fact)
    .sort((left, right) => left.at - right.at)
    .map(sentenceOf)

const unpushedIn = (facts: Facts): string | false => {
  const { length } = facts.filter(({ isUnpushed }) => isUnpushed)
  return length > 0 && (length === ofKind(facts, "commit").length ? "not pushed" : `${length} not pushed`)
}

export const progressOfTask = ({ progress: { ticked, total, next } }: TaskHead): string | undefined =>
  joined(ticked > 0 && `${ticked} of ${total} done`, next && `next: ${next}`)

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
  const status = joined(
    pull && standingOf(pull),
    isNow && !isFinished && progressOfTask(task),
    unpushedIn(facts),
  )
  const references = [taskReference(task.id), ...(pull?.url ? [pullReference(pull.url)] : [])]
  const item = itemOf(titleOf(task), [...facts, { ...(facts[0] as Fact), references }], { points, status })
  return [isFinished ? "shipped" : "inProgress", { ...item, project: task.project || item.project }]
}

/** A pull request or a branch, with its commits. */
const branchItem = (facts: Facts, all: Gathered, limit: number): Placed => {
  const [commits, pulls] = [ofKind(facts, "commit"), ofKind(facts, "pull")]
  const merge = pulls.find(({ action }) => action === "merged")
  const urls = referencesOf(facts).flatMap(({ kind, url }) => (kind === "pull" && url) || [])
  const known = all.pulls.find(({ url }) => url !== undefined && urls.includes(url))
  const isShipped =
    merge !== undefined ||
    (commits.length > 0 ? commits : pulls).every(({ landedAt = Infinity }) => landedAt < all.end)
  const lead =
    merge ?? (known && { text: known.title }) ?? commits.toSorted(byWeight)[0] ?? (facts[0] as Fact)
  const branch = facts.find((fact) => fact.branch)?.branch
  const standing =
    known && all.end > all.now ? standingOf(known) : pulls.length > 0 ? "opened" : branch && `on ${branch}`
  const points = highlights(
    commits.filter(({ text }) => text !== lead.text),
    limit - 1,
  )
  return [
    isShipped ? "shipped" : "inProgress",
    itemOf(sentenceOf(lead), facts, { points, status: joined(!isShipped && standing, unpushedIn(facts)) }),
  ]
}

const isFeature = ({ size = 0 }: Fact): boolean => size >= FEATURE_SIZE

/** Commits made straight on the default branch: a line each while they are few, and else a line for each topic. */
const landedItems = (commits: Facts, { lines, points }: Limits): Array<ReportItem> => {
  const notable = commits.filter((commit) => !isUpkeep(commit)).sort(byWeight)
  const keyOf = (commit: Fact): unknown => (notable.length > lines && topicOf(commit)) || commit.text
  const weightOf = (group: Facts): number => group.reduce((sum, { size = 1 }) => sum + Math.sqrt(size), 0)
  const groups = [...Map.groupBy(notable, keyOf).values()]
    .sort((left, right) => weightOf(right) - weightOf(left))
    .filter((group, index) => index < lines || group.some(isFeature))
    .slice(0, MOST_LINES)
  const items = groups.map((group) => {
    const lead = group[0] as Fact
    return itemOf(sentenceOf(lead), group, {
      topic: notable.length > lines ? topicOf(lead) : undefined,
      points: highlights(
        group.filter(({ text }) => text !== lead.text),
        Math.max(Math.ceil(points / 2), Math.min(points, group.filter(isFeature).length - 1)),
      ),
      status: joined(unpushedIn(group)),
    })
  })
  const named = new Set(groups.flat())
  const rest = commits.filter((commit) => !named.has(commit)).sort(byWeight)
  if (rest.length === 0) return items
  if (rest.length === 1 || items.length === 0) return [...items, itemOf(sentenceOf(rest[0] as Fact), rest)]
  const topics = [...new Set(rest.flatMap((commit) => topicOf(commit) ?? []))]
  const where =
    topics.length > 0
      ? ` in ${topics.slice(0, 4).join(", ")}${topics.length > 4 ? " and elsewhere" : ""}`
      : ""
  return [
    ...items,
    itemOf({ text: `Other changes${where}`, agent: rest.find(({ agent }) => agent)?.agent }, rest, {
      points: highlights(rest, points - 1),
    }),
  ]
}

/** Sessions that left no commit, of which it is not known whether they are finished. */
const sessionItems = (facts: Facts, isAllThereIs: boolean): Array<ReportItem> => {
  const fruitful = new Set(facts.filter(({ kind }) => kind !== "session").map(({ sessionId }) => sessionId))
  const least = fruitful.size > 0 ? NOTABLE_SECONDS : isAllThereIs ? 0 : 60
  return [...Map.groupBy(ofKind(facts, "session"), ({ agent, text }) => `${agent} ${text}`).values()]
    .filter((sittings) => !sittings.some(({ sessionId }) => fruitful.has(sessionId)))
    .map((sittings) => ({ sittings, seconds: activeSecondsOf(sittings) }))
    .sort((left, right) => right.seconds - left.seconds)
    .filter(({ seconds }, index) => seconds >= (index === 0 ? least : NOTABLE_SECONDS))
    .slice(0, NAMED_SESSIONS)
    .map(({ sittings, seconds }) => {
      const first = sittings[0] as Fact
      const status = `${seconds > 0 ? `${describeDuration(seconds)} ` : ""}with ${first.agent}`
      return itemOf({ ...first, text: `Worked on “${first.text}”` }, sittings, { status })
    })
}

const projectItems = (facts: Facts, all: Gathered, limits: Limits): Array<Placed> => {
  const changes = facts.filter(({ kind }) => kind === "commit" || kind === "pull")
  const pullIdOf = ({ kind, pull, references }: Fact): string | undefined =>
    (kind === "pull" ? references[0] : pull)?.id
  const pullsByBranch = new Map(
    changes.filter((fact) => fact.branch && pullIdOf(fact)).map((fact) => [fact.branch, pullIdOf(fact)]),
  )
  const groups = Map.groupBy(
    changes,
    (fact) =>
      pullIdOf(fact) ??
      pullsByBranch.get(fact.branch) ??
      (fact.landedAt === undefined ? `on ${fact.branch}` : ""),
  )
  const landed = landedItems(groups.get("") ?? [], limits)
  groups.delete("")
  return [
    ...[...groups.values()].map((group) => branchItem(group, all, limits.points)),
    ...landed.map((item): Placed => ["shipped", item]),
    ...sessionItems(facts, all.facts.length === facts.length).map((item): Placed => ["other", item]),
  ]
}

const statedItem = (parts: Facts, { tasks }: Gathered): ReportItem => {
  const [fact, seconds] = [parts[0] as Fact, activeSecondsOf(parts)]
  const fields = Object.entries(fact.fields ?? {}).map(([name, value]) => `${name}: ${value}`)
  const status = joined(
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
    .filter((pull) => ["checks failing", "changes requested"].includes(standingOf(pull)))
    .map((pull) => {
      const references = pull.url ? [pullReference(pull.url)] : []
      return itemOf({ text: pull.title }, [], { project: pull.project, status: standingOf(pull), references })
    })
  return [...blocked, ...parked, ...stuck]
}

/** Short names for projects. Two of one name are told apart by the folder above. */
export const projectNamer = (projects: Iterable<string>): ((project: string) => string) => {
  const byName = Map.groupBy(new Set(projects), projectName)
  return (project) =>
    (byName.get(projectName(project))?.length ?? 0) > 1
      ? project.split(/[/\\]/).slice(-2).join("/")
      : projectName(project)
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

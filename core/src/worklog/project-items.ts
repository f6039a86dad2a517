import { standingOf } from "../outside/outside.ts"
import { describeDuration } from "../views/amounts.ts"
import { activeSecondsOf, type Fact, ofKind, referencesOf } from "./fact.ts"
import type { Gathered } from "./gather.ts"
import type { ReportItem } from "./records.ts"
import {
  type Facts,
  highlights,
  itemOf,
  type Limits,
  type Placed,
  statusFrom,
  unpushedIn,
} from "./report-item.ts"
import { byWeight, isUpkeep, sentenceOf, topicOf } from "./subjects.ts"

/** A shorter session that left nothing behind was a question rather than a piece of work. */
const NOTABLE_SECONDS = 5 * 60
const NAMED_SESSIONS = 3
/** The size of a commit with three new source files. Such a one is named even when the lines have run out. */
const FEATURE_SIZE = 12
const MOST_LINES = 24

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
    itemOf(sentenceOf(lead), facts, {
      points,
      status: statusFrom(!isShipped && standing, unpushedIn(facts)),
    }),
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
      status: statusFrom(unpushedIn(group)),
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

/** The lines for one project's work that belongs to no task. */
export const projectItems = (facts: Facts, all: Gathered, limits: Limits): Array<Placed> => {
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

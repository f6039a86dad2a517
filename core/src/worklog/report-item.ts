import { type Fact, ofKind, referencesOf } from "./fact.ts"
import type { ReportItem, Wording } from "./records.ts"
import { byWeight, isUpkeep, sentenceOf, wordingOf } from "./subjects.ts"

/** How much is named before the rest is counted. */
export interface Limits {
  /** Lines for a project's commits that belong to no task. */
  readonly lines: number
  /** Points under a line. */
  readonly points: number
}

export type Facts = ReadonlyArray<Fact>
export type Placed = readonly [section: "shipped" | "inProgress" | "other", item: ReportItem]

export const statusFrom = (...parts: ReadonlyArray<string | false | undefined>): string | undefined =>
  parts.filter(Boolean).join("; ") || undefined

export const itemOf = (wording: Wording, facts: Facts, more: Partial<ReportItem> = {}): ReportItem => ({
  ...wordingOf(wording),
  project: facts.find(({ project }) => project)?.project ?? "",
  points: [],
  references: referencesOf(facts),
  ...more,
})

/** The weightiest commits' subjects, each once and in the order that they were made. */
export const highlights = (commits: Facts, limit: number): Array<Wording> =>
  [...Map.groupBy(commits.filter((commit) => !isUpkeep(commit)).sort(byWeight), ({ text }) => text).values()]
    .slice(0, limit)
    .map(([commit]) => commit as Fact)
    .sort((left, right) => left.at - right.at)
    .map(sentenceOf)

export const unpushedIn = (facts: Facts): string | false => {
  const { length } = facts.filter(({ isUnpushed }) => isUnpushed)
  return length > 0 && (length === ofKind(facts, "commit").length ? "not pushed" : `${length} not pushed`)
}

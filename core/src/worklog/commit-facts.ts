import { MINUTE } from "../durations.ts"
import type { KnownPull } from "../outside/outside.ts"
import type { TaskHead } from "../store/task/task.ts"
import type { Fact } from "./fact.ts"
import type { Clone } from "./git/collect.ts"
import { type Change, changesOf, familiesOf, PULL_SUFFIX } from "./git/once.ts"
import { commitReference, numberedPull, pullReference } from "./links.ts"
import type { Reference } from "./records.ts"

export interface Surroundings {
  /** The commits that sessions printed. */
  readonly printed: ReadonlyArray<Fact & { readonly repository: string }>
  readonly tasks: ReadonlyArray<TaskHead>
  readonly pulls: ReadonlyArray<KnownPull>
  readonly repositoryOf: (folder: string) => string
  readonly projectOf: (folder: string) => string
}

const MERGED_PULL = /^Merge pull request #(\d+) from [^/\s]+\/(\S+)/
const MERGED_BRANCH = /^Merge branch '([^']+)'(?: into \S+)?$/
const ABBREVIATED = 7

/** The branch that a commit is on, or that its merge names. */
const branchOf = (change: Change): string | undefined => {
  const { subject } = change.merge ?? change
  return change.branch ?? MERGED_PULL.exec(subject)?.[2] ?? MERGED_BRANCH.exec(subject)?.[1]
}

const pullIn = (subject: string, project: string, page: string | undefined): Reference | undefined => {
  const number = (PULL_SUFFIX.exec(subject) ?? MERGED_PULL.exec(subject))?.[1]
  return number === undefined ? undefined : numberedPull(number, project, page)
}

const factsOfFamily = (family: ReadonlyArray<Clone>, around: Surroundings): Array<Fact> => {
  const paths = family.map(({ path }) => path)
  // A commit that several clones hold belongs to the one with the most work.
  const homes = new Map(
    family
      .toReversed()
      .sort((left, right) => left.commits.length - right.commits.length)
      .flatMap(({ path, page, commits }) => {
        const home = { project: around.projectOf(path), page }
        return commits.map(({ sha }) => [sha, home])
      }),
  )
  const printed = around.printed.filter(({ repository }) => paths.includes(repository))
  const bySha = new Map(printed.map((fact) => [fact.references[0]?.id.slice(0, ABBREVIATED), fact]))
  const bySubject = Map.groupBy(printed, ({ text }) => text)
  const tasks = around.tasks.filter(
    ({ repo, branch }) => repo && branch && paths.includes(around.repositoryOf(repo)),
  )
  const pulls = around.pulls.filter((pull) => !pull.reviewRequested && paths.includes(pull.path ?? ""))

  /** After a rebase the printed hash is gone, but the subject and the time are not. */
  const printing = ({ copies, subject, at }: Change): Fact | undefined =>
    copies.map((sha) => bySha.get(sha.slice(0, ABBREVIATED))).find(Boolean) ??
    bySubject.get(subject)?.find((fact) => Math.abs(fact.at - at) < 10 * MINUTE)

  const changes = changesOf(family)
  const parts = new Map(changes.map((change) => [(change.squash ?? change.merge)?.sha, change]))
  const taskOf = (change: Change): string | undefined => {
    const branch = branchOf(change)
    const part = parts.get(change.sha)
    return (
      printing(change)?.taskId ?? tasks.find((task) => task.branch === branch)?.id ?? (part && taskOf(part))
    )
  }

  return changes.flatMap((change): Array<Fact> => {
    const { sha, at, subject, isUnpushed, area, size, squash, merge } = change
    const [branch, { project = "", page } = {}] = [branchOf(change), homes.get(sha)]
    const isMerge = change.parents.length > 1
    if (isMerge && !(change.isLanded && MERGED_PULL.test(subject))) return []
    const known = pulls.find((pull) => pull.branch === branch && pull.state !== "closed")
    const pull =
      pullIn((squash ?? merge ?? change).subject, project, page) ??
      (known?.url ? pullReference(known.url) : undefined)
    const text = (isMerge && change.listed?.[0]) || subject.replace(PULL_SUFFIX, "")
    const reference = commitReference(sha, isUnpushed ? undefined : page)
    const common = { at, text, project, taskId: taskOf(change) }
    if (isMerge || change.isSquash)
      return [{ ...common, kind: "pull", action: "merged", landedAt: at, references: [pull ?? reference] }]
    return [
      {
        ...common,
        kind: "commit",
        references: [reference],
        sessionId: printing(change)?.sessionId,
        landedAt:
          (squash ?? merge)?.at ??
          (change.isLanded || (known?.state === "merged" && !isUnpushed) ? at : undefined),
        pull: pull ?? (squash && commitReference(squash.sha, squash.isUnpushed ? undefined : page)),
        isUnpushed: isUnpushed && !squash,
        branch,
        area,
        size,
      },
    ]
  })
}

/** Git has the last word on a repository that it read. For any other, what a session printed is all there is. */
export const commitFacts = (clones: ReadonlyArray<Clone>, around: Surroundings): Array<Fact> => {
  const read = new Set(clones.map(({ path }) => path))
  const unread = around.printed.filter(({ repository }) => !read.has(repository))
  // An amended commit is printed again.
  const latest = new Map(unread.map((fact) => [`${fact.sessionId} ${fact.text}`, fact]))
  return [...familiesOf(clones).flatMap((family) => factsOfFamily(family, around)), ...latest.values()]
}

import { remoteIdentity } from "../links.ts"
import type { Clone } from "./collect.ts"
import type { OwnCommit } from "./own-commits.ts"

/** One piece of work, however many commits stand for it. */
export interface Change extends OwnCommit {
  /** The hashes of all its copies. */
  readonly copies: ReadonlyArray<string>
  /** The commit that took it to the default branch as part of a whole. */
  readonly squash?: OwnCommit | undefined
  /** It is such a commit, and so no work of its own. */
  readonly isSquash: boolean
  /** The merge commit that took it there. */
  readonly merge?: OwnCommit | undefined
}

/** Groups the things that share any key, directly or through others. */
const linked = <A>(
  things: ReadonlyArray<A>,
  keysOf: (thing: A) => ReadonlyArray<string>,
): Array<Array<A>> => {
  const leaders = things.map((_, index) => index)
  const leaderOf = (index: number): number => {
    let leader = index
    while (leaders[leader] !== leader) leader = leaders[leader] as number
    return leader
  }
  const owners = new Map<string, number>()
  for (const [index, thing] of things.entries())
    for (const key of keysOf(thing)) leaders[leaderOf(index)] = leaderOf(owners.getOrInsert(key, index))
  return [...Map.groupBy(things, (_, index) => leaderOf(index)).values()]
}

/** Clones of one repository: they share a remote or a commit, or one is the other's remote. */
export const familiesOf = (clones: ReadonlyArray<Clone>): Array<Array<Clone>> =>
  linked(clones, ({ path, remotes, commits }) => [
    remoteIdentity(path),
    ...remotes,
    ...commits.map(({ sha }) => sha),
  ])

export const PULL_SUFFIX = / \(#(\d+)\)$/

const byAuthority = (left: OwnCommit, right: OwnCommit): number =>
  Number(right.isLanded) - Number(left.isLanded) ||
  Number(left.isUnpushed) - Number(right.isUnpushed) ||
  right.committedAt - left.committedAt

/** A rebase or cherry-pick keeps the time and subject, and a rewording keeps the time, tree and parents. */
const copiesAmong = (commits: ReadonlyArray<OwnCommit>): Array<Array<OwnCommit>> =>
  linked(commits, ({ at, subject, tree, parents, size }) => [
    `${at} ${subject}`,
    ...(size > 0 ? [`${at} ${tree} ${parents}`] : []),
  ])

/** Each unlanded commit's squash: a later landed commit that lists it, repeats its subject or has its tree. */
const squashesOf = (commits: ReadonlyArray<OwnCommit>): Map<string, OwnCommit> => {
  const unlanded = new Map(commits.filter(({ isLanded }) => !isLanded).map((commit) => [commit.sha, commit]))
  const bySign = new Map<string, Array<OwnCommit>>()
  for (const commit of unlanded.values())
    for (const sign of [commit.sha, commit.tree, commit.subject]) bySign.getOrInsert(sign, []).push(commit)
  const squashes = new Map<string, OwnCommit>()
  // A branch that changed nothing, or took it all back, has the tree of the commit that it began at.
  const bringsWork = (tip: OwnCommit, squash: OwnCommit): boolean => {
    let [root, size] = [tip, tip.size]
    for (let below = unlanded.get(tip.parents[0] ?? ""); below; below = unlanded.get(below.parents[0] ?? ""))
      [root, size] = [below, size + below.size]
    return size > 0 && squash.size > 0 && root.parents[0] !== squash.sha
  }
  for (const squash of commits.filter(({ isLanded, parents }) => isLanded && parents.length === 1)) {
    const { tree, subject, listed = [] } = squash
    const named = (sign: string): Array<OwnCommit> =>
      bySign.get(sign)?.filter(({ at }) => at <= squash.at) ?? []
    // A subject such as "Fix tests" is on many branches, so a list must be found whole on one.
    const signs =
      listed.length > 0 ? listed : PULL_SUFFIX.test(subject) ? [subject.replace(PULL_SUFFIX, "")] : []
    const onBranch = [...Map.groupBy(signs.flatMap(named), ({ branch }) => branch).values()]
    const tips = [
      ...named(tree).filter((tip) => bringsWork(tip, squash)),
      ...onBranch.filter((found) => found.length >= signs.length).flat(),
    ]
    for (const tip of tips) {
      let commit: OwnCommit | undefined = tip
      for (; commit && !squashes.has(commit.sha); commit = unlanded.get(commit.parents[0] ?? ""))
        squashes.set(commit.sha, squash)
    }
  }
  return squashes
}

/** The merge that brought each commit into the default branch. */
const mergesOf = (commits: ReadonlyArray<OwnCommit>): Map<string, OwnCommit> => {
  const aside = new Map(commits.filter(({ isMainline }) => !isMainline).map((commit) => [commit.sha, commit]))
  const merges = new Map<string, OwnCommit>()
  for (const merge of commits
    .filter(({ isMainline }) => isMainline)
    .sort((left, right) => left.at - right.at)) {
    let commit = aside.get(merge.parents[1] ?? "")
    for (; commit && !merges.has(commit.sha); commit = aside.get(commit.parents[0] ?? ""))
      merges.set(commit.sha, merge)
  }
  return merges
}

/** The commits of one family of clones, each once. */
export const changesOf = (family: ReadonlyArray<Clone>): Array<Change> => {
  const groups = copiesAmong(family.flatMap(({ commits }) => commits)).map((copies) =>
    copies.sort(byAuthority),
  )
  const chosen = groups.map(([best]) => best as OwnCommit)
  const [squashes, merges] = [squashesOf(chosen), mergesOf(chosen)]
  const squashing = new Set(squashes.values())
  return groups.map((copies) => {
    const best = copies[0] as OwnCommit
    return {
      ...best,
      copies: copies.map(({ sha }) => sha),
      squash: squashes.get(best.sha),
      isSquash: squashing.has(best),
      merge: merges.get(best.sha),
    }
  })
}

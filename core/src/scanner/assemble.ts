import { shellQuote } from "../text.ts"
import { isLinked } from "./checkout.ts"
import type { Repository, Worktree } from "./discover.ts"
import { DETACHED, type Finding, type MergedBranch, type RepoStatus } from "./pending.ts"
import type { JobResult } from "./pool.ts"

/** A repository with the results of its jobs. */
export interface Inspected {
  readonly repository: Repository
  readonly history: JobResult
  readonly files: ReadonlyMap<string, JobResult>
}

const failureOf = (result: JobResult | undefined): Array<Finding> =>
  result?.failure === undefined ? [] : [{ kind: "unreadable", cause: result.failure }]

const toStatus = (
  { repository, history, files }: Inspected,
  worktree: Worktree,
  scannedAt: string,
): RepoStatus => {
  const own = files.get(worktree.path)
  const { findings: onHead = [], ...head } = history.history?.heads[worktree.path] ?? {
    branch: "",
    ahead: 0,
    behind: 0,
  }
  const isMain = worktree === repository.main
  const shared = isMain ? [...(history.history?.shared ?? []), ...failureOf(history)] : []
  const all = [...(own?.files?.findings ?? []), ...failureOf(own), ...onHead, ...shared]
  // A broken repository fails both of its checks, and once is enough to say so.
  const findings = all.filter(
    (finding, index) => all.findIndex((other) => isSameFailure(other, finding)) === index,
  )
  const times = findings.flatMap((finding) => ("at" in finding ? finding.at : []))
  const isKnown = times.length > 0 && !findings.some(({ kind }) => kind === "unreadable")
  return {
    repo: worktree.path,
    worktreeOf: isMain ? undefined : repository.main.path,
    ...head,
    dirty: own?.files?.dirty ?? [],
    lastActivity: (isKnown && times.sort().at(-1)) || scannedAt,
    findings,
  }
}

const isSameFailure = (left: Finding, right: Finding): boolean =>
  left === right || (left.kind === "unreadable" && right.kind === "unreadable" && left.cause === right.cause)

export const statusesOf = (inspected: Inspected, scannedAt: string): Array<RepoStatus> => {
  const { main, worktrees } = inspected.repository
  return [main, ...worktrees.filter((worktree) => isLinked(worktree) && worktree.isPresent)].map((worktree) =>
    toStatus(inspected, worktree, scannedAt),
  )
}

export const closedFolder = (path: string, cause: string, scannedAt: string): RepoStatus => ({
  repo: path,
  branch: "",
  ahead: 0,
  behind: 0,
  dirty: [],
  lastActivity: scannedAt,
  findings: [{ kind: "unreadable", cause }],
})

/** Merged branches that can go. One that is checked out qualifies only in a clean, unlocked, linked worktree. */
export const deletableOf = ({ repository, history, files }: Inspected): Array<MergedBranch> =>
  (history.history?.merged ?? []).flatMap(({ branch, into, how, worktree }) => {
    const repo = repository.main.path
    const git = (...args: Array<string>): string => ["git", "-C", repo, ...args].map(shellQuote).join(" ")
    const deleteBranch = branch === DETACHED ? [] : [git("branch", "-D", "--", branch)]
    if (worktree === undefined) return { repo, branch, into, how, commands: deleteBranch }

    const own = files.get(worktree.path)?.files
    const isClean = own?.findings.length === 0 && history.history?.heads[worktree.path]?.findings.length === 0
    if (!own || !isClean || !isLinked(worktree) || worktree.isLocked) return []
    const commands = [git("worktree", "remove", worktree.path), ...deleteBranch]
    return { repo, branch, into, how, worktree: worktree.path, ignored: own.ignored, commands }
  })

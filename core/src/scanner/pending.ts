import type { Problem } from "../errors.ts"

export interface DirtyPath {
  /** Git's two-letter status, such as ` M` or `??`. */
  readonly code: string
  readonly path: string
}

export interface CommitLine {
  readonly sha: string
  readonly subject: string
  /** UTC, as are all times in a scan. */
  readonly at: string
}

export type Operation = "merge" | "rebase" | "cherry-pick" | "revert" | "bisect" | "am"

export interface Commits {
  readonly branch: string
  readonly count: number
  /** The time and subject of the newest. */
  readonly at: string
  readonly subject: string
  /** The newest few. */
  readonly commits: ReadonlyArray<CommitLine>
}

export type Finding =
  | { readonly kind: "dirty"; readonly count: number; readonly at: string; readonly state: string }
  | (Commits & {
      readonly kind: "unpushed"
      readonly upstream: "tracked" | "gone" | "none"
      /** Set when the commits are in a submodule, or in a worktree whose folder is missing. */
      readonly within?: string | undefined
    })
  | (Commits & { readonly kind: "unmerged"; readonly base: string })
  | {
      readonly kind: "stash"
      readonly count: number
      readonly at: string
      readonly subject: string
      readonly within?: string | undefined
    }
  | { readonly kind: "operation"; readonly operation: Operation; readonly at: string }
  | { readonly kind: "no-remote" }
  | { readonly kind: "unreadable"; readonly cause: string }

export const DETACHED = "(detached)"

export interface RepoStatus {
  readonly repo: string
  /** The main checkout, when this is a linked worktree. */
  readonly worktreeOf?: string | undefined
  readonly branch: string
  readonly upstream?: string | undefined
  readonly ahead: number
  readonly behind: number
  readonly dirty: ReadonlyArray<DirtyPath>
  readonly lastActivity: string
  readonly findings: ReadonlyArray<Finding>
}

/** A branch, or a detached worktree, that holds nothing the default branch lacks. */
export interface MergedBranch {
  readonly repo: string
  readonly branch: string
  readonly into: string
  readonly how: MergeKind
  readonly worktree?: string | undefined
  /** Ignored paths in the worktree, which removing it would delete. */
  readonly ignored?: ReadonlyArray<string> | undefined
  readonly commands: ReadonlyArray<string>
}

export type MergeKind = "merge" | "rebase" | "squash"

export interface Scan {
  readonly scannedAt: string
  /** How many checkouts were looked at. */
  readonly checked: number
  /** `scan.staleDays` as it then was. */
  readonly staleDays: number
  /** The checkouts that have findings, by path. */
  readonly repos: ReadonlyArray<RepoStatus>
  readonly problems: ReadonlyArray<Problem>
}

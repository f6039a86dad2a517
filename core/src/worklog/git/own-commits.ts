import type { Repository } from "../../scanner/discover.ts"
import type { Slot } from "../../scanner/memo.ts"

export interface OwnCommit {
  readonly sha: string
  readonly tree: string
  readonly parents: ReadonlyArray<string>
  /** When it was written, which a rebase keeps, and when it was last committed. */
  readonly at: number
  readonly committedAt: number
  readonly subject: string
  /** The hashes and subjects that its message lists, as a squash's does. For a merge, its title. */
  readonly listed?: ReadonlyArray<string> | undefined
  /** A branch that holds it, unless the default branch does. */
  readonly branch?: string | undefined
  readonly isLanded: boolean
  /** It is on the default branch's own line, rather than brought in by one of the user's merges. */
  readonly isMainline: boolean
  readonly isUnpushed: boolean
  readonly area?: string | undefined
  readonly size: number
}

export interface OwnCommits {
  /** Newest first. */
  readonly commits: ReadonlyArray<OwnCommit>
  /** What its remotes point to, which its clones share. */
  readonly remotes: ReadonlyArray<string>
  readonly page?: string | undefined
}

export interface CommitsRequest {
  readonly repository: Repository
  /** Epoch milliseconds. */
  readonly since: number
  readonly slot: Slot
}

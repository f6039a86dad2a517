import type { CommitLine } from "../pending.ts"

export interface Branch {
  readonly name: string
  readonly tip: string
  /** The full name of the ref that it tracks, which may no longer exist. */
  readonly upstream: string | undefined
}

export interface Stashes {
  readonly count: number
  readonly newest: CommitLine
}

/** Read access to a repository's refs and commits, by libgit2 or by git. */
export interface History {
  readonly remotes: ReadonlyArray<string>
  readonly branches: ReadonlyArray<Branch>
  /** The commit that a remote-tracking ref, given in full, points to. */
  remoteTip(ref: string): string | undefined
  /** The full name of the branch that a remote's HEAD names. */
  remoteHead(remote: string): string | undefined
  /** The commits, newest first, that `tip` reaches and that neither `hidden` nor any ref under `hiddenRefs` does. */
  commitsOf(
    tip: string,
    hidden: ReadonlyArray<string>,
    hiddenRefs?: ReadonlyArray<"heads" | "remotes">,
  ): Array<string>
  describe(shas: ReadonlyArray<string>): Array<CommitLine>
  stashes(): Stashes | undefined
}

/** Milliseconds left for the job in hand. */
export type TimeLeft = () => number

export const shortRef = (ref: string): string => ref.replace(/^refs\/(?:heads|remotes)\//, "")

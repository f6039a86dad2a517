import { branchOfHead, type Checkout, enclosingCheckout, readGitFile, readHead } from "../scanner/checkout.ts"
import { runGit } from "../scanner/git/run.ts"
import { ifPossible } from "../thrown.ts"

// These run inside a hook, so they read git's files, and start git only once those show a difference.

const GIT_MILLISECONDS = 400
const MAX_COMMITS_COUNTED = 100

export interface Position {
  readonly branch?: string | undefined
  readonly head?: string | undefined
}

export interface Drift {
  readonly branch: string | undefined
  /** Subjects of the commits since, newest first. `undefined` when git could not say. */
  readonly newCommits: ReadonlyArray<string> | undefined
  readonly hasMoved: boolean
  readonly unpushed: number
}

const askGit = (checkout: Checkout, ...args: Array<string>): string | undefined =>
  ifPossible(() => runGit(checkout, args, { timeoutMilliseconds: GIT_MILLISECONDS }).trim())

const readRef = ({ commonDir }: Checkout, ref: string): string | undefined =>
  readGitFile(commonDir, ref) ??
  new RegExp(`^(\\w+) ${RegExp.escape(ref)}$`, "m").exec(readGitFile(commonDir, "packed-refs") ?? "")?.[1]

const positionIn = (checkout: Checkout): Position => {
  const head = readHead(checkout)
  const branch = branchOfHead(head)
  if (branch === undefined) return { head }
  return {
    branch,
    head: readRef(checkout, `refs/heads/${branch}`) ?? askGit(checkout, "rev-parse", "--verify", "HEAD"),
  }
}

export const positionOf = (folder: string): Position => {
  const checkout = enclosingCheckout(folder)
  return checkout ? positionIn(checkout) : {}
}

const isCommitId = (text: string | undefined): text is string => /^[0-9a-f]{7,64}$/.test(text ?? "")

export const hasCommit = (folder: string, sha: string): boolean => {
  const checkout = enclosingCheckout(folder)
  return (
    checkout !== undefined &&
    isCommitId(sha) &&
    askGit(checkout, "cat-file", "-e", `${sha}^{commit}`) !== undefined
  )
}

/** How a folder's checkout differs from an earlier position. */
export const driftFrom = (earlier: Position, folder: string): Drift | undefined => {
  const checkout = enclosingCheckout(folder)
  if (checkout === undefined) return undefined
  const { branch, head } = positionIn(checkout)
  const hasMoved = isCommitId(earlier.head) && head !== undefined && head !== earlier.head
  const log = hasMoved
    ? askGit(checkout, "log", `-${MAX_COMMITS_COUNTED}`, "--format=%h %s", `${earlier.head}..HEAD`, "--")
    : ""
  const hasRemote = /^\s*\[remote\b/im.test(readGitFile(checkout.commonDir, "config") ?? "")
  const isPushed =
    !hasRemote || head === undefined || head === readRef(checkout, `refs/remotes/origin/${branch}`)
  const unpushed = isPushed
    ? "0"
    : askGit(checkout, "rev-list", "--count", "HEAD", "--not", "--remotes", "--")
  return { branch, hasMoved, newCommits: log?.split("\n").filter(Boolean), unpushed: Number(unpushed ?? 0) }
}

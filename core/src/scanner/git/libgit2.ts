import { type Branch as GitBranch, Repository } from "@napi-rs/simple-git"
import { type Checkout, readGitFile } from "../checkout.ts"
import type { CommitLine } from "../pending.ts"
import type { Branch, History } from "./history.ts"

// The package declares these as const enums, which do not exist at run time.
const NO_SEARCH = 1
const LOCAL = 0
const REMOTE = 1

export const withRepository = <A>(gitDir: string, read: (repository: Repository) => A): A => {
  const repository = Repository.openExt(gitDir, NO_SEARCH, [])
  try {
    return read(repository)
  } finally {
    repository.dispose()
  }
}

const tipOf = (branch: GitBranch): string => branch.get().resolve().target() ?? ""

const upstreamOf = (repository: Repository, branch: GitBranch, name: string): string | undefined => {
  const upstream = branch.upstream()?.referenceName()
  if (upstream) return upstream
  const setting = (key: string): string | undefined =>
    repository
      .config()
      .entries(`^branch\\..*\\.${key}$`)
      .findLast((entry) => entry.name === `branch.${name}.${key}`)?.value
  const merge = setting("merge")
  const remote = merge && setting("remote")
  if (!remote) return undefined
  return remote === "." ? merge : `refs/remotes/${remote}/${merge.replace("refs/heads/", "")}`
}

export const libgit2History = (repository: Repository, { commonDir }: Checkout): History => {
  const remoteBranch = (ref: string): GitBranch | null =>
    repository.findBranch(ref.replace("refs/remotes/", ""), REMOTE)

  const describe = (sha: string): CommitLine => {
    const commit = repository.findCommit(sha)
    if (commit === null) throw new Error(`commit ${sha} is missing`)
    return { sha, subject: commit.summaryBytes()?.toString() ?? "", at: commit.time().toISOString() }
  }

  return {
    remotes: repository.remotes(),
    branches: repository.branches(LOCAL).map((branch): Branch => {
      const name = branch.name()
      if (name === null) throw new Error("a branch name is not UTF-8")
      return { name, tip: tipOf(branch), upstream: upstreamOf(repository, branch, name) }
    }),
    remoteTip: (ref) => remoteBranch(ref)?.get().target() ?? undefined,
    // Libgit2 resolves a symbolic ref as it looks one up. Such a ref is never packed, so its file is there.
    remoteHead: (remote) =>
      /^ref: (.+)/.exec(readGitFile(commonDir, "refs", "remotes", remote, "HEAD") ?? "")?.[1],
    commitsOf: (tip, hidden, hiddenRefs = []) => {
      const globs = hiddenRefs.map((refs) => `refs/${refs}/*`)
      const walk = repository.revWalk().push(tip)
      for (const sha of hidden) walk.hide(sha)
      for (const glob of globs) walk.hideGlob(glob)
      const commits = [...walk]
      if (commits.length > 0) return commits
      // A walk that meets a missing object just ends, so "none" needs the proof that the tip is reached.
      const proof = repository.revWalk()
      for (const sha of hidden) proof.push(sha)
      for (const glob of globs) proof.pushGlob(glob)
      for (const sha of proof) if (sha === tip) return commits
      throw new Error(`the history of ${tip} cannot be read`)
    },
    describe: (shas) => shas.map(describe),
    stashes: () => {
      const log = readGitFile(commonDir, "logs", "refs", "stash")?.split("\n").filter(Boolean) ?? []
      const sha = log.at(-1)?.split(" ")[1] ?? readGitFile(commonDir, "refs", "stash")
      return sha ? { count: Math.max(1, log.length), newest: describe(sha) } : undefined
    },
  }
}

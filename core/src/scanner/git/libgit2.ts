import { join } from "node:path"
import { type Branch as GitBranch, Repository } from "@napi-rs/simple-git"
import { absolutePath, userHome } from "../../config/locations.ts"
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

export interface GitSettings {
  /** From every config file that applies. The last value of a key wins. */
  readonly values: ReadonlyMap<string, string | undefined>
  /** The files that those include, or would under some condition. */
  readonly includes: ReadonlyArray<string>
}

export const isIncludeKey = (key: string): boolean => /^include(?:if\..+)?\.path$/i.test(key)

/** The remote whose address this setting holds. */
export const remoteOfKey = (key: string): string | undefined => /^remote\.(.+)\.url$/.exec(key)?.[1]

export const settingsOf = (repository: Repository): GitSettings => {
  const entries = repository.config().entries()
  return {
    values: new Map(entries.map(({ name, value }) => [name, value])),
    includes: entries.flatMap(({ name, value }) => (isIncludeKey(name) ? (value ?? []) : [])),
  }
}

export const personalFolder = (): string =>
  join(process.env.XDG_CONFIG_HOME || join(userHome(), ".config"), "git")

/** The user's own ignore or attributes file, which applies to every repository. */
export const personalFile = (
  { values }: GitSettings,
  kind: "ignore" | "attributes",
  checkout: Checkout,
): string =>
  absolutePath(
    values.get(kind === "ignore" ? "core.excludesfile" : "core.attributesfile") ??
      join(personalFolder(), kind),
    checkout.path,
  )

export const libgit2History = (
  repository: Repository,
  { values: settings }: GitSettings,
  { commonDir }: Checkout,
): History => {
  // Libgit2 goes back to the disk for every question, so each ref is read once.
  const remoteTips = new Map<string, string | undefined>()

  const remoteTip = (ref: string): string | undefined =>
    remoteTips.getOrInsertComputed(
      ref,
      () => repository.findBranch(ref.replace("refs/remotes/", ""), REMOTE)?.get().target() ?? undefined,
    )

  const upstreamOf = (branch: GitBranch, name: string): string | undefined => {
    const [remote, merge] = [settings.get(`branch.${name}.remote`), settings.get(`branch.${name}.merge`)]
    if (!remote || !merge) return undefined
    if (remote === ".") return merge
    const usual = `refs/remotes/${remote}/${merge.replace("refs/heads/", "")}`
    return remoteTip(usual) ? usual : (branch.upstream()?.referenceName() ?? usual)
  }

  const describe = (sha: string): CommitLine => {
    const commit = repository.findCommit(sha)
    if (commit === null) throw new Error(`commit ${sha} is missing`)
    return { sha, subject: commit.summaryBytes()?.toString() ?? "", at: commit.time().toISOString() }
  }

  return {
    remotes: [...settings.keys()].flatMap((key) => remoteOfKey(key) ?? []),
    branches: repository.branches(LOCAL).map((branch): Branch => {
      const [name, tip] = [branch.name(), branch.get().target()]
      if (name === null || tip === null) throw new Error("a branch is symbolic, or its name is not UTF-8")
      return { name, tip, upstream: upstreamOf(branch, name) }
    }),
    remoteTip,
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

import { readdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { isInside } from "../config/locations.ts"
import { statIfPresent } from "../files.ts"
import { type Checkout, checkoutAt, isGitFolder, readGitFile } from "./checkout.ts"
import type { TimeLeft } from "./git/history.ts"
import { findGit, runGit } from "./git/run.ts"

const GITLINK_MODE = Buffer.from([0, 0, 0xe0, 0])

/** Cheap, and never wrongly false: an index with a gitlink holds its mode, unless it is split in two files. */
export const mayHaveGitlinks = ({ gitDir }: Checkout): boolean => {
  const file = join(gitDir, "index")
  if (!statIfPresent(file)?.isFile()) return false
  const index = readFileSync(file)
  return index.includes(GITLINK_MODE) || index.includes("link\0")
}

export interface IndexEntry {
  /** As `git ls-files -v` has it: `S` for skip-worktree, and lower case for assume-unchanged. */
  readonly tag: string
  readonly mode: string
  readonly blob: string
  readonly path: string
}

export const indexEntries = (
  checkout: Checkout,
  timeLeft: TimeLeft,
  ...flags: Array<string>
): Array<IndexEntry> =>
  Array.from(
    runGit(checkout, ["ls-files", "-z", "-v", "--stage", ...flags], {
      needsFiles: true,
      timeoutMilliseconds: timeLeft(),
    }).matchAll(/(.) (\d+) (\w+) \d\t([^\0]*)\0/g),
    ([, tag = "", mode = "", blob = "", path = ""]) => ({ tag, mode, blob, path }),
  )

export const gitlinksOf = (checkout: Checkout, timeLeft: TimeLeft): Array<string> => {
  if (!mayHaveGitlinks(checkout)) return []
  if (findGit() !== null)
    return indexEntries(checkout, timeLeft, "--sparse").flatMap(({ mode, path }) =>
      mode === "160000" ? path : [],
    )
  const declared = (readGitFile(checkout.path, ".gitmodules") ?? "").matchAll(
    /^\s*path\s*=\s*"?(.+?)"?\s*$/gm,
  )
  return Array.from(declared, ([, path = ""]) => path)
}

/** A submodule's name may hold slashes, so its git folder can lie at any depth. */
const gitFoldersUnder = (folder: string): Array<string> =>
  statIfPresent(folder)?.isDirectory()
    ? readdirSync(folder, { withFileTypes: true })
        .filter((entry) => entry.isDirectory())
        .map(({ name }) => join(folder, name))
        .flatMap((path) => (isGitFolder(path) ? path : gitFoldersUnder(path)))
    : []

/**
 * The repositories inside a checkout, at any depth: those that its index links to, and those that git only
 * keeps, after a deinit or for another branch. The path of one that is only kept is its git folder.
 */
export const submodulesOf = (checkout: Checkout, isPresent: boolean, timeLeft: TimeLeft): Array<Checkout> => {
  const linked = (isPresent ? gitlinksOf(checkout, timeLeft) : []).flatMap((name) => {
    const path = join(checkout.path, name)
    const submodule = path !== checkout.path && isInside(path, checkout.path) ? checkoutAt(path) : undefined
    return submodule && submodule.gitDir !== checkout.gitDir ? submodule : []
  })
  const kept = gitFoldersUnder(join(checkout.gitDir, "modules"))
    .filter((path) => !linked.some(({ gitDir }) => gitDir === path))
    .map((path) => ({ path, gitDir: path, commonDir: path }))
  return [...linked, ...kept].flatMap((submodule) => [
    submodule,
    ...submodulesOf(submodule, submodule.path !== submodule.gitDir, timeLeft),
  ])
}

import { lstatSync, readdirSync, statSync } from "node:fs"
import { dirname, join, resolve } from "node:path"
import { absolutePath, canonicalPath, DEFAULT_ROOT } from "../config/locations.ts"
import type { Settings } from "../config/settings.ts"
import { listFolder, statIfPresent } from "../files.ts"
import { errorCode, messageOf } from "../thrown.ts"
import {
  type Checkout,
  checkoutAt,
  enclosingCheckout,
  isGitFolder,
  isLinked,
  mainPathOf,
  readGitFile,
} from "./checkout.ts"

export interface Worktree extends Checkout {
  /** False for a bare repository, and for a worktree whose folder is gone. */
  readonly isPresent: boolean
  readonly isLocked: boolean
}

export interface Repository {
  readonly main: Worktree
  /** The main checkout first, unless the repository is bare. */
  readonly worktrees: ReadonlyArray<Worktree>
}

export interface Discovery {
  readonly repositories: ReadonlyArray<Repository>
  /** Folders that could hide a repository and could not be searched, with the cause. */
  readonly closed: ReadonlyMap<string, string>
}

/** Errors that only mean "no folder here": a link to a file, a dangling or looping link. */
const NOT_A_FOLDER: ReadonlySet<string | undefined> = new Set(["ENOENT", "ENOTDIR", "ELOOP"])

export const linkedWorktrees = (commonDir: string): Array<Worktree> => {
  const folder = join(commonDir, "worktrees")
  return (statIfPresent(folder)?.isDirectory() ? listFolder(folder) : []).flatMap((name) => {
    const gitDir = join(folder, name)
    const dotGit = readGitFile(gitDir, "gitdir")
    if (dotGit === undefined) return []
    const path = canonicalPath(dirname(resolve(gitDir, dotGit)))
    const isPresent = readGitFile(path, ".git") !== undefined
    return { path, gitDir, commonDir, isPresent, isLocked: readGitFile(gitDir, "locked") !== undefined }
  })
}

/** `found` are the checkouts that the walk saw. It knows better than git where a moved worktree is. */
const toRepository = (found: readonly [Checkout, ...Array<Checkout>]): Repository => {
  const { commonDir } = found[0]
  if (statIfPresent(commonDir) === undefined) throw new Error(`its git folder, ${commonDir}, is gone`)
  const path = found.find((checkout) => !isLinked(checkout))?.path ?? mainPathOf(found[0])
  const main: Worktree = {
    path,
    gitDir: commonDir,
    commonDir,
    isPresent: path !== commonDir,
    isLocked: false,
  }
  const seen = found.filter(isLinked)
  const linked = new Map<string, Worktree>()
  for (const checkout of seen) linked.set(checkout.path, { ...checkout, isPresent: true, isLocked: false })
  for (const worktree of linkedWorktrees(commonDir)) {
    if (worktree.isPresent || !seen.some(({ gitDir }) => gitDir === worktree.gitDir))
      linked.set(worktree.path, worktree)
  }
  return { main, worktrees: [...(main.isPresent ? [main] : []), ...linked.values()] }
}

/** A default root that was never made is no mistake of the user's. A link to nowhere may be a missing disk. */
const isUnusedDefault = (root: string): boolean =>
  root === DEFAULT_ROOT && !lstatSync(absolutePath(root), { throwIfNoEntry: false })

export const isMissingRoot = (root: string): boolean => {
  try {
    return !statSync(absolutePath(root)).isDirectory()
  } catch (error) {
    return NOT_A_FOLDER.has(errorCode(error))
  }
}

export const discover = (
  roots: ReadonlyArray<string>,
  folders: ReadonlyArray<string>,
  { maxDepth, ignore }: Settings["scan"],
): Discovery => {
  const found = new Map<string, Checkout>()
  const gitFolders: Array<string> = []
  const closed = new Map<string, string>()
  for (const root of roots.filter((root) => isMissingRoot(root) && !isUnusedDefault(root)))
    closed.set(absolutePath(root), "this root is missing or is not a folder; see `ledge config get roots`")
  const noteFailure = (path: string, error: unknown): void => {
    if (!NOT_A_FOLDER.has(errorCode(error))) closed.set(path, messageOf(error))
  }

  const childrenOf = (path: string, depth: number): Array<string> => {
    try {
      const checkout = checkoutAt(path)
      if (checkout) found.set(path, checkout)
      else if (isGitFolder(path)) {
        gitFolders.push(path)
        return []
      }
      // A root that is itself a repository, as a home folder can be, still holds others.
      if (depth >= maxDepth || (checkout && depth > 0)) return []
      return readdirSync(path, { withFileTypes: true }).flatMap((entry) => {
        if (entry.name === ".git" || ignore.includes(entry.name)) return []
        const child = join(path, entry.name)
        return entry.isDirectory() ? child : entry.isSymbolicLink() ? canonicalPath(child) : []
      })
    } catch (error) {
      noteFailure(path, error)
      return []
    }
  }

  // Breadth first, so that a folder reached twice is searched from its shallowest place.
  const visited = new Set<string>()
  let level = roots.map((root) => canonicalPath(absolutePath(root)))
  for (let depth = 0; level.length > 0; depth++) {
    level = level.flatMap((path) => (visited.has(path) ? [] : visited.add(path) && childrenOf(path, depth)))
  }
  for (const folder of new Set(folders)) {
    const checkout = enclosingCheckout(folder)
    if (checkout) found.set(checkout.path, checkout)
  }

  const groups = Map.groupBy(found.values(), ({ commonDir }) => commonDir)
  for (const path of gitFolders) groups.getOrInsert(path, [{ path, gitDir: path, commonDir: path }])

  const repositories = [...groups].flatMap(([commonDir, group]) => {
    try {
      return toRepository(group as [Checkout, ...Array<Checkout>])
    } catch (error) {
      closed.set(group[0]?.path ?? commonDir, messageOf(error))
      return []
    }
  })
  return { repositories, closed }
}

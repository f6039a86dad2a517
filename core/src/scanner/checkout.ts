import { existsSync, readFileSync, statSync } from "node:fs"
import { basename, dirname, join, resolve } from "node:path"
import { canonicalPath } from "../config/locations.ts"
import { runGit } from "./git/run.ts"

/** A working folder and where git keeps its data. All paths are free of symlinks. */
export interface Checkout {
  readonly path: string
  readonly gitDir: string
  /** Shared by a repository's worktrees, so it identifies the repository. */
  readonly commonDir: string
}

/** One of git's small files, or `undefined`. A named pipe in its place would block for ever, so it is not opened. */
export const readGitFile = (...parts: ReadonlyArray<string>): string | undefined => {
  const file = join(...parts)
  try {
    return statSync(file, { throwIfNoEntry: false })?.isFile()
      ? readFileSync(file, "utf8").trimEnd()
      : undefined
  } catch {
    return undefined
  }
}

export const isLinked = ({ gitDir, commonDir }: Checkout): boolean => gitDir !== commonDir

/** Whether this is a bare repository, or some checkout's git folder. */
export const isGitFolder = (path: string): boolean =>
  ["HEAD", "objects", "refs"].every((name) => existsSync(join(path, name)))

/** The checkout whose top folder this is. It throws when the folder cannot be searched. */
export const checkoutAt = (path: string): Checkout | undefined => {
  const dotGit = join(path, ".git")
  const stats = statSync(dotGit, { throwIfNoEntry: false })
  if (stats === undefined) return undefined
  const pointer = stats.isDirectory() ? undefined : /^gitdir: (.+)$/m.exec(readGitFile(dotGit) ?? "")?.[1]
  const gitDir = canonicalPath(pointer ? resolve(path, pointer) : dotGit)
  const common = pointer && readGitFile(gitDir, "commondir")
  return { path, gitDir, commonDir: common ? canonicalPath(resolve(gitDir, common)) : gitDir }
}

export const enclosingCheckout = (folder: string): Checkout | undefined => {
  for (let path = canonicalPath(folder); ; path = dirname(path)) {
    try {
      const checkout = checkoutAt(path)
      if (checkout) return checkout
    } catch {
      // A folder that is closed to us may still lie inside a checkout.
    }
    if (path === dirname(path)) return undefined
  }
}

/** The folder that stands for the whole repository: its main checkout, or a bare repository itself. */
export const mainPathOf = (checkout: Checkout): string => {
  if (!isLinked(checkout)) return checkout.path
  const parent = dirname(checkout.commonDir)
  const isOwnedByParent =
    basename(checkout.commonDir) === ".git" || checkoutAt(parent)?.gitDir === checkout.commonDir
  return isOwnedByParent ? parent : checkout.commonDir
}

/** What HEAD holds: `ref: refs/heads/x`, or a commit id. */
export const readHead = ({ path, gitDir }: Pick<Checkout, "path" | "gitDir">): string | undefined => {
  const head = readGitFile(gitDir, "HEAD")
  // A reftable repository keeps this placeholder, and the real value where only git can read it.
  if (head !== "ref: refs/heads/.invalid") return head
  const ask = (...args: Array<string>): string =>
    runGit({ gitDir, path }, args, { allowedCodes: [1], timeoutMilliseconds: 1000 }).trim()
  const ref = ask("symbolic-ref", "-q", "HEAD")
  return ref ? `ref: ${ref}` : ask("rev-parse", "HEAD")
}

export const branchOfHead = (head: string | undefined): string | undefined =>
  /^ref: refs\/heads\/(.+)$/.exec(head ?? "")?.[1]

/** The top of the checkout that this command was run in. */
export const workingCheckout = (): string | undefined => enclosingCheckout(process.cwd())?.path

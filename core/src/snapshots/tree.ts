import { accessSync, constants, lstatSync, rmSync, type Stats } from "node:fs"
import { dirname, join, relative } from "node:path"
import type { Paths } from "../config/paths.ts"
import {
  ensureFolder,
  hashText,
  readCache,
  readJson,
  replaceFile,
  statIfPresent,
  writeCache,
} from "../files.ts"
import { checkoutAt, isGitFolder } from "../scanner/checkout.ts"
import { errorCode } from "../thrown.ts"
import { callGit, GitFailure } from "./git.ts"
import type { Place } from "./marks.ts"
import { isUnder, nameList, nameOf, namesIn, onDisk, parentsOf } from "./names.ts"
import type { Omission } from "./records.ts"
import { closedFolders, MEGABYTE, type Rules } from "./rules.ts"
import { indexOf, inVault, type Notes, vaultOf } from "./vault.ts"

export interface Tree extends Notes {
  readonly id: string
}

interface Sorted {
  readonly changed: ReadonlyMap<string, Stats>
  readonly gone: ReadonlyArray<string>
  /** The entries that are left out, or have no file. */
  readonly unheld: ReadonlyArray<string>
  readonly leftOut: ReadonlyArray<Omission>
}

interface Memo extends Pick<Sorted, "unheld"> {
  readonly key: string
}

const SECRET_FILE =
  /(?:^|\/)(?:\.env(?:[.-](?![^/]*(?:example|sample|template|dist)$)[^/]*)?|\.envrc|\.dev\.vars|\.(?:npm|pypi|net)rc|\.pgpass|\.git-credentials|id_(?:rsa|dsa|ecdsa|ed25519)|credentials|(?:credentials|secrets?)\.(?:json|ya?ml|toml)|[^/]+\.(?:env|pem|key|p12|pfx|jks|keystore|tfvars|tfstate))$/i
const UNREADABLE_FOLDER = /^warning: could not open directory '(.+)\/': /gm
const NESTED = "another repository"
const UNREADABLE = "unreadable"

/** What a new file gets under this umask, and what a restore gives a file with no mode noted. */
export const usualMode = (isExecutable: boolean): number => (isExecutable ? 0o777 : 0o666) & ~process.umask()

export const lookAt = (folder: string, name: string): Stats | undefined =>
  lstatSync(onDisk(folder, name), { throwIfNoEntry: false })

const hasRepository = (folder: string): boolean => {
  const checkout = checkoutAt(folder)
  return checkout !== undefined && isGitFolder(checkout.commonDir)
}

/** A file to hold, the reason for leaving it out, or `undefined` when there is no such file. */
const inspect = (folder: string, name: string, { maxFileBytes }: Rules): Stats | string | undefined => {
  try {
    // Beyond a symlink lies some other file.
    if (!parentsOf(name).every((parent) => lookAt(folder, parent)?.isDirectory())) return undefined
    const stats = lookAt(folder, name)
    if (stats === undefined || stats.isSymbolicLink()) return stats
    if (stats.isDirectory()) return lookAt(folder, `${name}/.git`) && NESTED
    if (!stats.isFile()) return "not a regular file"
    if (stats.size > maxFileBytes) return `over ${maxFileBytes / MEGABYTE} MB`
    accessSync(onDisk(folder, name), constants.R_OK)
    return stats
  } catch (error) {
    return errorCode(error) === "ENOENT" ? undefined : UNREADABLE
  }
}

/** Goes through entries of `git ls-files -t`. `held` is what the index has of them, and `stale` what of that was touched. */
const sortOut = (
  folder: string,
  rules: Rules,
  closed: ReadonlyArray<Omission>,
  { entries, held, stale }: Readonly<Record<"entries" | "held" | "stale", ReadonlyArray<string>>>,
): Sorted => {
  const leftOut = new Map(closed.map(({ path, reason }) => [path, reason]))
  const [isStale, gone] = [new Set(stale), new Set(held)]
  const changed = new Map<string, Stats>()
  const holds = (entry: string): boolean => {
    const name = entry.slice(2)
    if (name.endsWith("/")) leftOut.set(name.slice(0, -1), NESTED)
    else if (entry[0] === "?" && SECRET_FILE.test(name)) leftOut.set(name, "may hold secrets")
    else if (!isStale.has(name) && gone.delete(name)) return true
    else {
      const found = inspect(folder, name, rules)
      if (typeof found === "string") leftOut.set(name, found)
      if (typeof found !== "object") return false
      gone.delete(name)
      changed.set(name, found)
      return true
    }
    return false
  }
  const open = entries.filter((entry) => !closed.some(({ path }) => isUnder(entry.slice(2), path)))
  const unheld = open.filter((entry) => !holds(entry))
  return {
    changed,
    gone: [...gone],
    unheld,
    leftOut: [...leftOut].map(([path, reason]) => ({ path, reason })),
  }
}

const noteModes = (file: string, { changed, gone }: Sorted): Notes["modes"] => {
  const before = (readJson(file) as Notes["modes"] | undefined) ?? {}
  const modes = new Map(Object.entries(before))
  for (const name of gone) modes.delete(name)
  for (const [name, stats] of changed) {
    const mode = stats.mode & 0o777
    if (stats.isFile() && mode !== usualMode((mode & 0o100) !== 0)) modes.set(name, mode)
    else modes.delete(name)
  }
  const after = Object.fromEntries(modes)
  if (!Bun.deepEquals(before, after)) replaceFile(file, JSON.stringify(after))
  return after
}

/**
 * Stores the working tree in the vault, whose lock the caller holds. The user's repository is asked only which
 * files count, since it alone knows what is tracked and what is ignored.
 */
export const storeTree = async (
  paths: Paths,
  place: Place,
  rules: Rules,
  deadline?: number,
): Promise<Tree> => {
  const [{ folder }, vault] = [place, vaultOf(paths, place)]
  const index = indexOf(vault, place)
  const env = { GIT_DIR: vault, GIT_WORK_TREE: folder, GIT_INDEX_FILE: index }
  const git = (args: ReadonlyArray<string>, input?: string): Promise<string> =>
    inVault(vault, args, { cwd: folder, env, deadline, input }).catch((error) => {
      // The index only saves time, so a damaged one is begun again.
      if (error instanceof GitFailure && /index file/.test(error.message)) rmSync(index, { force: true })
      throw error
    })

  ensureFolder(dirname(index))
  // Under the vault's lock, this can only be left from a git that was killed.
  rmSync(`${index}.lock`, { force: true })
  const [stale, listing] = await Promise.all([
    git(["diff-files", "-z", "--name-only"]).then(namesIn),
    callGit(["ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard"], {
      cwd: folder,
      deadline,
      // A checkout that has lost its repository can still be restored.
      env: hasRepository(folder) ? undefined : env,
    }),
  ])
  const closed: ReadonlyArray<Omission> = [
    ...closedFolders(paths, rules, place).map((path) => ({
      path: nameOf(relative(folder, path)),
      reason: "excluded",
    })),
    ...[...listing.warnings.matchAll(UNREADABLE_FOLDER)].map(([, path = ""]) => ({
      path,
      reason: UNREADABLE,
    })),
  ]

  // While the same files count and the index is as it was left, only the touched and the unheld need a look.
  const memoFile = join(dirname(index), "memo.json")
  const memo = readCache<Memo>(memoFile)
  const keyNow = (): string => {
    const stats = statIfPresent(index)
    return JSON.stringify([hashText(listing.output), closed, stats?.ino, stats?.size, stats?.ctimeMs])
  }
  const sorted = sortOut(
    folder,
    rules,
    closed,
    memo?.key === keyNow()
      ? { entries: [...memo.unheld, ...stale.map((name) => `H ${name}`)], held: stale, stale }
      : { entries: namesIn(listing.output), held: namesIn(await git(["ls-files", "-z"])), stale },
  )
  const modes = noteModes(join(dirname(index), "modes.json"), sorted)
  const { gone, changed, unheld, leftOut } = sorted
  if (gone.length > 0) await git(["update-index", "-z", "--force-remove", "--stdin"], nameList(gone))
  if (changed.size > 0)
    await git(["update-index", "-z", "--add", "--replace", "--stdin"], nameList([...changed.keys()]))
  const id = (await git(["write-tree"])).trim()
  writeCache(memoFile, { key: keyNow(), unheld } satisfies Memo)
  return { id, leftOut, modes }
}

import { accessSync, constants, lstatSync, rmSync, type Stats } from "node:fs"
import { dirname, join, relative } from "node:path"
import type { Paths } from "../config/paths.ts"
import { ensureFolder, readJson, replaceFile } from "../files.ts"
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
  const modesFile = join(dirname(index), "modes.json")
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
  const [listing, stale, held] = await Promise.all([
    callGit(["ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard"], {
      cwd: folder,
      deadline,
      // A checkout that has lost its repository can still be restored.
      env: hasRepository(folder) ? undefined : env,
    }),
    git(["diff-files", "-z", "--name-only"]).then(namesIn),
    git(["ls-files", "-z"]).then((output) => new Set(namesIn(output))),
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
  const leftOut = new Map(closed.map(({ path, reason }) => [path, reason]))
  const modes = new Map(Object.entries((readJson(modesFile) as Notes["modes"] | undefined) ?? {}))
  const modesBefore = JSON.stringify(Object.fromEntries(modes))
  const [isStale, gone, changed] = [new Set(stale), new Set(held), new Set<string>()]
  for (const entry of namesIn(listing.output)) {
    const name = entry.slice(2)
    if (closed.some(({ path }) => isUnder(name, path))) continue
    if (name.endsWith("/")) leftOut.set(name.slice(0, -1), NESTED)
    else if (entry[0] === "?" && SECRET_FILE.test(name)) leftOut.set(name, "may hold secrets")
    else if (held.has(name) && !isStale.has(name)) gone.delete(name)
    else {
      const found = inspect(folder, name, rules)
      if (typeof found === "string") leftOut.set(name, found)
      if (typeof found !== "object") continue
      gone.delete(name)
      changed.add(name)
      const mode = found.mode & 0o777
      if (found.isFile() && mode !== usualMode((mode & 0o100) !== 0)) modes.set(name, mode)
      else modes.delete(name)
    }
  }
  for (const name of gone) modes.delete(name)
  const notedModes = Object.fromEntries(modes)
  if (JSON.stringify(notedModes) !== modesBefore) replaceFile(modesFile, JSON.stringify(notedModes))

  if (gone.size > 0) await git(["update-index", "-z", "--force-remove", "--stdin"], nameList([...gone]))
  if (changed.size > 0)
    await git(["update-index", "-z", "--add", "--remove", "--replace", "--stdin"], nameList([...changed]))
  return {
    id: (await git(["write-tree"])).trim(),
    leftOut: [...leftOut].map(([path, reason]) => ({ path, reason })),
    modes: notedModes,
  }
}

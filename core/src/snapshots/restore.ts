import { existsSync, mkdirSync, mkdtempSync, rmSync } from "node:fs"
import { join, relative, resolve } from "node:path"
import { canonicalPath, isInside, withTilde } from "../config/locations.ts"
import type { Paths } from "../config/paths.ts"
import { NotFound, Refused } from "../errors.ts"
import { messageOf } from "../thrown.ts"
import { type Change, changesBetween } from "./changes.ts"
import { callGit } from "./git.ts"
import type { Mark, Place } from "./marks.ts"
import { isUnder, nameList, nameOf, namesIn, onDisk, reasonFinder, shown, withShownPath } from "./names.ts"
import { obstacleTo, putBack } from "./put-back.ts"
import type { Omission, Restoration } from "./records.ts"
import { isExcluded, readRules } from "./rules.ts"
import { commitTree, newLine } from "./take.ts"
import { storeTree, type Tree } from "./tree.ts"
import { holdingVault, inVault, type Notes, notesOf, vaultOf } from "./vault.ts"

export interface Target extends Place {
  readonly commit: string
  /** Only these files, as git names them. */
  readonly files?: ReadonlyArray<string> | undefined
  /** It takes a restore back. */
  readonly isUndo?: boolean
}

const emptyTree = async (vault: string): Promise<Tree> => ({
  id: (await inVault(vault, ["mktree"])).trim(),
  leftOut: [],
  modes: {},
})

const isIgnoreFile = (name: string): boolean => /(?:^|\/)\.gitignore$/.test(name)

/** Relative to the working folder when that is in the checkout, and else to the checkout. */
const nameWithin = (folder: string, typed: string): string => {
  const here = canonicalPath(process.cwd())
  const path = resolve(isInside(here, folder) ? here : folder, typed)
  const inside = [path, canonicalPath(path)].find((form) => isInside(form, folder))
  if (typed === "" || inside === undefined)
    throw new Refused({ message: `"${typed}" is not in ${withTilde(folder)}.` })
  return nameOf(relative(folder, inside))
}

/** A file that a snapshot ignored may well have been there, so its absence is no reason to delete it. */
const ignoredThen = async (
  vault: string,
  commit: string,
  names: ReadonlyArray<string>,
): Promise<Set<string>> => {
  const staging = mkdtempSync(join(vault, "ignores-"))
  const env = { GIT_DIR: vault, GIT_WORK_TREE: staging, GIT_INDEX_FILE: join(staging, ".git") }
  try {
    await inVault(vault, ["read-tree", commit], { env })
    const input = nameList(namesIn(await inVault(vault, ["ls-files", "-z"], { env })).filter(isIgnoreFile))
    await inVault(vault, ["checkout-index", "-z", "--stdin"], { cwd: staging, env, input })
    const { output } = await callGit(["check-ignore", "--no-index", "-z", "--stdin"], {
      cwd: staging,
      env: { ...env, GIT_LITERAL_PATHSPECS: "0" },
      // Otherwise a name that starts with a colon would be taken for a pattern.
      input: nameList(names.map((name) => `./${name}`)),
      allowedCode: 1,
    })
    return new Set(namesIn(output).map((name) => name.slice("./".length)))
  } finally {
    rmSync(staging, { recursive: true, force: true })
  }
}

const planOf = async (
  vault: string,
  target: Target,
  [present, then]: readonly [Tree, Notes],
  names: ReadonlyArray<string>,
): Promise<{ readonly changes: Array<Change>; readonly skipped: Array<Omission> }> => {
  const { folder, commit } = target
  const all = await changesBetween(vault, present.id, commit)
  const known = [...all, ...then.leftOut]
  const unknown = names.find(
    (name) => !existsSync(onDisk(folder, name)) && !known.some(({ path }) => isUnder(path, name)),
  )
  if (unknown !== undefined)
    throw new NotFound({ message: `There is no ${shown(unknown)} in the checkout or in that snapshot.` })

  const files = target.files && new Set(target.files)
  const isAsked = ({ path }: { readonly path: string }): boolean =>
    (files?.has(path) ?? true) && (names.length === 0 || names.some((name) => isUnder(path, name)))
  const deleted = all.filter(({ kind }) => kind === "deleted").map(({ path }) => path)
  const ignored =
    deleted.length === 0 || target.isUndo ? new Set<string>() : await ignoredThen(vault, commit, deleted)
  const [reasonNow, reasonThen] = [reasonFinder(present.leftOut), reasonFinder(then.leftOut)]
  const skipped = new Map<string, string>()
  const keeps = (path: string, reason: string | false | undefined): boolean => {
    if (reason) skipped.set(path, reason)
    return !reason
  }
  const notHeldThen = (path: string): string | undefined => {
    const reason = reasonThen(path) ?? (ignored.has(path) ? "ignored" : undefined)
    return reason && `not in that snapshot: ${reason}`
  }
  const notHeldNow = (path: string): string | undefined => {
    const reason = reasonNow(path)
    return reason && `no copy can be kept of what is there now: ${reason}`
  }
  for (const { path } of then.leftOut.filter(isAsked)) keeps(path, notHeldThen(path))
  const allowed = all.filter(isAsked).filter(({ path }) => keeps(path, notHeldThen(path) ?? notHeldNow(path)))
  const going = new Set(allowed.filter(({ kind }) => kind === "deleted").map(({ path }) => path))
  const obstacle = (path: string): string | undefined => {
    try {
      return obstacleTo(folder, path, going)
    } catch (error) {
      return messageOf(error)
    }
  }
  const changes = allowed.filter(({ path, kind }) => keeps(path, kind === "added" && obstacle(path)))
  return { changes, skipped: [...skipped].map(([path, reason]) => ({ path, reason })) }
}

/** Brings a checkout, or some paths in it, to a snapshot. Whatever it replaces is first in a snapshot of its own. */
export const restore = async (
  paths: Paths,
  target: Target,
  typedPaths: ReadonlyArray<string>,
  isPreview: boolean,
): Promise<Omit<Restoration, "caveats">> => {
  const { folder, repository } = target
  const [vault, rules] = [vaultOf(paths, target), readRules(paths)]
  if (isExcluded(rules, target))
    throw new Refused({ message: `privacy.exclude covers ${withTilde(folder)}, so no copy could be kept.` })
  if (!existsSync(vault)) throw new NotFound({ message: `The snapshots in ${withTilde(vault)} are gone.` })
  const names = typedPaths.map((typed) => nameWithin(folder, typed))
  return holdingVault(vault, async () => {
    const then = await notesOf(vault, target.commit)
    const present = existsSync(folder) ? await storeTree(paths, target, rules) : await emptyTree(vault)
    const { changes, skipped } = await planOf(vault, target, [present, then], names)
    const undo = isPreview || changes.length === 0 ? undefined : newLine("restore")
    const failed: Array<Omission> = []
    if (undo !== undefined) {
      const files = changes.map(({ path }) => path)
      const mark: Mark = { at: Date.now(), moment: "restore", folder, repository, files }
      await commitTree(paths, undo, mark, present)
      mkdirSync(folder, { recursive: true })
      failed.push(...(await putBack(vault, folder, changes, then)))
    }
    const hasFailed = new Set(failed.map(({ path }) => path))
    return {
      folder,
      files: changes
        .filter(({ path }) => !hasFailed.has(path))
        .map(({ path, kind }) => ({ path: shown(path), kind })),
      skipped: [...skipped, ...failed].map(withShownPath),
      undo,
    }
  })
}

import { existsSync, readdirSync, rmSync } from "node:fs"
import { dirname, join } from "node:path"
import type { Paths } from "../config/paths.ts"
import type { Settings } from "../config/settings.ts"
import { DAY } from "../durations.ts"
import { attemptAsync, type Outcome } from "../errors.ts"
import { listFolder, replaceFile, statIfPresent } from "../files.ts"
import { type Forgetting, forgottenBefore } from "../history/forgotten.ts"
import { holdingLock } from "../store/lock.ts"
import { endOf, isOfTurn, type Line, linesOf, removeLine } from "./marks.ts"
import { isExcluded, MEGABYTE, readRules } from "./rules.ts"
import { branchOf, checkoutsFolder, holdingVault, indexOf, inVault, vaultOf } from "./vault.ts"

export interface Pruned {
  /** The ids of the sessions, and of the other lines, that went. */
  readonly removed: ReadonlyArray<string>
  readonly bytes: number
}

const PATIENCE_MINUTES = 10
/** Each round packs anew, so it removes this share of the lines and not just one. */
const SHARE_A_ROUND = 0.2

export const bytesIn = (folder: string): number =>
  (existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: "utf8" }) : [])
    .map((name) => statIfPresent(join(folder, name)))
    .reduce((sum, stats) => sum + (stats?.isFile() ? Math.max(stats.size, stats.blocks * 512) : 0), 0)

const vaultsIn = (paths: Paths): Array<string> =>
  listFolder(paths.snapshots)
    .filter((name) => name.endsWith(".git"))
    .map((name) => join(paths.snapshots, name))

/** Lets go of all that no line needs, and says whether the vault is still there. Call it under the vault's lock. */
const release = async (paths: Paths, vault: string): Promise<boolean> => {
  const kept = linesOf(paths)
    .flatMap(({ id, marks }) => marks.map((mark) => ({ ...mark, branch: branchOf(mark, id) })))
    .filter((mark) => mark.commit !== undefined && vaultOf(paths, mark) === vault)
    .sort((left, right) => left.at - right.at)
  const newest = kept.at(-1)
  if (newest === undefined) {
    rmSync(vault, { recursive: true, force: true })
    return false
  }
  // What was pushed leaves a ref under refs/remotes, which would keep it here for ever.
  const refs = await inVault(vault, ["for-each-ref", "--format=%(refname)", "refs/heads", "refs/remotes"])
  const branches = new Set(kept.map(({ branch }) => Buffer.from(branch).toString("latin1")))
  const dead = refs.split("\n").filter((ref) => ref !== "" && !branches.has(ref))
  replaceFile(join(vault, "HEAD"), `ref: ${newest.branch}\n`)
  await inVault(vault, ["update-ref", "--no-deref", "--stdin"], {
    input: dead.map((ref) => `delete ${ref}\n`).join(""),
  })
  // An index must name no object that is about to go.
  const latest = new Map(kept.map((mark) => [indexOf(vault, mark), mark.commit]))
  for (const name of listFolder(checkoutsFolder(vault))) {
    const index = join(checkoutsFolder(vault), name, "index")
    const commit = latest.get(index)
    rmSync(commit ? `${index}.lock` : dirname(index), { recursive: true, force: true })
    if (commit)
      await inVault(vault, ["read-tree", "--reset", "-i", commit], { env: { GIT_INDEX_FILE: index } })
  }
  return true
}

/** Packing is slow and only sets the unused aside, so hooks may go on meanwhile. Deleting needs the lock. */
const compact = async (paths: Paths, vault: string): Promise<void> => {
  if (!(await holdingVault(vault, () => release(paths, vault)))) return
  await inVault(vault, ["repack", "-A", "-d", "-n", "-q", "--no-write-bitmap-index"])
  await holdingVault(vault, async () => {
    if (!(await release(paths, vault))) return
    // A `git gc` by hand leaves a list of commits here, which would go on naming the removed ones.
    rmSync(join(vault, "objects", "info", "commit-graph"), { force: true })
    await inVault(vault, ["prune", "--expire=now"])
  })
}

const removeLines = async (paths: Paths, lines: ReadonlyArray<Line>): Promise<Array<string>> => {
  const touched = new Set(lines.flatMap(({ marks }) => marks.map((mark) => vaultOf(paths, mark))))
  // While this note stands, a removal that was cut short is finished by the next.
  for (const vault of touched) if (existsSync(vault)) replaceFile(join(vault, "needs-compacting"), "")
  for (const { id } of lines) removeLine(paths, id)
  for (const vault of vaultsIn(paths).filter((each) => existsSync(join(each, "needs-compacting")))) {
    await compact(paths, vault)
    rmSync(join(vault, "needs-compacting"), { force: true })
  }
  return lines.map(({ id }) => id)
}

const alone = <A>(paths: Paths, work: () => Promise<A>): Outcome<A> =>
  holdingLock(paths.pruneLock, PATIENCE_MINUTES, attemptAsync(work))

/** Whole lines go, so that the commits of the others keep their ids. With `repository`, only that one's. */
export const prune = (
  paths: Paths,
  { keepDays, maxMegabytes }: Settings["snapshots"],
  { repository, isAll }: { readonly repository: string | undefined; readonly isAll: boolean },
): Outcome<Pruned> =>
  alone(paths, async () => {
    const rules = readRules(paths)
    const lines = (): Array<Line> =>
      linesOf(paths).filter(
        ({ marks }) => !repository || marks.some((mark) => mark.repository === repository),
      )
    const isDue = (line: Line): boolean =>
      isAll || endOf(line) < Date.now() - keepDays * DAY || line.marks.some((mark) => isExcluded(rules, mark))
    const removed = await removeLines(paths, lines().filter(isDue))

    const isOver = (): boolean => !repository && bytesIn(paths.snapshots) > maxMegabytes * MEGABYTE
    if (isOver()) for (const vault of vaultsIn(paths)) await compact(paths, vault)
    while (isOver()) {
      // What a restore replaced may exist nowhere else, so only its age removes it.
      const spare = lines().filter(({ marks }) => marks[0]?.moment !== "restore")
      if (spare.length === 0) break
      removed.push(...(await removeLines(paths, spare.slice(0, Math.ceil(spare.length * SHARE_A_ROUND)))))
    }
    return { removed, bytes: bytesIn(paths.snapshots) }
  })

/** Removes every line that the rule covers any part of, and returns the sessions among them. */
export const forgetSnapshots = (paths: Paths, rule: Forgetting): Outcome<Array<string>> =>
  alone(paths, async () => {
    const covered = linesOf(paths).filter(({ id, marks }) =>
      marks.some((mark) => mark.at < forgottenBefore([rule], { ...mark, id })),
    )
    await removeLines(paths, covered)
    return covered.filter(({ marks }) => marks.some(isOfTurn)).map(({ id }) => id)
  })

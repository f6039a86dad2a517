import { readdirSync, rmSync } from "node:fs"
import { join } from "node:path"
import type { Paths } from "../config/paths.ts"
import { DAY } from "../durations.ts"
import { replaceFile, statIfPresent } from "../files.ts"
import { isRecent } from "../recent.ts"
import { ifPossible } from "../thrown.ts"

/** A staged file, a bundle or restore in the making, and git's unfinished objects. */
const TEMPORARY =
  /(?:\.(?:md|json|csv|html|gitignore)|^HEAD|^pruned|^attributes)\.\d+\.tmp$|^(?:staging|ignores)-\w{6}$|^tmp_(?:obj|pack|idx)_/

/** Once a day, removes the temporary files that a kill or a full disk left at least a day ago. */
export const sweepLeftovers = (paths: Paths, now: number): void =>
  ifPossible(() => {
    const isFresh = (path: string): boolean => isRecent(statIfPresent(path)?.mtimeMs ?? 0, now, DAY)
    const stamp = join(paths.cache, "swept")
    if (isFresh(stamp)) return
    replaceFile(stamp, "")
    const sweep = (folder: string, holdsOwnFolders: boolean): void => {
      for (const entry of readdirSync(folder, { withFileTypes: true })) {
        const path = join(folder, entry.name)
        if (TEMPORARY.test(entry.name) && (holdsOwnFolders || entry.isFile())) {
          if (!isFresh(path)) rmSync(path, { recursive: true, force: true })
        } else if (entry.isDirectory() && (folder !== paths.root || Object.values(paths).includes(path))) {
          sweep(path, holdsOwnFolders || path === paths.cache || path === paths.snapshots)
        }
      }
    }
    sweep(paths.root, false)
  })

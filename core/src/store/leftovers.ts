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

const savedAt = (path: string): number => statIfPresent(path)?.mtimeMs ?? 0

/** Once a day, removes the temporary files that a kill or a full disk left at least a day ago. */
export const sweepLeftovers = (paths: Paths, now: number): void =>
  ifPossible(() => {
    const stamp = join(paths.cache, "swept")
    if (isRecent(savedAt(stamp), now, DAY)) return
    replaceFile(stamp, "")
    // By the file system's own clock, which on a network drive need not be ours.
    const cutOff = savedAt(stamp) - DAY
    const sweep = (folder: string, holdsOwnFolders: boolean): void => {
      for (const entry of readdirSync(folder, { withFileTypes: true })) {
        const path = join(folder, entry.name)
        if (TEMPORARY.test(entry.name) && (holdsOwnFolders || entry.isFile())) {
          if (savedAt(path) < cutOff) rmSync(path, { recursive: true, force: true })
        } else if (entry.isDirectory() && (folder !== paths.root || Object.values(paths).includes(path))) {
          sweep(path, holdsOwnFolders || path === paths.cache || path === paths.snapshots)
        }
      }
    }
    sweep(paths.root, false)
  })

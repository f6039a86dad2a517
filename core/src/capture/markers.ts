import { closeSync, openSync, rmSync, utimesSync } from "node:fs"
import { join } from "node:path"
import { ensureFolder, listFolder, statIfPresent } from "../files.ts"
import { checkSessionId } from "../store/session-record.ts"
import { isSafeFileId } from "../store/task/identity.ts"

// A folder of files named for sessions lists the few that matter now, without opening every record.

export interface Marker {
  readonly id: string
  readonly at: number
}

export const mark = (folder: string, id: string, at: number): void => {
  const file = join(folder, checkSessionId(id))
  ensureFolder(folder)
  closeSync(openSync(file, "a", 0o600))
  utimesSync(file, at / 1000, at / 1000)
}

export const unmark = (folder: string, id: string): void =>
  rmSync(join(folder, checkSessionId(id)), { force: true })

/** Oldest first. */
export const markersIn = (folder: string): Array<Marker> =>
  listFolder(folder)
    .filter(isSafeFileId)
    .flatMap((id) => {
      const stats = statIfPresent(join(folder, id))
      return stats ? { id, at: stats.mtimeMs } : []
    })
    .sort((left, right) => left.at - right.at)

import { rmSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { ensureFolder, listFolder, statIfPresent } from "../files.ts"
import { checkSessionId, isSafeFileId } from "../store/task/identity.ts"

// The sessions that wait for a model are empty files in one folder, so each waits there at most once.

export const enqueue = (folder: string, id: string): void => {
  ensureFolder(folder)
  writeFileSync(join(folder, checkSessionId(id)), "", { flag: "a", mode: 0o600 })
}

export const dequeue = (folder: string, id: string): void => rmSync(join(folder, id), { force: true })

export const longestWaiting = (folder: string, notBefore = 0): string | undefined =>
  listFolder(folder)
    .filter(isSafeFileId)
    .map((id) => ({ id, since: statIfPresent(join(folder, id))?.mtimeMs ?? Infinity }))
    .filter(({ since }) => since >= notBefore)
    .sort((left, right) => left.since - right.since)[0]?.id

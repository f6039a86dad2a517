import type { Paths } from "../config/paths.ts"
import { hashText, statIfPresent } from "../files.ts"
import { readSession } from "../store/session-record.ts"
import { copiesFolders } from "../team/membership.ts"
import { placeOf } from "./choose-task.ts"

/**
 * A stamp of the session's place and of the tasks, when a task should be sought for it. One that found none
 * looks again only once that changes, and one that finished its task is not handed the next.
 */
export const dueLinkCheck = (paths: Paths, sessionId: string, folder: string): string | undefined => {
  const record = readSession(paths, sessionId)
  if (record?.taskId !== undefined) return undefined
  const place = placeOf(folder)
  const savedAt = [paths.tasks, ...copiesFolders(paths)].map((tasks) => statIfPresent(tasks)?.mtimeMs)
  const stamp = hashText(`${place.folder} ${place.branch} ${savedAt}`)
  return record?.unmatchedAt === stamp ? undefined : stamp
}

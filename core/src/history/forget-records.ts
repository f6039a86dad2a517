import { rmSync } from "node:fs"
import { dropFromLog } from "../capture/capture-log.ts"
import { withCaptured } from "../capture/captured.ts"
import type { Paths } from "../config/paths.ts"
import type { Outcome } from "../errors.ts"
import { removePacksOf } from "../handoff/saved.ts"
import { insightsFile } from "../store/insights.ts"
import { dropFromJournal } from "../store/journal-entries.ts"
import { withLock } from "../store/lock.ts"
import { readSessions, recordFile } from "../store/session-record.ts"
import { type Forgetting, forgottenBefore } from "./forgotten.ts"
import { repositoryOf } from "./project.ts"

/** Removes what is kept of these sessions, and of any other that the rule covers, outside the database. */
export const forgetRecords = (
  paths: Paths,
  rule: Forgetting,
  known: ReadonlyArray<string>,
): Outcome<Array<string>> =>
  withLock(paths.lock, () => {
    const records = readSessions(paths).filter(({ id, repo = null, started }) => {
      const session = { id, folder: repo, repository: repo && repositoryOf(repo) }
      return known.includes(id) || Date.parse(started) < forgottenBefore([rule], session)
    })
    const ids = records.map(({ id }) => id)
    dropFromLog(paths.captureLog, [...known, ...ids])
    // A task's headline and phase may retell what a model read in these sessions.
    for (const { taskId, model } of records.map(withCaptured)) {
      const insights = taskId && model && insightsFile(paths, taskId)
      if (insights) rmSync(insights, { force: true })
    }
    removePacksOf(paths, [...known, ...ids])
    const files = ids.map((id) => recordFile(paths, id))
    dropFromJournal(paths, files)
    for (const file of files) rmSync(file, { force: true })
    return ids
  })

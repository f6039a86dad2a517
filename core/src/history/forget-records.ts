import { rmSync } from "node:fs"
import type { Paths } from "../config/home.ts"
import type { Outcome } from "../errors.ts"
import { removePacksOf } from "../handoff/saved.ts"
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
    const ids = readSessions(paths)
      .filter(({ id, repo = null, started }) => {
        const session = { id, folder: repo, repository: repo && repositoryOf(repo) }
        return known.includes(id) || Date.parse(started) < forgottenBefore([rule], session)
      })
      .map(({ id }) => id)
    removePacksOf(paths, [...known, ...ids])
    const files = ids.map((id) => recordFile(paths, id))
    dropFromJournal(paths, files)
    for (const file of files) rmSync(file, { force: true })
    return ids
  })

import type { Database } from "bun:sqlite"
import { Unreadable } from "../errors.ts"
import { formatJson, readJson, stageFile, statIfPresent } from "../files.ts"
import { scrub } from "./database.ts"
import { type Forgetting, forgottenBefore, isForgottenFile } from "./forgotten.ts"
import type { SessionRow } from "./scope.ts"
import { reslice } from "./slices.ts"
import { deleteEvents, dropIfEmpty } from "./writer.ts"

/** They are kept apart from the database, so that rebuilding it brings nothing back. */
export const readForgotten = (file: string): ReadonlyArray<Forgetting> => {
  if (statIfPresent(file) === undefined) return []
  const stored = readJson(file)
  if (isForgottenFile(stored)) return stored.rules
  throw Unreadable.at({
    file,
    line: 1,
    cause:
      "this list of forgotten sessions is damaged, so no transcript is read until it is mended or removed",
  })
}

export const addForgotten = (file: string, rule: Forgetting): void =>
  stageFile(file, formatJson({ version: 1, rules: [...readForgotten(file), rule] }), {
    flush: true,
  }).publish()

/** The sessions that a rule would take anything from. */
export const sessionsUnder = (database: Database, rule: Forgetting): Array<SessionRow> =>
  database
    .query<SessionRow & { first: number | null }, []>(
      "SELECT *, (SELECT min(at) FROM events WHERE session = sessions.n) AS first FROM sessions",
    )
    .all()
    .filter((row) => (row.first ?? 0) < forgottenBefore([rule], row))

/** Removes what the rule covers, and leaves none of its bytes in the file. Call it under the history's lock. */
export const erase = (database: Database, rule: Forgetting): void => {
  database
    .transaction(() => {
      for (const { n } of sessionsUnder(database, rule)) {
        const before = rule.before ?? Number.MAX_SAFE_INTEGER
        // A fork holds copies of these events, and must not bring them back.
        database
          .query("INSERT OR IGNORE INTO forgottenKeys SELECT key FROM events WHERE session = ? AND at < ?")
          .run(n, before)
        deleteEvents(database, "session = ? AND at < ?", n, before)
        database.query("UPDATE transcripts SET bookmark = NULL WHERE session = ?").run(n)
        database.query("UPDATE sessions SET title = NULL WHERE n = ?").run(n)
        reslice(database, n, 0)
        dropIfEmpty(database, n)
      }
    })
    .immediate()
  scrub(database)
}

import type { Database } from "bun:sqlite"
import * as Effect from "effect/Effect"
import type { Paths } from "../config/home.ts"
import { attemptAsync, type Outcome, SystemFailure } from "../errors.ts"
import { holdingLock } from "../store/lock.ts"
import { isCorruption, openDatabase, setAside } from "./database.ts"

export interface Access {
  read<A>(work: (database: Database) => A | Promise<A>): Outcome<A>
  /** Waits until no other process is writing history. */
  write<A>(work: (database: Database) => A | Promise<A>): Outcome<A>
}

/** A first sync of a very large history may hold the lock for minutes. */
const PATIENCE_MINUTES = 10

/** The database is open only while it is used, so that a resident process neither holds memory nor blocks `forget`. */
export const accessTo = (paths: Paths): Access => {
  const use = <A>(create: boolean, work: (database: Database) => A | Promise<A>): Outcome<A> =>
    attemptAsync(async () => {
      try {
        using database = openDatabase(paths.history, { create })
        return await work(database)
      } catch (error) {
        if (!isCorruption(error)) throw error
        throw new SystemFailure({
          message: `history.db was damaged, and is kept as ${setAside(paths.history)}. Run \`ledge sync\` to rebuild it from the transcripts that remain.`,
        })
      }
    }).pipe(Effect.uninterruptible)
  return {
    read: (work) => use(false, work),
    write: (work) => holdingLock(paths.historyLock, PATIENCE_MINUTES, use(true, work)),
  }
}

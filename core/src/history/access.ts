import type { Database } from "bun:sqlite"
import * as Effect from "effect/Effect"
import type { Paths } from "../config/paths.ts"
import { attempt, attemptAsync, type Outcome, SystemFailure } from "../errors.ts"
import { statIfPresent } from "../files.ts"
import { holdingLock, ifUnlocked } from "../store/lock.ts"
import { isCorruption } from "../thrown.ts"
import { openDatabase, setAside } from "./database.ts"

export interface Access {
  read<A>(work: (database: Database) => A | Promise<A>): Outcome<A>
  /** Waits until no other process is writing history. */
  write<A>(work: (database: Database) => A | Promise<A>): Outcome<A>
}

/** A first sync of a very large history may hold the lock for minutes. */
const PATIENCE_MINUTES = 10

/** The database is open only while it is used, so that a resident process neither holds memory nor blocks `forget`. */
export const accessTo = (paths: Paths): Access => {
  const identity = (): number | undefined => statIfPresent(paths.history)?.ino

  /** Under the lock, so that neither a file that is being written nor one that was just rebuilt is moved. */
  const setAsideIfStill = (damaged: number | undefined, isLocked: boolean): Outcome<never> => {
    const move = attempt(() => (identity() === damaged ? setAside(paths.history) : undefined))
    return Effect.flatMap(isLocked ? move : ifUnlocked(paths.historyLock, move), (aside) =>
      Effect.fail(
        new SystemFailure({
          message: `history.db was damaged${aside ? `, and is kept as ${aside}` : ""}. Run \`ledge sync\` to rebuild it from the transcripts that remain.`,
        }),
      ),
    )
  }

  const use = <A>(create: boolean, work: (database: Database) => A | Promise<A>): Outcome<A> =>
    attemptAsync(async (): Promise<Outcome<A>> => {
      const opened = identity()
      try {
        using database = openDatabase(paths.history, { create })
        return Effect.succeed(await work(database))
      } catch (error) {
        if (!isCorruption(error)) throw error
        return setAsideIfStill(opened, create)
      }
    }).pipe(Effect.flatten, Effect.uninterruptible)

  return {
    read: (work) => use(false, work),
    write: (work) => holdingLock(paths.historyLock, PATIENCE_MINUTES, use(true, work)),
  }
}

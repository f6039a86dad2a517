import { Database } from "bun:sqlite"
import { dirname } from "node:path"
import * as Effect from "effect/Effect"
import { attempt, type Outcome, Refused } from "../errors.ts"
import { ensureFolder } from "../files.ts"
import { errorCode } from "../thrown.ts"

const PATIENCE_MILLISECONDS = 60_000
const LONGEST_PAUSE_MILLISECONDS = 60

/**
 * The lock is a write transaction on an empty SQLite file. The operating system holds it, so it ends
 * with its process and can never be stale.
 */
export const tryToLock = (file: string): Database | undefined => {
  ensureFolder(dirname(file))
  const database = new Database(file)
  try {
    database.run("PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE")
    return database
  } catch (error) {
    database.close()
    if (errorCode(error) === "SQLITE_BUSY") return undefined
    throw error
  }
}

/** Runs `work` while no other Ledge process writes. The work is synchronous, so nothing interrupts it. */
export const withLock: <A>(file: string, work: () => A) => Outcome<A> = Effect.fnUntraced(function* <A>(
  file: string,
  work: () => A,
) {
  for (let waited = 0; waited < PATIENCE_MILLISECONDS; ) {
    const finished = yield* attempt(() => {
      using lock = tryToLock(file)
      return lock && { value: work() }
    })
    if (finished) return finished.value
    const pause = 2 + Math.random() * Math.min(waited + 2, LONGEST_PAUSE_MILLISECONDS)
    yield* Effect.sleep(pause)
    waited += pause
  }
  return yield* new Refused({
    message: `Another Ledge process has held ${file} for a minute. Stop it and retry.`,
  })
})

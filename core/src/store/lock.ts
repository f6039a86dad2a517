import type { Database } from "bun:sqlite"
import * as Effect from "effect/Effect"
import { MINUTE } from "../durations.ts"
import { attempt, type Outcome, Refused } from "../errors.ts"
import { count } from "../text.ts"
import { tryToLock } from "./try-lock.ts"

const LONGEST_PAUSE_MILLISECONDS = 60

const awaitLock: (file: string, patienceMinutes: number) => Outcome<Database> = Effect.fnUntraced(
  function* (file, patienceMinutes) {
    for (let waited = 0; waited < patienceMinutes * MINUTE; ) {
      const lock = yield* attempt(() => tryToLock(file))
      if (lock) return lock
      const pause = 2 + Math.random() * Math.min(waited + 2, LONGEST_PAUSE_MILLISECONDS)
      yield* Effect.sleep(pause)
      waited += pause
    }
    return yield* new Refused({
      message: `Another Ledge process has held ${file} for ${count(patienceMinutes, "minute")}. Stop it and retry.`,
    })
  },
)

const thenRelease = <A, R>(lock: Database, work: Outcome<A, R>): Outcome<A, R> =>
  Effect.ensuring(
    work,
    Effect.sync(() => lock.close()),
  )

/** Runs `work` while no other process, or other part of this one, holds the lock. */
export const holdingLock = <A, R>(
  file: string,
  patienceMinutes: number,
  work: Outcome<A, R>,
): Outcome<A, R> => Effect.flatMap(awaitLock(file, patienceMinutes), (lock) => thenRelease(lock, work))

/** The work is synchronous, so nothing interrupts it. */
export const withLock = <A>(file: string, work: () => A): Outcome<A> => holdingLock(file, 1, attempt(work))

/** Runs `work` under the lock, or gives `undefined` at once when another holds it. */
export const ifUnlocked = <A, R>(file: string, work: Outcome<A, R>): Outcome<A | undefined, R> =>
  Effect.flatMap(
    attempt(() => tryToLock(file)),
    (lock) => (lock ? thenRelease(lock, work) : Effect.undefined),
  )

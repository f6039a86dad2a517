import { MINUTE } from "@ledge/core/durations.ts"
import { type Outcome, SystemFailure } from "@ledge/core/errors.ts"
import { ledgeCommand } from "@ledge/core/install.ts"
import { runProgram } from "@ledge/core/process.ts"
import * as Effect from "effect/Effect"

const TIMEOUT_MILLISECONDS = 10 * MINUTE

/** Talks to a remote in a process of its own, so that git and a large ledger neither hold up the server nor stay in its memory. */
export const teamApart = (...args: ReadonlyArray<string>): Outcome<void> => {
  const command = ledgeCommand(...args)
  return runProgram(command, { timeout: TIMEOUT_MILLISECONDS }).pipe(
    Effect.mapError(
      ({ message }) =>
        new SystemFailure({ message: message.replace(`\`${command.join(" ")}\` failed: `, "") }),
    ),
    Effect.asVoid,
  )
}

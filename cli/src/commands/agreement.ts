import { type Outcome, Refused } from "@ledge/core/errors.ts"
import * as Effect from "effect/Effect"
import { canAsk, printMessage } from "../terminal/output.ts"

export const agreement: Outcome<void> = Effect.gen(function* () {
  if (!canAsk()) return yield* new Refused({ message: "Nothing was changed. Add --yes to go ahead." })
  // Bun's own prompt answers no to anything but y.
  if (!confirm("Go ahead?")) return yield* new Refused({ message: "Nothing was changed." })
})

/** Says what is about to happen, and then asks. */
export const agreeTo = (what: string): Outcome<void> =>
  Effect.andThen(
    Effect.sync(() => printMessage(what)),
    agreement,
  )

export const YES_FLAG = { yes: { help: "do not ask" } } as const

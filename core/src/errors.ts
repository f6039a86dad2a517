import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import { errorCode, messageOf } from "./thrown.ts"

/** A file that Ledge cannot read with certainty. It is reported and left as it is. */
export interface Problem {
  readonly file: string
  readonly line: number
  readonly cause: string
}

export const describeProblem = ({ file, line, cause }: Problem): string => `${file}:${line}: ${cause}`

// The PURE marks let a hook that throws none of these be bundled without Effect.

/** The request is malformed, or carrying it out would lose something. */
export class Refused extends /* @__PURE__ */ Data.TaggedError("Refused")<{ readonly message: string }> {}

export class NotFound extends /* @__PURE__ */ Data.TaggedError("NotFound")<{ readonly message: string }> {}

export class Unreadable extends /* @__PURE__ */ Data.TaggedError("Unreadable")<{
  readonly message: string
  readonly problem: Problem
}> {
  static at(problem: Problem): Unreadable {
    return new Unreadable({ problem, message: describeProblem(problem) })
  }
}

/** The operating system said no: a full disk, a read-only folder, a missing program. */
export class SystemFailure extends /* @__PURE__ */ Data.TaggedError("SystemFailure")<{
  readonly message: string
}> {}

export type LedgeError = Refused | NotFound | Unreadable | SystemFailure

export type Outcome<A, Services = never> = Effect.Effect<A, LedgeError, Services>

const isLedgeError = (error: unknown): error is LedgeError =>
  [Refused, NotFound, Unreadable, SystemFailure].some((kind) => error instanceof kind)

/** The errors above, and those of the system, are failures. Anything else is a bug. */
const failWith = (error: unknown): Outcome<never> => {
  if (isLedgeError(error)) return Effect.fail(error)
  if (errorCode(error) === undefined) return Effect.die(error)
  return Effect.fail(new SystemFailure({ message: messageOf(error) }))
}

/** Runs plain code, turning what it throws into a failure. */
export const attempt = <A>(run: () => A): Outcome<A> =>
  Effect.suspend((): Outcome<A> => {
    try {
      return Effect.succeed(run())
    } catch (error) {
      return failWith(error)
    }
  })

export const attemptAsync = <A>(run: () => Promise<A>): Outcome<A> =>
  Effect.callback((resume) => {
    run().then(
      (value) => resume(Effect.succeed(value)),
      (error) => resume(failWith(error)),
    )
  })

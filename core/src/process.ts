import * as Effect from "effect/Effect"
import { MINUTE } from "./durations.ts"
import { type Outcome, SystemFailure } from "./errors.ts"
import { withoutShim } from "./npm-shim.ts"
import { messageOf } from "./thrown.ts"

const TIMEOUT_MILLISECONDS = MINUTE

/** Runs a program without a shell and returns its output, or fails with what it complained of. */
export const runProgram = (
  command: ReadonlyArray<string>,
  options: { readonly cwd?: string; readonly timeout?: number } = {},
): Outcome<string> =>
  Effect.tryPromise({
    try: async (signal) => {
      const child = Bun.spawn(withoutShim(command), {
        stdin: "ignore",
        stderr: "pipe",
        signal,
        windowsHide: true,
        timeout: TIMEOUT_MILLISECONDS,
        ...options,
      })
      const [output, complaint, code] = await Promise.all([
        child.stdout.text(),
        child.stderr.text(),
        child.exited,
      ])
      if (code !== 0) throw new Error(complaint.trim() || output.trim() || `exit code ${code}`)
      return output
    },
    catch: (error) => new SystemFailure({ message: `\`${command.join(" ")}\` failed: ${messageOf(error)}` }),
  })

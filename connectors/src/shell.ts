import { Home } from "@ledge/core/config/home.ts"
import { userHome } from "@ledge/core/config/locations.ts"
import { type Outcome, SystemFailure } from "@ledge/core/errors.ts"
import { ledgeCommand } from "@ledge/core/install.ts"
import { type Finished, runInGroup } from "@ledge/core/process-group.ts"
import { shellQuote } from "@ledge/core/text.ts"
import * as Effect from "effect/Effect"

export interface ShellOptions {
  readonly stdin: string
  readonly timeoutSeconds: number
  /** Added to the environment. */
  readonly env?: Readonly<Record<string, string>>
}

const MAX_OUTPUT_BYTES = 4 * 1024 * 1024

const OWN_PROGRAM = /^(\s*(?:\w+=(?:'[^']*'|"[^"]*"|[^\s'"])*\s+)*)(ledge|bun)(?=\s)/

/** A tray that was started at login often has neither program on its PATH. */
const withOwnProgram = (command: string): string =>
  command.replace(
    OWN_PROGRAM,
    (_, variables: string, program: string) =>
      variables + (program === "bun" ? [process.execPath] : ledgeCommand()).map(shellQuote).join(" "),
  )

/** Bun's shell gives Windows the same quoting and pipes. */
const SHELL = process.platform === "win32" ? [process.execPath, "--no-env-file", "exec"] : ["/bin/sh", "-c"]

/**
 * Runs a command from the user's own config, in their home folder. Any exit code is a result. Its output
 * may hold secrets: pass what is kept or shown through `makeScrubber`.
 */
export const runShellCommand: (command: string, options: ShellOptions) => Outcome<Finished, Home> =
  Effect.fnUntraced(function* (command, options) {
    return yield* runInGroup([...SHELL, withOwnProgram(command)], {
      ...options,
      env: { ...process.env, ...options.env, LEDGE_HOME: (yield* Home).root },
      cwd: userHome(),
      maxOutputBytes: MAX_OUTPUT_BYTES,
    }).pipe(
      Effect.mapError(({ message }) => new SystemFailure({ message: message.replace(`${SHELL[0]}: `, "") })),
    )
  })

import { userHome } from "../config/locations.ts"
import type { Outcome } from "../errors.ts"
import { runProgram } from "../process.ts"

// Claude Code and Codex install the same plugin, each through a `plugin` command of its own.

export const MARKETPLACE = "ledge"
export const PLUGIN = `ledge@${MARKETPLACE}`

/** Run from the home folder, so that no project's settings take part. */
export const runPluginCommand = (program: string, ...args: Array<string>): Outcome<string> =>
  runProgram([program, "plugin", ...args], { cwd: userHome() })

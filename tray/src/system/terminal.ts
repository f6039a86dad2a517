import { Config } from "@ledge/core/config/config.ts"
import { Home } from "@ledge/core/config/home.ts"
import type { Outcome } from "@ledge/core/errors.ts"
import { ledgeCommand } from "@ledge/core/install.ts"
import { shellQuote } from "@ledge/core/text.ts"
import * as Effect from "effect/Effect"
import { startProgram } from "./start-program.ts"

/** The shell line arrives as an argument of the script, so none of it is ever read as AppleScript. */
const appleScript = (body: ReadonlyArray<string>, line: string): Array<string> => [
  "osascript",
  ...["on run argv", ...body, "end run"].flatMap((statement) => ["-e", statement]),
  line,
]

/** How to run `command` in a new window of the configured terminal. */
export const terminalCommand = (
  platform: NodeJS.Platform,
  terminal: string,
  command: ReadonlyArray<string>,
): Array<string> => {
  const line = command.map(shellQuote).join(" ")
  if (terminal.includes("{command}")) {
    const words = terminal.match(/"[^"]*"|'[^']*'|\S+/g) ?? []
    // Alone, the placeholder is the program and its arguments. Inside a longer word it is a line for a shell.
    return words.flatMap((word) =>
      word === "{command}"
        ? command
        : word.replace(/^(["'])(.*)\1$/s, "$2").replaceAll("{command}", () => line),
    )
  }
  switch (terminal.toLowerCase().replace(/\.(?:app|exe)$/, "")) {
    case "terminal":
      return appleScript(
        ['tell application "Terminal"', "activate", "do script (item 1 of argv)", "end tell"],
        line,
      )
    case "iterm":
    case "iterm2":
      return appleScript(
        [
          'tell application "iTerm"',
          "activate",
          "tell current session of (create window with default profile) to write text (item 1 of argv)",
          "end tell",
        ],
        line,
      )
    case "ghostty":
      return [
        ...(platform === "darwin" ? ["open", "-na", "Ghostty", "--args"] : ["ghostty"]),
        "-e",
        ...command,
      ]
    case "wt":
      return ["wt", "new-tab", ...command.map((word) => word.replaceAll(";", "\\;"))]
    case "tmux":
      return ["tmux", "new-window", line]
    case "gnome-terminal":
      return [terminal, "--", ...command]
    default:
      return [terminal, "-e", ...command]
  }
}

/** Runs a `ledge` command in a new terminal. */
export const openInTerminal: (args: ReadonlyArray<string>) => Outcome<void, Config | Home> =
  Effect.fnUntraced(function* (args) {
    const { terminal } = yield* (yield* Config).settings
    // A terminal that was already running has its own environment, not ours.
    const environment =
      process.platform === "win32"
        ? []
        : ["env", `LEDGE_HOME=${(yield* Home).root}`, `PATH=${process.env.PATH}`]
    yield* startProgram(
      terminalCommand(process.platform, terminal, [...environment, ...ledgeCommand(...args)]),
    )
  })

import { Config } from "@ledge/core/config/config.ts"
import type { Home } from "@ledge/core/config/home.ts"
import type { Opening } from "@ledge/core/contract.ts"
import type { Outcome } from "@ledge/core/errors.ts"
import { shellQuote } from "@ledge/core/text.ts"
import * as Effect from "effect/Effect"
import { type Job, ledgeJob, withVariables } from "./job.ts"
import { startProgram } from "./start-program.ts"

/** The shell line arrives as an argument of the script, so none of it is ever read as AppleScript. */
const appleScript = (body: ReadonlyArray<string>, line: string): Array<string> => [
  "osascript",
  ...["on run argv", ...body, "end run"].flatMap((statement) => ["-e", statement]),
  line,
]

const lineOf = (command: ReadonlyArray<string>): string => command.map(shellQuote).join(" ")

/** Alone, the placeholder is the program and its arguments. Quoted or in a longer word, it is a line for a shell. */
const fillTemplate = (template: string, command: ReadonlyArray<string>): Array<string> =>
  (template.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []).flatMap((word) =>
    word === "{command}"
      ? command
      : word.replace(/(["'])(.*?)\1/gs, "$2").replaceAll("{command}", () => lineOf(command)),
  )

/** How to run a job in a new window of the configured terminal. */
export const terminalCommand = (platform: NodeJS.Platform, terminal: string, job: Job): Array<string> => {
  const command = platform === "win32" ? job.command : withVariables(job)
  if (terminal.includes("{command}")) return fillTemplate(terminal, command)
  // A shell that is still starting drops typed text after 1,024 bytes. It sets a PATH of its own anyway.
  const { PATH: _, ...variables } = job.variables
  const typed = lineOf(withVariables({ ...job, variables }))
  switch (terminal.toLowerCase().replace(/^.*[/\\]|\.(?:app|exe)$/g, "")) {
    case "terminal":
      return appleScript(
        ['tell application "Terminal"', "activate", "do script (item 1 of argv)", "end tell"],
        typed,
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
        typed,
      )
    case "ghostty":
      if (platform !== "darwin") return [terminal.includes("/") ? terminal : "ghostty", "-e", ...command]
      // After `-e`, macOS would also open each path among the arguments as a document.
      return [
        ...["open", "-na", "Ghostty", "--args", "--window-save-state=never"],
        ...["--quit-after-last-window-closed=true", `--initial-command=${lineOf(command)}`],
      ]
    case "wt":
      return [terminal, "new-tab", ...command.map((word) => word.replaceAll(";", "\\;"))]
    case "tmux":
      return [terminal, "new-window", lineOf(command)]
    case "gnome-terminal":
      return [terminal, "--", ...command]
    case "xfce4-terminal":
    case "mate-terminal":
    case "terminator":
      return [terminal, "-x", ...command]
    default:
      return [terminal, "-e", ...command]
  }
}

/** Runs a `ledge` command in a new terminal. */
const openInTerminal: (args: ReadonlyArray<string>) => Outcome<void, Config | Home> = Effect.fnUntraced(
  function* (args) {
    const { terminal } = yield* (yield* Config).settings
    yield* startProgram(terminalCommand(process.platform, terminal, yield* ledgeJob(args)))
  },
)

/** Opens `ledge <words> <id>` once `check` passes, since a terminal may close before a refusal can be read. */
export const offerInTerminal = <Services>(
  words: ReadonlyArray<string>,
  id: string,
  check: Outcome<unknown, Services>,
): Effect.Effect<Opening, never, Services | Config | Home> => {
  const args = [...words, ...(id.startsWith("-") ? ["--"] : []), id]
  const command = lineOf(["ledge", ...args])
  return check.pipe(
    Effect.andThen(openInTerminal(args)),
    Effect.match({
      onSuccess: () => ({ command }),
      onFailure: ({ message }) => ({ command, failure: message }),
    }),
  )
}

import { joinParagraphs } from "@ledge/core/text.ts"
import { COMMON_FLAGS, usageOf } from "../arguments.ts"
import type { Command, CommandGroup } from "../command.ts"
import { bold, dim, terminalWidth } from "../terminal/output.ts"
import { section } from "./tasks.ts"

type Pair = readonly [term: string, meaning: string]

const EXAMPLES: ReadonlyArray<Pair> = [
  ["ledge", "your desk: current, backlog and pending work"],
  ['ledge add "Retry webhooks"', "a task for the repository you are in"],
  ["ledge resume retry", "start an agent on it; an id's start will do"],
  ["ledge next", "what needs you now"],
  ["ledge done retry", "finish it; `ledge undo` takes that back"],
  ["ledge standup", "done, today and blockers, ready to paste"],
]

/** A longer term has its meaning on the next line. */
const WIDEST_TERM = 32
const NARROWEST_TEXT = 20

const wrapped = (text: string, indent = 0): Array<string> =>
  terminalWidth() === Infinity
    ? [text]
    : Bun.wrapAnsi(text, Math.max(NARROWEST_TEXT, terminalWidth() - indent)).split("\n")

/** Two columns. Unlike a table's, they wrap, since no word of help may be cut off. */
const glossary = (pairs: ReadonlyArray<Pair>, style = dim): string => {
  const width = Math.max(0, ...pairs.map(([{ length }]) => (length > WIDEST_TERM ? 0 : length)))
  const margin = " ".repeat(width + 4)
  return pairs
    .map(([term, meaning]) => {
      const lead = term.length > width ? `  ${term}\n${margin}` : `  ${term.padEnd(width)}  `
      return (
        lead +
        wrapped(meaning, margin.length)
          .map((line) => style(line))
          .join(`\n${margin}`)
      )
    })
    .join("\n")
}

const summaries = (commands: ReadonlyArray<Command>): string =>
  glossary(commands.map((command) => [usageOf(command), command.summary]))

/** It fits a screen of 80 by 24, prompt included. */
export const overview = (groups: ReadonlyArray<CommandGroup>): string => {
  const names = groups.map(
    ({ title, commands }): Pair => [
      title,
      commands.flatMap(({ name, isInternal }) => (isInternal || name.includes(" ") ? [] : name)).join(" "),
    ],
  )
  return joinParagraphs(
    section("Examples", glossary(EXAMPLES)),
    section("Commands", glossary(names, String)),
    "New here? Run `ledge setup`. Add --json to any command for scripts.\n`ledge help <command>` explains one, and `ledge help --all` every one.",
  )
}

export const everyCommand = (groups: ReadonlyArray<CommandGroup>): string =>
  joinParagraphs(...groups.map(({ title, commands }) => section(title, summaries(commands))))

export const commandHelp = (command: Command, commands: ReadonlyArray<Command>): string => {
  const subcommands = commands.filter(
    ({ name, isInternal }) => !isInternal && name.startsWith(`${command.name} `),
  )
  const flags = Object.entries({ ...command.flags, ...COMMON_FLAGS }).map(
    ([name, { value, help, alias }]): Pair => [
      `--${name}${alias ? `, --${alias}` : ""}${value ? ` <${value}>` : ""}`,
      help,
    ],
  )
  return joinParagraphs(
    [bold(usageOf(command)), ...wrapped(command.summary)].join("\n"),
    wrapped(command.details ?? "").join("\n"),
    section("Subcommands", summaries(subcommands)),
    section("Flags", glossary(flags)),
  )
}

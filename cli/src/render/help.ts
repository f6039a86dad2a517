import { joinParagraphs } from "@ledge/core/text.ts"
import { COMMON_FLAGS, usageOf } from "../arguments.ts"
import type { Command, CommandGroup } from "../command.ts"
import { bold, dim } from "../terminal/output.ts"
import { cell, table } from "../terminal/table.ts"
import { section } from "./tasks.ts"

const EXAMPLES = [
  ["ledge", "your desk: current, backlog and pending work"],
  ['ledge add "Retry webhooks"', "a task for the repository you are in"],
  ['ledge todo retry "Add a queue"', "any unique start of an id will do"],
  ["ledge tick retry 1", "`ledge undo` takes it back"],
  ["ledge setup", "brief your agents at each session's start"],
] as const

export const overview = (groups: ReadonlyArray<CommandGroup>): string =>
  joinParagraphs(
    section(
      "Examples",
      table(
        EXAMPLES.map(([line, remark]) => ({ cells: [line, cell(remark, dim)] })),
        Infinity,
      ),
    ),
    section(
      "Commands",
      table(
        groups.map(({ title, commands }) => ({
          cells: [
            cell(title, dim),
            commands.flatMap(({ name }) => (name.includes(" ") ? [] : name)).join(" "),
          ],
        })),
        Infinity,
      ),
    ),
    "`ledge help <command>` explains one. Add --json to any of them for scripts.",
  )

export const commandHelp = (command: Command, commands: ReadonlyArray<Command>): string => {
  const subcommands = commands.filter(({ name }) => name.startsWith(`${command.name} `))
  const flags = Object.entries({ ...command.flags, ...COMMON_FLAGS })
  return joinParagraphs(
    `${bold(usageOf(command))}\n${command.summary}`,
    command.details,
    section(
      "Subcommands",
      table(
        subcommands.map((sub) => ({ cells: [usageOf(sub), cell(sub.summary, dim)] })),
        Infinity,
      ),
    ),
    section(
      "Flags",
      table(
        flags.map(([name, { value, help }]) => ({
          cells: [`--${name}${value ? ` <${value}>` : ""}`, cell(help, dim)],
        })),
        Infinity,
      ),
    ),
  )
}

import { join } from "node:path"
import { usageOf } from "../cli/src/arguments.ts"
import { GROUPS } from "../cli/src/commands/index.ts"

const cell = (text: string) => text.replaceAll("|", "\\|").replace(/(?<!`[^`\s]*)</g, "\\<")

const entry = (command) => {
  const flags = Object.entries(command.flags ?? {}).map(
    ([name, { value, help }]) => `- \`--${name}${value ? ` <${value}>` : ""}\`: ${cell(help)}`,
  )
  const words = `${command.summary}. ${command.details?.replaceAll("\n", " ") ?? ""}`.trim()
  return [`### \`${usageOf(command)}\``, cell(words), flags.join("\n")].filter(Boolean).join("\n\n")
}

export const REFERENCE_FILE = join(import.meta.dir, "..", "docs", "reference.md")

export const commandReference = () =>
  `${[
    "# Command reference",
    "`bun run docs` writes this page from `ledge help`. [Commands](commands.md) has what they all share.",
    ...GROUPS.flatMap(({ title, commands }) => [`## ${title}`, ...commands.map(entry)]),
  ].join("\n\n")}\n`

if (import.meta.main) await Bun.write(REFERENCE_FILE, commandReference())

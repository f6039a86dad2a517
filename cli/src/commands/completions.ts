import { settingNames } from "@ledge/core/config/setting-names.ts"
import { defaultSettings } from "@ledge/core/config/settings.ts"
import { attempt, type Outcome, Refused } from "@ledge/core/errors.ts"
import { Store } from "@ledge/core/store/store.ts"
import * as Effect from "effect/Effect"
import { COMMON_FLAGS } from "../arguments.ts"
import { type Command, command, type Flags } from "../command.ts"
import { COMPLETION_SCRIPTS } from "../render/completions.ts"

type Choice = readonly [word: string, description?: string]

/** What can stand at the cursor. The store knows the ids, and the shell knows the folders. */
type Expected = ReadonlyArray<Choice> | "ids" | "folders"

const ASKED_BY_SCRIPTS = "completions for"

const choices = (words: Iterable<string>): Array<Choice> => Array.from(words, (word) => [word])

/** From the name that help gives to a flag's value or to an argument. */
const valuesOf = (name: string): Expected => {
  if (name === "id" || name === "duplicates") return "ids"
  if (name === "path" || name === "repo") return "folders"
  if (name === "shell") return choices(COMPLETION_SCRIPTS.keys())
  return name.endsWith("day") ? choices(["today", "tomorrow"]) : []
}

const commandsUnder = (commands: ReadonlyArray<Command>, parent: ReadonlyArray<string>): Array<Choice> =>
  commands.flatMap(({ name, summary }): Array<Choice> => {
    const words = name.split(" ")
    return name !== ASKED_BY_SCRIPTS && Bun.deepEquals(words.slice(0, -1), parent)
      ? [[words.at(-1) ?? "", summary]]
      : []
  })

const argumentAfter = (
  commands: ReadonlyArray<Command>,
  { name, args = "" }: Command,
  given: ReadonlyArray<string>,
): Expected => {
  if (name === "help") return commandsUnder(commands, given)
  if (name === "config set" && given[0] === "roots") return "folders"
  const names = args.match(/[\w|]+/g) ?? []
  const next = names[given.length] ?? (args.includes("...") ? names.at(-1) : undefined) ?? ""
  const values =
    name.startsWith("config ") && next === "name" ? choices(settingNames(defaultSettings())) : valuesOf(next)
  return typeof values === "string" || given.length > 0
    ? values
    : [...commandsUnder(commands, [name]), ...values]
}

const expectedAt = (commands: ReadonlyArray<Command>, typed: ReadonlyArray<string>): Expected => {
  // Bash cuts `--repo=x` into three words, and the other shells leave it as one.
  const words = typed
    .flatMap((word) => /^(--[^=]+)=(.*)$/s.exec(word)?.slice(1) ?? word)
    .filter((word, index, all) => word !== "=" || index === all.length - 1)
  const [before, current = ""] = [words.slice(0, -1), words.at(-1)]
  const found = commands
    .filter(({ name }) => name.split(" ").every((word, index) => word === before[index]))
    .sort((a, b) => b.name.length - a.name.length)[0]
  if (found === undefined) return before.length === 0 ? commandsUnder(commands, []) : []

  const flags: Flags = { ...found.flags, ...COMMON_FLAGS }
  const valueNameOf = (word = ""): string | undefined =>
    word.startsWith("--") ? flags[word.slice(2)]?.value : undefined
  const value = valueNameOf(before.at(-1))
  if (value !== undefined) return value.includes("|") ? choices(value.split("|")) : valuesOf(value)
  if (current.startsWith("-")) return Object.entries(flags).map(([name, { help }]) => [`--${name}`, help])
  const given = before.filter((word, index) => !word.startsWith("--") && !valueNameOf(before[index - 1]))
  return argumentAfter(commands, found, given.slice(found.name.split(" ").length))
}

/** These act on a teammate's task as readily as on one's own. */
const FOR_ANY_TASK = new Set("show open note todo tick untick plan edit assign cancel team".split(" "))

const openTasksFor = (commandName = ""): Outcome<Array<Choice>, Store> =>
  Store.use((store) =>
    Effect.map(store.list, ({ tasks, others }) =>
      (commandName === "claim"
        ? others.filter(({ shared }) => shared?.owner === undefined)
        : [...tasks, ...(FOR_ANY_TASK.has(commandName) ? others : [])]
      )
        .filter(({ status }) => status !== "done")
        .map(({ id, title }): Choice => [id, title]),
    ),
  )

export const completionCommands = (everyCommand: () => ReadonlyArray<Command>): ReadonlyArray<Command> => [
  command({
    name: "completions",
    args: "<shell>",
    summary: "Print tab completion for bash, zsh or fish",
    details:
      'Put `eval "$(ledge completions zsh)"` in ~/.zshrc, likewise for bash, or `ledge completions fish | source`.',
    run: ({ args: [shell = ""] }) =>
      attempt(() => {
        const script = COMPLETION_SCRIPTS.get(shell)
        if (script === undefined)
          throw new Refused({ message: `There is no completion for "${shell}". Use bash, zsh or fish.` })
        return { json: { script }, text: () => script }
      }),
  }),
  command({
    name: ASKED_BY_SCRIPTS,
    args: "[words...]",
    isInternal: true,
    summary: "Print the choices for the last word; the shells call this",
    run: Effect.fnUntraced(function* ({ args }) {
      const expected = expectedAt(everyCommand(), args)
      const kind = expected === "folders" ? expected : "words"
      const offered =
        expected === "ids" ? yield* openTasksFor(args[0]) : expected === "folders" ? [] : expected
      return {
        json: { kind, choices: offered },
        text: () => [kind, ...offered.map((choice) => choice.join("\t"))].join("\n"),
      }
    }),
  }),
]

import { readSync } from "node:fs"
import { didYouMean } from "@ledge/core/did-you-mean.ts"
import { Refused } from "@ledge/core/errors.ts"
import { MAX_FILE_BYTES } from "@ledge/core/files.ts"
import { errorCode, messageOf } from "@ledge/core/thrown.ts"
import arg from "arg"
import type { Command, Flags, Input } from "./command.ts"

export const COMMON_FLAGS: Flags = {
  json: { help: "print JSON" },
  help: { help: "explain this command" },
}

export interface Invocation<C extends Command> extends Input<Flags> {
  readonly command: C
  readonly wantsHelp: boolean
}

const FLAG = /^(--(?:[a-z][a-z-]*)?)(?:=(.*))?$/s
/** Marks text such as `- item` or `---`, which the parser would take for a flag. No argument can hold it. */
const TEXT_MARK = "\0"

const SHORT_FLAGS: ReadonlyMap<string, string> = new Map([
  ["-h", "--help"],
  ["-y", "--yes"],
  ["-v", "--version"],
])

export const usageOf = ({ name, args }: Command): string => `ledge ${name}${args ? ` ${args}` : ""}`

const refuse = (command: Command, cause: string): Refused =>
  new Refused({ message: `${cause}\nUsage: ${usageOf(command)}. See \`ledge help ${command.name}\`.` })

/** The command that the words name, and the words after its name. */
export const findCommand = <C extends Command>(
  commands: ReadonlyArray<C>,
  words: ReadonlyArray<string>,
): [C, Array<string>] => {
  for (const length of [2, 1]) {
    const found = commands.find(
      ({ name }) => words.length >= length && name === words.slice(0, length).join(" "),
    )
    if (found) return [found, words.slice(length)]
  }
  const suggestion = didYouMean(
    words[0] ?? "",
    commands.map(({ name }) => name),
  )
  throw new Refused({ message: `There is no command "${words[0]}".${suggestion} See \`ledge help\`.` })
}

const withCommandFirst = (words: ReadonlyArray<string>): ReadonlyArray<string> => {
  const [first, ...rest] = words
  if (first === "--help" || first === "--version") return [first.slice(2), ...rest]
  if (first === "--json" && rest[0]?.startsWith("-") === false) return [...rest, first]
  return first === undefined || first.startsWith("--") ? ["list", ...words] : words
}

const parseWords = (command: Command, words: ReadonlyArray<string>): Input<Flags> => {
  const known = Object.entries({ ...COMMON_FLAGS, ...command.flags })
  const unmarked = (word: string): string => word.replace(TEXT_MARK, "")
  const spec: arg.Spec = Object.fromEntries(
    known.map(([name, { value, repeats }]) => [
      `--${name}`,
      repeats ? [unmarked] : value ? unmarked : Boolean,
    ]),
  )
  for (const [name, { alias }] of known) if (alias) spec[`--${alias}`] = `--${name}`
  const end = words.includes("--") ? words.indexOf("--") : words.length
  // The parser would read --yes=no as a yes, and cut an inline value at its first line break.
  const argv = words.flatMap((word, index) => {
    if (index > end || !word.startsWith("-")) return word
    const [, flag, value] = FLAG.exec(word) ?? []
    if (flag === undefined) return TEXT_MARK + word
    if (value !== undefined && spec[flag] === Boolean) throw refuse(command, `${flag} takes no value.`)
    return value === undefined ? flag : [flag, TEXT_MARK + value]
  })
  try {
    const { _: args, ...flags } = arg(spec, { argv })
    const named = Object.entries(flags).map(([name, value]) => [name.slice(2), value])
    return { args: args.map(unmarked), flags: Object.fromEntries(named) }
  } catch (error) {
    const flag = /--\S+/.exec(messageOf(error))?.[0] ?? ""
    if (errorCode(error) !== "ARG_UNKNOWN_OPTION") throw refuse(command, `${flag} needs a value.`)
    const suggestion = didYouMean(flag, Object.keys(spec))
    throw refuse(command, `There is no flag ${flag}.${suggestion} Put -- before text that looks like one.`)
  }
}

export const parseInvocation = <C extends Command>(
  commands: ReadonlyArray<C>,
  argv: ReadonlyArray<string>,
): Invocation<C> => {
  const end = argv.includes("--") ? argv.indexOf("--") : argv.length
  const expanded = argv.map((word, index) => (index < end && SHORT_FLAGS.get(word)) || word)
  const [command, words] = findCommand(commands, withCommandFirst(expanded))
  const { args, flags } = parseWords(command, words)
  const wantsHelp = flags.help === true
  const names = command.args?.split(" ") ?? []
  const missing = names.filter((name) => name.startsWith("<"))[args.length]
  const surplus = command.args?.includes("...") ? undefined : args[names.length]
  if (!wantsHelp && missing) throw refuse(command, `${missing.replace("...", "")} is missing.`)
  if (!wantsHelp && surplus !== undefined) {
    const suggestion = didYouMean(
      `${command.name} ${surplus}`,
      commands.map(({ name }) => name).filter((name) => name.startsWith(`${command.name} `)),
    )
    throw refuse(command, `"${surplus}" was not expected.${suggestion}`)
  }
  return { command, args, flags, wantsHelp }
}

const readInput = (): string => {
  const bytes = Buffer.allocUnsafe(MAX_FILE_BYTES + 1)
  for (let length = 0; length < bytes.length; ) {
    const more = readSync(0, bytes, length, bytes.length - length, null)
    if (more === 0) return bytes.toString("utf8", 0, length)
    length += more
  }
  throw new Refused({ message: "The text on stdin is over the 5 MB limit. Nothing was changed." })
}

/** Words typed without quotes are one text. A lone `-` reads it from stdin. */
export const textOf = (words: ReadonlyArray<string>): string =>
  words.length === 1 && words[0] === "-" ? readInput() : words.join(" ")

export const numberOf = (word: string | undefined): number => {
  if (word !== undefined && /^\d{1,15}$/.test(word)) return Number(word)
  throw new Refused({ message: `"${word}" is not a whole number.` })
}

export const choiceOf = <const Choice extends string>(
  word: string,
  choices: ReadonlyArray<Choice>,
  noun: string,
): Choice => {
  const choice = choices.find((candidate) => candidate === word.toLowerCase())
  if (choice !== undefined) return choice
  throw new Refused({ message: `There is no ${noun} "${word}". Use one of ${choices.join(", ")}.` })
}

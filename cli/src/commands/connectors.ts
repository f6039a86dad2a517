import { existsSync } from "node:fs"
import { join } from "node:path"
import { type Run, runConnectors } from "@ledge/connectors/runner.ts"
import { shellStarter, typeScriptStarter } from "@ledge/connectors/starters.ts"
import { Config } from "@ledge/core/config/config.ts"
import { Home } from "@ledge/core/config/home.ts"
import { absolutePath, withTilde } from "@ledge/core/config/locations.ts"
import { didYouMean } from "@ledge/core/did-you-mean.ts"
import { attempt, NotFound, type Outcome, Refused } from "@ledge/core/errors.ts"
import { replaceFile } from "@ledge/core/files.ts"
import { forgetRun, readHealth, refreshIfStale } from "@ledge/core/outside/cache.ts"
import { CONNECTOR_NAME, CONNECTOR_NAME_RULE, type Connector } from "@ledge/core/outside/connector.ts"
import { healthOf } from "@ledge/core/outside/health.ts"
import { joinParagraphs, shellQuote } from "@ledge/core/text.ts"
import * as Effect from "effect/Effect"
import { numberOf } from "../arguments.ts"
import { type Command, command } from "../command.ts"
import { healthTable, itemTable } from "../render/outside.ts"
import { indent } from "../render/tasks.ts"
import { progressLine } from "../terminal/output.ts"

const NONE =
  "No connectors. Try `ledge connectors add github`, `ledge connectors add calendar <file-or-url>` or `ledge connectors new <name>`."

const configured: Outcome<Array<Connector>, Config> = Config.use((config) =>
  Effect.map(config.settings, ({ connectors }) =>
    Object.entries(connectors).map(([name, entry]) => ({ name, ...entry })),
  ),
)

const find = (connectors: ReadonlyArray<Connector>, name: string): Connector => {
  const found = connectors.find((connector) => connector.name === name)
  if (found) return found
  const suggestion = didYouMean(
    name,
    connectors.map((connector) => connector.name),
  )
  throw new NotFound({ message: `There is no connector "${name}".${suggestion} See \`ledge connectors\`.` })
}

const checkNewName: (name: string) => Outcome<void, Config> = Effect.fnUntraced(function* (name) {
  if (!CONNECTOR_NAME.test(name))
    return yield* new Refused({ message: `"${name}" cannot name a connector. Use ${CONNECTOR_NAME_RULE}.` })
  // Many disks would give both names one cache file.
  const taken = (yield* configured).find((other) => other.name.toLowerCase() === name.toLowerCase())
  if (taken)
    return yield* new Refused({
      message: `There is already a connector "${taken.name}". Choose another name, or run \`ledge connectors remove ${taken.name}\`.`,
    })
})

const calendarSource = (typed: string): string => {
  if (/^(?:(?:https?|webcals?):\/\/|env:)/i.test(typed)) return typed
  const listMark = typed.startsWith("@") ? "@" : ""
  const file = absolutePath(typed.slice(listMark.length), ".")
  if (existsSync(file)) return listMark + file
  throw new NotFound({
    message: `There is no file ${file}. Give an iCalendar file, a URL, env:VARIABLE or @file-with-urls.`,
  })
}

const builtinCommand = (name: string, args: ReadonlyArray<string>): string => {
  if (name === "calendar" && args.length === 0)
    throw new Refused({ message: "Name the calendar: `ledge connectors add calendar <file-or-url>`." })
  const words = name === "calendar" ? args.map(calendarSource) : args
  return ["ledge", "connectors", "builtin", name, ...words].map(shellQuote).join(" ")
}

/** One argument is shell text. Several are words that the user's shell has already split. */
const commandOf = (name: string, words: ReadonlyArray<string>): string => {
  if (name === "github" || name === "calendar") return builtinCommand(name, words)
  const [first = ""] = words
  if (first.trim() === "")
    throw new Refused({ message: `Give the command to run: \`ledge connectors add ${name} '<command>'\`.` })
  // It will run in the home folder, and not in this one.
  const anchored = (word: string): string =>
    /^\.\.?[/\\]/.test(word) && existsSync(word) ? absolutePath(word, ".") : word
  return words.length === 1 && anchored(first) === first
    ? first
    : words.map(anchored).map(shellQuote).join(" ")
}

const list = (name: string): Command =>
  command({
    name,
    summary: "List the connectors, with the age of each result and any error",
    run: Effect.fnUntraced(function* () {
      const paths = yield* Home
      yield* configured
      const health = readHealth(paths)
      refreshIfStale(paths)
      return { json: health, text: () => healthTable(health) || NONE }
    }),
  })

const add = command({
  name: "connectors add",
  args: "<name> [command...]",
  summary: "Add github, calendar <file-or-url>, or a shell command of your own",
  details: "Quote a command that has pipes, variables or flags. It runs in your home folder.",
  flags: {
    as: { value: "name", help: "another name, as for a second calendar" },
    interval: { value: "minutes", help: "between runs" },
    timeout: { value: "seconds", help: "until a run is stopped" },
  },
  run: Effect.fnUntraced(function* ({ args: [kind = "", ...words], flags }) {
    const name = flags.as ?? kind
    yield* checkNewName(name)
    const entry = yield* attempt(() => ({
      command: commandOf(kind, words),
      ...(flags.interval !== undefined && { intervalMinutes: numberOf(flags.interval) }),
      ...(flags.timeout !== undefined && { timeoutSeconds: numberOf(flags.timeout) }),
    }))
    yield* (yield* Config).set({ [`connectors.${name}`]: entry })
    return { json: { name }, text: () => `Added ${name}. Try it with \`ledge connectors run ${name}\`.` }
  }),
})

const create = command({
  name: "connectors new",
  args: "<name>",
  summary: "Write a working connector for you to edit, and add it",
  flags: { typescript: { help: "in TypeScript instead of shell" } },
  run: Effect.fnUntraced(function* ({ args: [name = ""], flags }) {
    yield* checkNewName(name)
    const { extension, program, text } = flags.typescript ? typeScriptStarter() : shellStarter()
    const file = join((yield* Home).root, "connectors", `${name}.${extension}`)
    const shellText = `${program} ${shellQuote(file)}`
    if (existsSync(file))
      return yield* new Refused({
        message: `${withTilde(file)} exists. Add it with \`ledge connectors add ${name} ${shellText}\`.`,
      })
    yield* attempt(() => replaceFile(file, text))
    yield* (yield* Config).set({ [`connectors.${name}`]: { command: shellText } })
    return {
      json: { name, file },
      text: () => `Added ${name}. Edit ${withTilde(file)}, and try it with \`ledge connectors run ${name}\`.`,
    }
  }),
})

const remove = command({
  name: "connectors remove",
  args: "<name>",
  summary: "Remove a connector and its result; its script stays",
  run: Effect.fnUntraced(function* ({ args: [name = ""] }) {
    const [paths, connectors] = [yield* Home, yield* configured]
    yield* attempt(() => find(connectors, name))
    yield* (yield* Config).set({ [`connectors.${name}`]: undefined })
    yield* attempt(() => forgetRun(paths, name))
    return { json: { name }, text: () => `Removed ${name}.` }
  }),
})

const describeRun = ({ name, record, rejected }: Run): string =>
  [healthTable([{ ...healthOf(name, record), rejected }]), !record.error && indent(itemTable(record.items))]
    .filter(Boolean)
    .join("\n")

const complaintsOf = ({ name, record, rejected, stderr }: Run): Array<string> =>
  [stderr, record.error ? rejected.slice(1).join("\n") : ""].flatMap((text) =>
    text ? `${name}:\n${indent(text)}` : [],
  )

const run = command({
  name: "connectors run",
  args: "[name...]",
  summary: "Run connectors now, and show their items and errors in full",
  details: "It exits 1 when one fails or prints a bad item.",
  run: Effect.fnUntraced(function* ({ args }) {
    const all = yield* configured
    const chosen =
      args.length > 0 ? yield* attempt(() => [...new Set<string>(args)].map((name) => find(all, name))) : all
    const progress = progressLine("Running connectors")
    let ended = 0
    const ticking = setInterval(() => progress(ended, chosen.length), 200)
    const runs = yield* runConnectors(chosen, () => progress(++ended, chosen.length)).pipe(
      Effect.ensuring(Effect.sync(() => clearInterval(ticking))),
    )
    return {
      json: runs.map(({ name, record, rejected, stderr }) => ({
        ...healthOf(name, record),
        items: record.items,
        rejected,
        stderr,
      })),
      text: () => joinParagraphs(...runs.map(describeRun)) || NONE,
      notices: runs.flatMap(complaintsOf),
      exitCode: runs.some(({ record, rejected }) => record.error || rejected.length > 0) ? 1 : 0,
    }
  }),
})

export const connectorCommands: ReadonlyArray<Command> = [
  list("connectors"),
  list("connectors list"),
  add,
  create,
  run,
  remove,
]

import { Config } from "@ledge/core/config/config.ts"
import { absolutePath, withTilde } from "@ledge/core/config/locations.ts"
import { settingNames, valueAt } from "@ledge/core/config/setting-names.ts"
import { defaultSettings } from "@ledge/core/config/settings.ts"
import { attempt, Refused } from "@ledge/core/errors.ts"
import { CONNECTOR_DEFAULTS } from "@ledge/core/outside/connector.ts"
import { didYouMean } from "@ledge/core/suggest.ts"
import * as Effect from "effect/Effect"
import { type Command, command } from "../command.ts"

const parseJson = (text: string): unknown => {
  try {
    return JSON.parse(text)
  } catch {
    return text
  }
}

/** Reads words as the type that the setting has, so that nobody needs to quote JSON. */
const typedValue = (name: string, words: ReadonlyArray<string>): unknown => {
  const defaults = defaultSettings()
  const path = name.split(".")
  const usual =
    path[0] === "connectors" && path.length === 3
      ? valueAt({ command: "", ...CONNECTOR_DEFAULTS }, path.slice(2))
      : valueAt(defaults, path)
  if (usual === undefined) {
    throw new Refused({
      message: `There is no setting "${name}".${didYouMean(name, settingNames(defaults))}`,
    })
  }
  if (typeof usual === "string") return words.join(" ")
  const parsed = parseJson(words.join(" "))
  if (!Array.isArray(usual) || Array.isArray(parsed)) return parsed
  return name === "roots" ? words.map((path) => withTilde(absolutePath(path, "."))) : words
}

const formatValue = (value: unknown): string => (typeof value === "string" ? value : JSON.stringify(value))

const showAll = (name: string): Command =>
  command({
    name,
    summary: "Print every setting, defaults included",
    run: () => Config.use((config) => Effect.map(config.everything, (json) => ({ json }))),
  })

const get = command({
  name: "config get",
  args: "<name>",
  summary: "Print one setting, such as scan.maxDepth",
  run: ({ args: [name = ""] }) =>
    Config.use((config) => Effect.map(config.get(name), (json) => ({ json, text: () => formatValue(json) }))),
})

const set = command({
  name: "config set",
  args: "<name> <value...>",
  summary: "Change one setting; a list takes several values",
  run: Effect.fnUntraced(function* ({ args: [name = "", ...words] }) {
    const value = yield* attempt(() => typedValue(name, words))
    yield* (yield* Config).set({ [name]: value })
    return { json: value, text: () => `${name} is ${formatValue(value)}.` }
  }),
})

export const configCommands: ReadonlyArray<Command> = [showAll("config"), showAll("config show"), get, set]

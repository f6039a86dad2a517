import { Config } from "@ledge/core/config/config.ts"
import { absolutePath, withTilde } from "@ledge/core/config/locations.ts"
import { placeOfSetting } from "@ledge/core/config/named-settings.ts"
import { type JsonObject, settingNames, valueAt } from "@ledge/core/config/setting-names.ts"
import { defaultSettings } from "@ledge/core/config/settings.ts"
import { didYouMean } from "@ledge/core/did-you-mean.ts"
import { attempt, NotFound, Refused } from "@ledge/core/errors.ts"
import * as Effect from "effect/Effect"
import * as Predicate from "effect/Predicate"
import { type Command, command } from "../command.ts"

const parseJson = (text: string): unknown => {
  try {
    return JSON.parse(text)
  } catch {
    return text
  }
}

/** Reads words as the type that `usual` has, so that nobody needs to quote JSON. */
const valueLike = (usual: unknown, name: string, words: ReadonlyArray<string>): unknown => {
  if (typeof usual === "string") return words.join(" ")
  const parsed = parseJson(words.join(" "))
  if (Array.isArray(usual) && !Array.isArray(parsed))
    return /^(?:roots$|projects\.)/.test(name)
      ? words.map((path) => withTilde(absolutePath(path, ".")))
      : words
  if (!Predicate.isObject(usual) || Predicate.isObject(parsed)) return parsed
  const fields = words.map((word) => {
    const [, field = "", text = ""] = /^(\w+)=(.*)$/s.exec(word) ?? []
    if (Object.hasOwn(usual, field)) return [field, valueLike(usual[field], `${name}.${field}`, [text])]
    const parts = Object.keys(usual).join(", ") || "names of your own"
    throw new Refused({ message: `${name} holds ${parts}. Set ${name}.<part>, or give part=value for each.` })
  })
  return Object.fromEntries(fields)
}

/** What to set, by name. Parts given as `part=value` leave the others as they are. */
const valuesOf = (name: string, words: ReadonlyArray<string>, current: JsonObject): JsonObject => {
  const [defaults, { path, sample }] = [defaultSettings(), placeOfSetting(name)]
  const usual = sample ?? valueAt(defaults, path)
  if (usual === undefined)
    throw new NotFound({
      message: `There is no setting "${name}".${didYouMean(name, settingNames(defaults))}`,
    })
  const isThere = (some: ReadonlyArray<string>): boolean => valueAt(current, some) !== undefined
  if (path[0] === "prices" && path.length === 3 && !isThere(path.slice(0, 2)))
    throw new Refused({
      message: `A new price needs both its parts: ledge config set prices.${path[1]} input=3 output=15`,
    })
  const value = valueLike(usual, name, words)
  return Predicate.isObject(value) && isThere(path) && !words[0]?.startsWith("{")
    ? Object.fromEntries(Object.entries(value).map(([part, given]) => [`${name}.${part}`, given]))
    : { [name]: value }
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
  details: "A group takes part=value, as in `ledge config set prices.my-model input=3 output=15`.",
  run: Effect.fnUntraced(function* ({ args: [name = "", ...words] }) {
    const config = yield* Config
    const current = yield* config.everything
    yield* config.set(yield* attempt(() => valuesOf(name, words, current)))
    const value = yield* config.get(name)
    return { json: value, text: () => `${name} is ${formatValue(value)}.` }
  }),
})

const unset = command({
  name: "config unset",
  args: "<name>",
  summary: "Return a setting to its default, or remove one that you named",
  run: Effect.fnUntraced(function* ({ args: [name = ""] }) {
    const config = yield* Config
    yield* config.get(name)
    yield* config.set({ [name]: undefined })
    const value = valueAt(yield* config.everything, placeOfSetting(name).path)
    return {
      json: value ?? null,
      text: () => (value === undefined ? `Removed ${name}.` : `${name} is ${formatValue(value)}.`),
    }
  }),
})

export const configCommands: ReadonlyArray<Command> = [
  showAll("config"),
  showAll("config show"),
  get,
  set,
  unset,
]

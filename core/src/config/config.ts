import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { didYouMean } from "../did-you-mean.ts"
import { attempt, NotFound, type Outcome, type Problem, Refused, Unreadable } from "../errors.ts"
import { hashText, readCache, readText, writeCache } from "../files.ts"
import { bundleFolder, entryFile } from "../install.ts"
import { Journal } from "../store/journal.ts"
import { messageOf } from "../thrown.ts"
import type * as Parser from "./config-file.ts"
import { Home } from "./home.ts"
import { placeOfSetting } from "./named-settings.ts"
import type { Paths } from "./paths.ts"
import { type JsonObject, settingNames, valueAt } from "./setting-names.ts"
import type { Settings } from "./settings.ts"

interface ConfigMethods {
  /** Read afresh each time, since any editor may change the file. */
  readonly settings: Outcome<Settings>
  /** For views that must go on when config.json is broken. */
  readonly settingsOrDefaults: Outcome<{
    readonly settings: Settings
    readonly problems: ReadonlyArray<Problem>
  }>
  /** The settings together with the keys that Ledge does not know. */
  readonly everything: Outcome<JsonObject>
  get(name: string): Outcome<unknown>
  /** Sets values by dotted name. `undefined` returns one to its default. */
  set(values: JsonObject): Outcome<void>
}

export class Config extends Context.Service<Config, ConfigMethods>()("ledge/core/Config") {
  static readonly layer: Layer.Layer<Config, never, Home | Journal> = Layer.effect(
    Config,
    Effect.gen(function* () {
      return make(yield* Home, yield* Journal)
    }),
  )
}

const parser = (): typeof Parser => require(entryFile("core/src/config/config-file.ts"))

const parseConfig = (text: string, file: string): Parser.ConfigFile => {
  const parsed = parser().parseConfig(text, file)
  if ("cause" in parsed) throw Unreadable.at(parsed)
  return parsed
}

/** Decoded settings hold for one text of the file, read by one build of the code. */
interface Decoded {
  readonly key: string
  readonly settings: Settings
}

const make = ({ config: file, decodedSettings }: Paths, journal: Journal["Service"]): ConfigMethods => {
  let last: Decoded | undefined

  const readSettings = (): Settings => {
    const text = readText(file) ?? ""
    const key = hashText(`${bundleFolder}\n${text}`)
    if (bundleFolder) last ??= readCache<Decoded>(decodedSettings)
    if (last?.key === key) return last.settings
    last = { key, settings: parseConfig(text, file).settings }
    if (bundleFolder) writeCache(decodedSettings, last)
    return last.settings
  }

  const readMerged = (): JsonObject => parseConfig(readText(file) ?? "", file).merged

  const get = (name: string): unknown => {
    const merged = readMerged()
    const value = valueAt(merged, placeOfSetting(name).path)
    if (value !== undefined) return value
    throw new NotFound({ message: `There is no setting "${name}".${didYouMean(name, settingNames(merged))}` })
  }

  const patch = (text: string, [name, value]: readonly [string, unknown]): string => {
    try {
      const patched = parser().patchConfig(text, placeOfSetting(name).path, value)
      parseConfig(patched, file)
      return patched
    } catch (error) {
      const cause = error instanceof Unreadable ? error.problem.cause : `${name}: ${messageOf(error)}`
      throw new Refused({ message: `Nothing was changed. ${cause}` })
    }
  }

  const settings = attempt(readSettings)

  return {
    settings,
    settingsOrDefaults: settings.pipe(
      Effect.map((value) => ({ settings: value, problems: [] })),
      Effect.catchTag("Unreadable", ({ problem }) =>
        Effect.succeed({ settings: parseConfig("", file).settings, problems: [problem] }),
      ),
    ),
    everything: attempt(readMerged),
    get: (name) => attempt(() => get(name)),
    set: (values) =>
      journal.commit(() => {
        const before = readText(file)
        parseConfig(before ?? "", file)
        const after = Object.entries(values).reduce(patch, before ?? "{}\n")
        const summary = `set ${Object.keys(values).join(", ")}`
        return { summary, changes: [{ file, before, after }], result: undefined }
      }),
  }
}

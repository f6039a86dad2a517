import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { attempt, NotFound, type Outcome, type Problem, Refused, Unreadable } from "../errors.ts"
import { readText } from "../files.ts"
import { Journal } from "../store/journal.ts"
import { didYouMean } from "../suggest.ts"
import { messageOf } from "../thrown.ts"
import {
  type ConfigFile,
  type JsonObject,
  parseConfig,
  patchConfig,
  settingNames,
  valueAt,
} from "./config-file.ts"
import { Home } from "./home.ts"
import { defaultSettings, type Settings } from "./settings.ts"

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
      return make((yield* Home).config, yield* Journal)
    }),
  )
}

const make = (file: string, journal: Journal["Service"]): ConfigMethods => {
  let last: { readonly text: string; readonly parsed: ConfigFile } | undefined

  const read = (): ConfigFile => {
    const text = readText(file) ?? ""
    if (last?.text !== text) last = { text, parsed: parseConfig(text, file) }
    return last.parsed
  }

  const get = (name: string): unknown => {
    const { merged } = read()
    const value = valueAt(merged, name.split("."))
    if (value !== undefined) return value
    throw new NotFound({ message: `There is no setting "${name}".${didYouMean(name, settingNames(merged))}` })
  }

  const patch = (text: string, [name, value]: readonly [string, unknown]): string => {
    try {
      const patched = patchConfig(text, name.split("."), value)
      parseConfig(patched, file)
      return patched
    } catch (error) {
      const cause = error instanceof Unreadable ? error.problem.cause : `${name}: ${messageOf(error)}`
      throw new Refused({ message: `Nothing was changed. ${cause}` })
    }
  }

  const settings = attempt(() => read().settings)

  return {
    settings,
    settingsOrDefaults: settings.pipe(
      Effect.map((value) => ({ settings: value, problems: [] })),
      Effect.catchTag("Unreadable", ({ problem }) =>
        Effect.succeed({ settings: defaultSettings(), problems: [problem] }),
      ),
    ),
    everything: attempt(() => read().merged),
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

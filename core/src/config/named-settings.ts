import { CONNECTOR_DEFAULTS } from "../outside/connector.ts"
import { type JsonObject, valueAt } from "./setting-names.ts"

/** The settings whose keys the person chooses, each with an entry that shows its types. */
const SAMPLES: JsonObject = {
  connectors: { command: "", ...CONNECTOR_DEFAULTS },
  projects: [],
  prices: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 },
  "report.destinations": { command: "", timeoutSeconds: 0 },
}

export interface SettingPlace {
  readonly path: ReadonlyArray<string>
  /** Under a chosen key, a value of the type that belongs there. */
  readonly sample?: unknown
}

/** Splits a dotted name. A chosen key may hold dots itself, as in `prices.gpt-5.5.input`. */
export const placeOfSetting = (name: string): SettingPlace => {
  const parent = Object.keys(SAMPLES).find((known) => name.startsWith(`${known}.`) && name !== `${known}.`)
  if (parent === undefined) return { path: name.split(".") }
  const [above, words] = [parent.split("."), name.slice(parent.length + 1).split(".")]
  const field = words.length > 1 ? valueAt(SAMPLES, [parent, ...words.slice(-1)]) : undefined
  return field === undefined
    ? { path: [...above, words.join(".")], sample: SAMPLES[parent] }
    : { path: [...above, words.slice(0, -1).join("."), ...words.slice(-1)], sample: field }
}

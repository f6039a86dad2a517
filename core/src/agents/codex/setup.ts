import { join } from "node:path"
import * as Effect from "effect/Effect"
import { ledgeHome, withTilde } from "../../config/locations.ts"
import { attempt, Unreadable } from "../../errors.ts"
import { listFolder, readText, replaceFile } from "../../files.ts"
import { installRoot } from "../../install.ts"
import { messageOf } from "../../thrown.ts"
import type { AgentSetup, HookHealth } from "../agent.ts"
import { type Fields, fieldsOf, listOf, parseFields } from "../loose.ts"
import { MARKETPLACE, PLUGIN, runPluginCommand } from "../plugin.ts"
import { codexHome } from "./files.ts"

const HOOKS_FILE = "hooks/hooks.json"
/** A table in which Codex recorded the person's answer about one of Ledge's hooks. */
const TRUST_TABLE =
  /(?:^\r?\n)?^\[hooks\.state\."ledge@ledge:[^"\n]*"\]\r?\n(?:(?:[ \t]*(?:#.*)?\r?\n)*[ \t]*\w.*(?:\r?\n|$))*/gm
const EMPTY_STATE_TABLE = /\r?\n\[hooks\.state\]\r?\n(?=\s*(?:\[(?!hooks\.state\.)|$))/

const configFile = (): string => join(codexHome(), "config.toml")

const readConfig = (): Fields => {
  const file = configFile()
  const text = readText(file) ?? ""
  try {
    return fieldsOf(Bun.TOML.parse(text))
  } catch (error) {
    throw Unreadable.at({ file, line: 1, cause: `invalid TOML: ${messageOf(error)}` })
  }
}

/** Codex keeps trust after a plugin is gone, where it would pass for trust in the next version's hooks. */
const forgetTrust = (): void => {
  const before = readText(configFile()) ?? ""
  const after = before.replace(TRUST_TABLE, "")
  if (after !== before) replaceFile(configFile(), after.replace(EMPTY_STATE_TABLE, ""))
}

const remove: AgentSetup["remove"] = Effect.fnUntraced(function* (program) {
  const { plugins, marketplaces } = yield* attempt(readConfig)
  if (PLUGIN in fieldsOf(plugins)) yield* runPluginCommand(program, "remove", PLUGIN)
  if (MARKETPLACE in fieldsOf(marketplaces))
    yield* runPluginCommand(program, "marketplace", "remove", MARKETPLACE)
  yield* attempt(forgetTrust)
})

/** The name under which Codex records its trust in each hook, such as `ledge@ledge:hooks/hooks.json:stop:0:0`. */
const trustKeys = (hooksJson: string): Array<string> =>
  Object.entries(fieldsOf(parseFields(hooksJson).hooks)).flatMap(([event, groups]) => {
    // Codex has no such event, and so is never asked about it.
    if (event === "Notification") return []
    const prefix = `${PLUGIN}:${HOOKS_FILE}:${event.replace(/\B[A-Z]/g, "_$&").toLowerCase()}`
    return listOf(groups).flatMap((group, groupIndex) =>
      listOf(fieldsOf(group).hooks).map((_, index) => `${prefix}:${groupIndex}:${index}`),
    )
  })

/** From files alone: Codex's own listings may go online. */
const health = (): HookHealth => {
  const config = readConfig()
  const entry = fieldsOf(config.plugins)[PLUGIN]
  if (entry === undefined) return { isWired: false, detail: "the plugin is not installed" }
  if (fieldsOf(entry).enabled === false) return { isWired: false, detail: "the plugin is disabled" }

  const hooksJson = readText(join(installRoot, "plugin", HOOKS_FILE)) ?? ""
  const copies = join(codexHome(), "plugins", "cache", MARKETPLACE, "ledge")
  if (!listFolder(copies).some((version) => readText(join(copies, version, HOOKS_FILE)) === hooksJson))
    return { isWired: false, detail: "its copy of the plugin is missing or out of date" }

  const switchedOff = ["hooks", "plugins"].find((feature) => fieldsOf(config.features)[feature] === false)
  if (switchedOff) {
    const manualFix = `Remove features.${switchedOff} from ${withTilde(configFile())}.`
    return { isWired: true, detail: `${switchedOff} are turned off`, manualFix }
  }
  const answers = trustKeys(hooksJson).map((key) => fieldsOf(fieldsOf(fieldsOf(config.hooks).state)[key]))
  if (answers.every(({ trusted_hash, enabled }) => trusted_hash !== undefined && enabled !== false))
    return { isWired: true, detail: "the plugin is installed and its hooks are trusted" }
  return {
    isWired: true,
    detail: "it skips Ledge's hooks until you trust them",
    manualFix: "Start `codex` and trust them when it asks, or under /hooks.",
  }
}

export const codexSetup: AgentSetup = {
  name: "codex",
  label: "Codex",
  describe: () => `install the ${PLUGIN} plugin (hooks, a skill) in ${withTilde(codexHome())}`,
  advice: () =>
    `its sandbox keeps the agent from changing tasks. To allow that, add "${withTilde(ledgeHome())}" to writable_roots under [sandbox_workspace_write] in ${withTilde(configFile())}.`,
  remove,
  install: Effect.fnUntraced(function* (program) {
    yield* remove(program)
    yield* runPluginCommand(program, "marketplace", "add", installRoot)
    yield* runPluginCommand(program, "add", PLUGIN)
  }),
  health: () => attempt(health),
}

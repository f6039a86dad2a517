import { join } from "node:path"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { withTilde } from "../../config/locations.ts"
import { type Outcome, SystemFailure } from "../../errors.ts"
import { readJson } from "../../files.ts"
import { installRoot } from "../../install.ts"
import type { AgentSetup } from "../agent.ts"
import { MARKETPLACE, PLUGIN, runPluginCommand } from "../plugin.ts"
import { claudeHome } from "./home.ts"

const Plugin = Schema.Struct({
  id: Schema.String,
  enabled: Schema.Boolean,
  errors: Schema.optional(Schema.Array(Schema.Unknown)),
})
const Marketplace = Schema.Struct({ name: Schema.String, path: Schema.optional(Schema.String) })
const HooksOff = Schema.Struct({ disableAllHooks: Schema.Literal(true) })

const listOf = <A>(item: Schema.Codec<A>, output: Outcome<string>): Outcome<ReadonlyArray<A>> =>
  output.pipe(
    Effect.flatMap(Schema.decodeEffect(Schema.fromJsonString(Schema.Array(item)))),
    Effect.catchTag(
      "SchemaError",
      () => new SystemFailure({ message: "Claude Code is too old for plugins. Update it." }),
    ),
  )

const findPlugin = (program: string): Outcome<typeof Plugin.Type | undefined> =>
  Effect.map(listOf(Plugin, runPluginCommand(program, "list", "--json")), (all) =>
    all.find(({ id }) => id === PLUGIN),
  )

const findMarketplace = (program: string): Outcome<typeof Marketplace.Type | undefined> =>
  Effect.map(listOf(Marketplace, runPluginCommand(program, "marketplace", "list", "--json")), (all) =>
    all.find(({ name }) => name === MARKETPLACE),
  )

const remove: AgentSetup["remove"] = Effect.fnUntraced(function* (program) {
  if (yield* findPlugin(program)) yield* runPluginCommand(program, "uninstall", PLUGIN)
  if (yield* findMarketplace(program)) yield* runPluginCommand(program, "marketplace", "remove", MARKETPLACE)
})

export const claudeSetup: AgentSetup = {
  name: "claude",
  label: "Claude Code",
  describe: () => `install the ${PLUGIN} plugin (hooks, /ledge, a skill) in ${withTilde(claudeHome())}`,
  remove,
  install: Effect.fnUntraced(function* (program) {
    // Starting afresh also repairs a plugin that is disabled or points at a moved install.
    yield* remove(program)
    yield* runPluginCommand(program, "marketplace", "add", installRoot)
    yield* runPluginCommand(program, "install", PLUGIN)
  }),
  health: Effect.fnUntraced(function* (program) {
    const found = yield* findPlugin(program)
    const settings = join(claudeHome(), "settings.json")
    if (found === undefined) return { isWired: false, detail: "the plugin is not installed" }
    if (!found.enabled) return { isWired: false, detail: "the plugin is disabled" }
    if (found.errors?.length)
      return { isWired: false, detail: `the plugin does not load: ${JSON.stringify(found.errors[0])}` }
    if (Schema.is(HooksOff)(readJson(settings))) {
      return {
        isWired: false,
        detail: `disableAllHooks in ${withTilde(settings)} turns every hook off; remove it`,
      }
    }
    return { isWired: true, detail: "the plugin is installed and enabled" }
  }),
}

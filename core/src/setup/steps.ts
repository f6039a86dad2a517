import { rmSync } from "node:fs"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { installedAgents } from "../agents/installed.ts"
import { Config } from "../config/config.ts"
import { Home } from "../config/home.ts"
import { withTilde } from "../config/locations.ts"
import { attempt, type Outcome } from "../errors.ts"
import { formatJson, readJson, replaceFile } from "../files.ts"
import { count } from "../text.ts"
import { likelyRoots } from "./roots.ts"

/** One change, described before it is made. */
export interface Step {
  readonly description: string
  readonly run: Outcome<void>
}

/** The roots that setup added, so that removal leaves the person's own. */
const Receipt = Schema.Struct({ roots: Schema.Array(Schema.String) })

const addedRoots = (file: string): ReadonlyArray<string> => {
  const receipt = readJson(file)
  return Schema.is(Receipt)(receipt) ? receipt.roots : []
}

export const setupSteps: Outcome<Array<Step>, Home | Config> = Effect.gen(function* () {
  const [paths, config] = [yield* Home, yield* Config]
  const settings = yield* config.settings
  const steps: Array<Step> = []
  for (const agent of installedAgents(settings)) {
    if ((yield* agent.health(agent.program)).isWired) continue
    steps.push({ description: `${agent.label}: ${agent.describe()}`, run: agent.install(agent.program) })
  }
  const found = likelyRoots(settings)
  if (found.length === 0) return steps
  const roots = found.map(({ root }) => root)
  const listed = found.map(
    ({ root, repositories }) => `${root} (${count(repositories, "repository", "repositories")})`,
  )
  steps.push({
    description: `Scan ${listed.join(", ")} for pending work, by adding to roots in ${withTilde(paths.config)}`,
    run: Effect.andThen(
      attempt(() => replaceFile(paths.setup, formatJson({ roots: [...addedRoots(paths.setup), ...roots] }))),
      config.set({ roots: [...settings.roots, ...roots] }),
    ),
  })
  return steps
})

export const removalSteps: Outcome<Array<Step>, Home | Config> = Effect.gen(function* () {
  const [paths, config] = [yield* Home, yield* Config]
  const settings = yield* config.settings
  const steps = installedAgents(settings).map((agent) => ({
    description: `${agent.label}: take out Ledge's hooks and plugin`,
    run: agent.remove(agent.program),
  }))
  const added = addedRoots(paths.setup)
  if (added.length === 0) return steps
  return [
    ...steps,
    {
      description: `Take ${added.join(", ")} out of roots in ${withTilde(paths.config)}`,
      run: Effect.andThen(
        config.set({ roots: settings.roots.filter((root) => !added.includes(root)) }),
        attempt(() => rmSync(paths.setup)),
      ),
    },
  ]
})

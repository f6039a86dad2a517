import { rmSync } from "node:fs"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { installedAgents } from "../agents/installed.ts"
import { Config } from "../config/config.ts"
import { Home } from "../config/home.ts"
import { withTilde } from "../config/locations.ts"
import type { Settings } from "../config/settings.ts"
import { attempt, type Outcome } from "../errors.ts"
import { formatJson, readJson, replaceFile } from "../files.ts"
import { History } from "../history/history.ts"
import { count } from "../text.ts"
import { likelyRoots } from "./roots.ts"
import { hasSkill, installSkill, removeSkill, skillFolder } from "./skill.ts"

/** One change, described before it is made. */
export interface Step {
  readonly description: string
  readonly run: Outcome<void>
}

const Words = Schema.Array(Schema.String)

/** What setup added to the settings, so that removal leaves the person's own. */
const Receipt = Schema.Struct({ roots: Schema.optional(Words), "history.agents": Schema.optional(Words) })
type ListSetting = keyof typeof Receipt.Type

const readReceipt = (file: string): typeof Receipt.Type => {
  const receipt = readJson(file)
  return Schema.is(Receipt)(receipt) ? receipt : {}
}

const listsOf = (settings: Settings): Record<ListSetting, ReadonlyArray<string>> => ({
  roots: settings.roots,
  "history.agents": settings.history.agents,
})

export const setupSteps: Outcome<Array<Step>, Home | Config | History> = Effect.gen(function* () {
  const [paths, config, history] = [yield* Home, yield* Config, yield* History]
  const settings = yield* config.settings
  const extend = (name: ListSetting, added: ReadonlyArray<string>): Outcome<void> =>
    Effect.andThen(
      attempt(() => {
        const receipt = readReceipt(paths.setup)
        replaceFile(paths.setup, formatJson({ ...receipt, [name]: [...(receipt[name] ?? []), ...added] }))
      }),
      config.set({ [name]: [...listsOf(settings)[name], ...added] }),
    )

  const steps: Array<Step> = []
  const agents = installedAgents(settings)
  for (const agent of agents) {
    if ((yield* agent.health(agent.program)).isWired) continue
    steps.push({ description: `${agent.label}: ${agent.describe()}`, run: agent.install(agent.program) })
  }
  const found = likelyRoots(settings)
  if (found.length > 0) {
    const listed = found.map(
      ({ root, repositories }) => `${root} (${count(repositories, "repository", "repositories")})`,
    )
    steps.push({
      description: `Scan ${listed.join(", ")} for pending work, by adding to roots in ${withTilde(paths.config)}`,
      run: extend(
        "roots",
        found.map(({ root }) => root),
      ),
    })
  }
  const unread = agents.filter(({ name }) => !settings.history.agents.includes(name))
  if (unread.length > 0) {
    steps.push({
      description: `Keep a searchable history of the sessions of ${unread.map(({ label }) => label).join(", ")} in ${withTilde(paths.history)}, with secrets redacted`,
      run: Effect.andThen(
        extend(
          "history.agents",
          unread.map(({ name }) => name),
        ),
        history.catchUp(),
      ),
    })
  }
  return steps
})

export const removalSteps: Outcome<Array<Step>, Home | Config> = Effect.gen(function* () {
  const [paths, config] = [yield* Home, yield* Config]
  const settings = yield* config.settings
  const steps = installedAgents(settings).map((agent) => ({
    description: `${agent.label}: take out Ledge's hooks and plugin`,
    run: agent.remove(agent.program),
  }))
  if (yield* attempt(hasSkill))
    steps.push({
      description: `Remove the skill from ${withTilde(skillFolder())}`,
      run: attempt(removeSkill),
    })
  const added = Object.entries(readReceipt(paths.setup)) as Array<[ListSetting, ReadonlyArray<string>]>
  if (added.length === 0) return steps
  const remaining = added.map(([name, words]) => [
    name,
    listsOf(settings)[name].filter((word) => !words.includes(word)),
  ])
  return [
    ...steps,
    {
      description: `Take ${added.map(([name, words]) => `${words.join(", ")} out of ${name}`).join(" and ")} in ${withTilde(paths.config)}`,
      run: Effect.andThen(
        config.set(Object.fromEntries(remaining)),
        attempt(() => rmSync(paths.setup)),
      ),
    },
  ]
})

export const skillStep = (): Step => ({
  description: `Put the skill in ${withTilde(skillFolder())}, for any agent that reads that folder`,
  run: attempt(installSkill),
})

import { installedAgents } from "@ledge/core/agents/installed.ts"
import { Config } from "@ledge/core/config/config.ts"
import { Home } from "@ledge/core/config/home.ts"
import { withTilde } from "@ledge/core/config/locations.ts"
import { checkPath } from "@ledge/core/setup/checks.ts"
import { initStore } from "@ledge/core/setup/init.ts"
import { removalSteps, setupSteps, skillStep } from "@ledge/core/setup/steps.ts"
import { describeSummariser } from "@ledge/core/summariser/health.ts"
import * as Effect from "effect/Effect"
import { type Command, command } from "../command.ts"
import { printMessage } from "../terminal/output.ts"
import { agreement, YES_FLAG } from "./agreement.ts"

export const setup: Command = command({
  name: "setup",
  summary: "Connect the agents on this machine, and find your code",
  details: "It lists its changes and asks first. Your tasks are never removed.",
  flags: {
    ...YES_FLAG,
    skill: { help: "also put the skill in ~/.agents/skills, for other agents" },
    remove: { help: "take out what setup put in" },
  },
  run: Effect.fnUntraced(function* ({ flags }) {
    const steps = flags.remove
      ? yield* removalSteps
      : [...(yield* setupSteps), ...(flags.skill ? [skillStep()] : [])]
    const changes = steps.map(({ description }) => description)
    if (steps.length > 0) {
      printMessage(["Ledge will:", ...changes.map((change) => `  • ${change}`)].join("\n"))
      if (!flags.remove) printMessage(yield* describeSummariser(yield* (yield* Config).settings))
      if (!flags.yes) yield* agreement
      for (const step of steps) yield* step.run
    }
    if (flags.remove) return { json: { changes }, text: () => "Removed. Your tasks are as they were." }

    const agents = installedAgents(yield* (yield* Config).settings)
    const path = checkPath()
    const notices = path.state === "ok" ? [] : [`${path.detail}. ${path.fix}`]
    const ready: Array<string> = []
    for (const { label, program, health, advice } of agents) {
      const { detail, manualFix } = yield* health(program)
      if (manualFix) notices.push(`${label}: ${detail}. ${manualFix}`)
      else ready.push(label)
      if (advice && changes.some((change) => change.startsWith(label))) notices.push(`${label}: ${advice()}`)
    }
    const briefed = ready.length > 0 ? `${ready.join(", ")}: new sessions are briefed. ` : ""
    const outcome =
      agents.length === 0
        ? "No agent is on PATH. Install Claude Code, Codex or Gemini CLI, then run `ledge setup` again."
        : `${briefed}In a repository, try \`ledge add "title"\`.`
    return { json: { changes, agents: agents.map(({ name }) => name) }, text: () => outcome, notices }
  }),
})

export const init: Command = command({
  name: "init",
  isInternal: true,
  summary: "Write the default settings and a sample task",
  details: "No other command needs it.",
  run: Effect.fnUntraced(function* () {
    const { isNew } = yield* initStore
    const { root } = yield* Home
    return {
      json: { home: root, created: isNew },
      text: () => `${isNew ? "Made" : "There is already"} a store in ${withTilde(root)}.`,
    }
  }),
})

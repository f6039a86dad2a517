import { absolutePath } from "../config/locations.ts"
import type { Settings } from "../config/settings.ts"
import type { AgentName, AgentSetup } from "./agent.ts"
import { claudeSetup } from "./claude/setup.ts"
import { codexSetup } from "./codex/setup.ts"
import { geminiSetup } from "./gemini/setup.ts"

const SETUPS: ReadonlyArray<AgentSetup> = [claudeSetup, codexSetup, geminiSetup]

export interface InstalledAgent extends AgentSetup {
  readonly program: string
}

export const programOf = (agent: AgentName, settings: Settings): string => {
  const command = agent === "claude" ? settings.claude.command : agent
  return command.startsWith("~") ? absolutePath(command) : command
}

export const installedAgents = (settings: Settings): Array<InstalledAgent> =>
  SETUPS.flatMap((setup) => {
    const program = Bun.which(programOf(setup.name, settings))
    return program === null ? [] : { ...setup, program }
  })

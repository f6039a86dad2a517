import type { Outcome } from "../errors.ts"

export const AGENT_NAMES = ["claude", "codex", "gemini"] as const
export type AgentName = (typeof AGENT_NAMES)[number]

export interface HookHealth {
  readonly isWired: boolean
  readonly detail: string
}

/** How Ledge gets into, and out of, one agent. `program` is the agent's own executable. */
export interface AgentSetup {
  readonly name: AgentName
  readonly label: string
  /** What `install` changes, for the person to agree to. */
  readonly describe: () => string
  install(program: string): Outcome<void>
  remove(program: string): Outcome<void>
  health(program: string): Outcome<HookHealth>
}

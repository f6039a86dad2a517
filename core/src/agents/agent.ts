import type { Outcome } from "../errors.ts"

export const AGENT_NAMES = ["claude", "codex", "gemini"] as const
export type AgentName = (typeof AGENT_NAMES)[number]

export interface HookHealth {
  /** Whether `install` has nothing left to do. */
  readonly isWired: boolean
  readonly detail: string
  /** What only the person can do, when that keeps the hooks from running. */
  readonly manualFix?: string
}

/** How Ledge gets into, and out of, one agent. `program` is the agent's own executable. */
export interface AgentSetup {
  readonly name: AgentName
  readonly label: string
  /** What `install` changes, for the person to agree to. */
  readonly describe: () => string
  /** Said once, when it is installed. */
  readonly advice?: () => string
  install(program: string): Outcome<void>
  remove(program: string): Outcome<void>
  health(program: string): Outcome<HookHealth>
}

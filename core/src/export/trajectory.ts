import type { AgentName } from "../agents/agent.ts"
import type { Tokens } from "../agents/events.ts"

export interface Result {
  readonly text: string
  readonly isError: boolean
  readonly exitCode?: number | undefined
}

export interface Call {
  readonly id: string
  readonly tool: string
  readonly input: object
  readonly results: ReadonlyArray<Result>
  /** The embedded trajectories that it started. */
  readonly children: ReadonlyArray<string>
}

/** The commits of the working tree around one turn. */
export interface Snapshot {
  readonly before?: string | undefined
  readonly after?: string | undefined
}

/** A prompt, one response of the model with what its calls gave, or a compaction. */
export interface Step {
  readonly kind: "prompt" | "response" | "compaction"
  readonly at: number
  readonly text: string
  readonly reasoning: string
  readonly calls: ReadonlyArray<Call>
  readonly usage?: { readonly model: string; readonly tokens: Tokens } | undefined
  /** As `ledge sessions` numbers it. */
  readonly turn?: number | undefined
  readonly snapshot?: Snapshot | undefined
  /** Whether a fork took it over from another session, which is where it counts. */
  readonly isCopied: boolean
  /** Whether any of it comes from history, for want of a transcript. */
  readonly isAbridged: boolean
}

/** What a session or one of its sub-agents did. */
export interface Trajectory {
  readonly id: string
  /** The model of its first response. */
  readonly model: string | undefined
  /** Its sub-agents' included. */
  readonly tokens: Tokens
  /** Read from disk as they are asked for. */
  readonly steps: () => Iterable<Step>
  readonly children: ReadonlyArray<Trajectory>
}

/** One session, redacted and ready for either format. */
export interface SessionExport {
  readonly agent: AgentName
  readonly version: string | undefined
  readonly title: string
  readonly folder: string | undefined
  readonly branch: string | undefined
  readonly usd: number | undefined
  readonly isAbridged: boolean
  /** What is missing, and why. */
  readonly notes: ReadonlyArray<string>
  readonly root: Trajectory
}

/** What came of an export. */
export interface Exported {
  readonly sessionId: string
  readonly file: string | undefined
  readonly isReplaced: boolean
  readonly isAbridged: boolean
  readonly notes: ReadonlyArray<string>
}

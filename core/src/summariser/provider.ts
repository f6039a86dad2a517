import type { JsonSchema } from "effect/JsonSchema"
import type { AgentName } from "../agents/agent.ts"
import type { Outcome } from "../errors.ts"

export const MAX_REPLY_BYTES = 1024 * 1024

/** Which subset of JSON Schema a provider accepts. */
export type Dialect = "plain" | "openai" | "anthropic"

export interface ModelRequest {
  readonly system: string
  readonly prompt: string
  readonly jsonSchema: JsonSchema
  readonly timeoutSeconds: number
  /** False when it holds a transcript that the person has not let go to other vendors. */
  readonly mayBeForwarded: boolean
}

/** One configured way to reach one model. */
export interface Provider {
  readonly model: string
  /** Where a prompt goes, for the person to read. */
  readonly destination: string
  /** Whose transcripts it may see without `privacy.allowRemotePromptTransfer`. */
  readonly trustedWith: ReadonlyArray<AgentName>
  readonly dialect: Dialect
  /** Gives the model's text. */
  readonly call: (request: ModelRequest) => Outcome<string>
}

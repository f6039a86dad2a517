import type { PlanItem } from "../events.ts"
import type { ReaderState, Reading } from "../transcript.ts"

/** A call whose result will say what really happened. */
export interface PendingCall {
  readonly tool: string
  readonly text: string
}

export interface ClaudeState extends ReaderState {
  /** The time of the latest row, for rows that have none. */
  at: number
  /** How many conversation rows were read, for rows that have no id. */
  rows: number
  hasCustomTitle: boolean
  pending: Record<string, PendingCall>
  tasks: Record<string, PlanItem>
}

export type ClaudeReading = Reading<ClaudeState>

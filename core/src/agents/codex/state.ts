import type { PlanItem, Stamp } from "../events.ts"
import type { ReaderState, Reading } from "../transcript.ts"

/** A call whose meaning is known only once its output comes. */
export type OpenCall =
  | {
      readonly kind: "shell"
      readonly id: string
      readonly text: string
      readonly folder?: string | undefined
    }
  | { readonly kind: "patch" }
  | { readonly kind: "plan"; readonly items: ReadonlyArray<PlanItem> }
  | { readonly kind: "spawn"; readonly text: string }

export interface CodexState extends ReaderState {
  /** The thread that this file's history began in. It prefixes keys, so an old fork's copies keep theirs. */
  origin: string
  hasHeader: boolean
  /** Rows with a lower ordinal are a copy of the parent's. */
  firstOwnOrdinal: number
  /** The latest row's time. The oldest format has only the header's. */
  at: number
  workingFolder?: string | undefined
  model: string
  isPlanMode: boolean
  /** A hash of the turns so far, for rows without an id. Times would not do: old forks rewrite them. */
  turn: string
  /** Tokens spent in this turn, and how many of them before the current response. */
  spent: number
  spentBefore: number
  /** Whether a tool has answered the current response. */
  isAnswered: boolean
  /** Whether the file has a usage record for each response, which makes its running totals needless. */
  hasUsageRecords: boolean
  /** Whether the running total is still the one taken over from the parent. */
  isTotalInherited: boolean
  total?: string | undefined
  /** By call id. A command that outlived its call is kept under `process <id>`. */
  open: Record<string, OpenCall>
}

export type CodexReading = Reading<CodexState>

export const stamp = ({ origin, at, facts }: CodexState, id: string): Stamp => ({
  key: `${origin} ${id}`,
  at,
  subagent: facts.subagent,
})

/** An id for a row that has none, the same in every copy of the conversation. */
export const idByPlace = ({ turn, spent }: CodexState, text: string): string =>
  Bun.hash(`${turn} ${spent} ${text}`).toString(36)

export const beginTurn = (state: CodexState, salt: string): void => {
  state.turn = idByPlace(state, salt)
  state.spent = state.spentBefore = 0
  state.isAnswered = false
  state.open = {}
}

export const beginResponse = (state: CodexState): void => {
  state.spentBefore = state.spent
  state.isAnswered = false
}

export const responseKey = ({ origin, turn, spentBefore }: CodexState): string =>
  `${origin} ${turn}.${spentBefore}`

/**
 * The response that the model's next part belongs to. Versions write usage before the parts, after them, or
 * after the tool's output, so a response is over only once it has both its usage and an answer.
 */
export const joinResponse = (state: CodexState): string => {
  if (state.isAnswered && state.spent > state.spentBefore) beginResponse(state)
  return responseKey(state)
}

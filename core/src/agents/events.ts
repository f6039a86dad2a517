/** `input` leaves out cached tokens, and `output` includes reasoning, whatever the agent's own habit. */
export interface Tokens {
  readonly input: number
  readonly output: number
  readonly cacheRead: number
  readonly cacheWrite: number
}

export interface PlanItem {
  readonly text: string
  readonly status: "pending" | "active" | "done"
}

interface Occurrence {
  /**
   * The same for every copy of this event, in this file or a fork's, and for no other event of its kind
   * from this agent. A later event with the same kind and key replaces the earlier.
   */
  readonly key: string
  /** Epoch milliseconds. */
  readonly at: number
  /** Set when a sub-agent did this. */
  readonly subagent?: string | undefined
}

interface FromModel {
  /** Shared by the parts of one model response, and the `key` of its usage. */
  readonly response?: string | undefined
}

export type EventBody =
  /** What the person typed, or what a sub-agent was asked. Never text that the client made up. */
  | { readonly kind: "prompt"; readonly text: string; readonly isPlanMode?: boolean | undefined }
  | ({ readonly kind: "reply"; readonly text: string } & FromModel)
  | ({ readonly kind: "reasoning"; readonly text: string } & FromModel)
  /** Its `key` is the call's id, and `text` names its target in one line: a path, a pattern, a command. */
  | ({
      readonly kind: "tool-call"
      readonly tool: string
      readonly text: string
      readonly input: unknown
    } & FromModel)
  /** Its `key` is the call's. */
  | { readonly kind: "tool-result"; readonly text: string; readonly isError: boolean }
  /** A file that really was written or deleted. `text` is its path, absolute where the folder is known. */
  | { readonly kind: "edit"; readonly text: string }
  /** A shell command that ran. */
  | {
      readonly kind: "command"
      readonly text: string
      readonly exitCode: number | undefined
      readonly output: string
    }
  /** `text` is the subject. */
  | {
      readonly kind: "commit"
      readonly text: string
      readonly sha: string
      readonly branch?: string | undefined
    }
  /** `text` is the pull request's URL. */
  | { readonly kind: "pull"; readonly text: string }
  /** The agent's whole to-do list as it now stands, or else a plan in prose. */
  | { readonly kind: "plan"; readonly text: string; readonly items: ReadonlyArray<PlanItem> }
  /** `text` is the summary. */
  | { readonly kind: "compaction"; readonly text: string }
  /** A sub-agent was started. Its `key` is the call's, and `text` says what for. */
  | { readonly kind: "subagent"; readonly text: string; readonly child: string | undefined }
  /** Of several with one key, the largest figures count. */
  | { readonly kind: "usage"; readonly model: string; readonly tokens: Tokens }
  /** Spending that the transcript itself states: the running total of `counter`, which a fork carries on. */
  | { readonly kind: "cost"; readonly counter: string; readonly usd: number }

/** What happened in a session, in the same terms for every agent. */
export type SessionEvent = Occurrence & EventBody
export type EventKind = SessionEvent["kind"]
export type EventOf<Kind extends EventKind> = Extract<SessionEvent, { readonly kind: Kind }>

/** What the events of one row have in common. */
export type Stamp = Pick<SessionEvent, "key" | "at" | "subagent">

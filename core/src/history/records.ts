import type { AgentName } from "../agents/agent.ts"
import type { PlanItem, Tokens } from "../agents/events.ts"
import type { Day, Timestamp } from "../calendar.ts"
import type { Intent } from "./activity.ts"

export interface SessionFilter {
  /** A task's id, or a unique start of one. */
  readonly task?: string | undefined
  /** A folder, which stands for its whole repository, or the name of a configured project. */
  readonly repo?: string | undefined
  readonly agent?: AgentName | undefined
  /** The first and last local day. */
  readonly from?: Day | undefined
  readonly to?: Day | undefined
}

export interface Commit {
  readonly sha: string
  readonly subject: string
}

export interface SessionLabel {
  readonly id: string
  readonly agent: AgentName
  readonly title: string
  /** Model-written, as the title then is too. */
  readonly summary?: string | undefined
  readonly project: string
  readonly taskId?: string | undefined
}

export interface SessionSummary extends SessionLabel {
  readonly folder?: string | undefined
  readonly branch?: string | undefined
  readonly started: Timestamp
  readonly lastActivity: Timestamp
  readonly activeSeconds: number
  readonly turns: number
  readonly intent: Intent
  readonly tokens: Tokens
  readonly files: ReadonlyArray<string>
  /** Oldest first. */
  readonly commits: ReadonlyArray<Commit>
  readonly pulls: ReadonlyArray<string>
}

/** One thing that the agent did in a turn. */
export interface Step {
  readonly kind:
    | "reply"
    | "tool-call"
    | "edit"
    | "command"
    | "commit"
    | "pull"
    | "plan"
    | "compaction"
    | "subagent"
  readonly at: number
  readonly text: string
  /** A tool's name, or a commit's id. */
  readonly name?: string | undefined
  readonly subagent?: string | undefined
  readonly exitCode?: number | undefined
  readonly output?: string | undefined
  readonly isTest?: boolean | undefined
  readonly items?: ReadonlyArray<PlanItem> | undefined
}

/** A prompt and all that followed from it. Work from before the first prompt is turn 0. */
export interface Turn {
  readonly n: number
  readonly at: Timestamp
  readonly prompt: string
  readonly steps: ReadonlyArray<Step>
}

export interface SessionPage extends Omit<SessionSummary, "turns"> {
  readonly turns: ReadonlyArray<Turn>
  /** For a session that left a record and no transcript. */
  readonly summary?: string | undefined
}

export interface Hit {
  readonly kind: "task" | "note" | "session"
  readonly taskId?: string | undefined
  readonly sessionId?: string | undefined
  readonly agent?: AgentName | undefined
  /** The turn that the snippet is from. */
  readonly turn?: number | undefined
  readonly title: string
  readonly project?: string | undefined
  readonly day: Day
  readonly snippet: string
  /** Start and end offsets of the matches in the snippet. */
  readonly marks: ReadonlyArray<readonly [number, number]>
  readonly score: number
}

export const GROUPINGS = ["day", "project", "task", "agent", "model", "tool", "phase", "intent"] as const
export type Grouping = (typeof GROUPINGS)[number]

export interface Totals {
  readonly sessions: number
  /** Time in which any of the sessions was working. */
  readonly activeSeconds: number
  readonly planningSeconds: number
  readonly executionSeconds: number
  readonly tokens: Tokens
  /** Only where a transcript states it or prices are configured. `sessions` says how many that covers. */
  readonly cost?: { readonly usd: number; readonly sessions: number } | undefined
}

export interface Stats extends Totals {
  readonly from?: Day | undefined
  readonly to?: Day | undefined
  readonly groupBy: Grouping
  /** By date, or else the most active first. `key` is empty for work that has no such thing. */
  readonly groups: ReadonlyArray<Totals & { readonly key: string }>
}

import type { AgentName } from "../agents/agent.ts"
import type { Tokens } from "../agents/events.ts"
import type { Day, Timestamp } from "../calendar.ts"
import type { Problem } from "../errors.ts"

// What the work log answers with. The panel imports this, so it needs nothing of Bun or Node.

/** What Ledge sees by itself. */
export const EVIDENCE_KINDS = ["commit", "pull", "session", "tick", "task", "note"] as const
/** What `log add` takes, besides the config's `log.kinds`. */
export const ENTRY_KINDS = ["note", "decision", "blocker", "resolved", "meeting", "review"] as const

export const REPORT_FORMATS = ["md", "html", "json"] as const
export type ReportFormat = (typeof REPORT_FORMATS)[number]

export interface LogFilter {
  /** The first and last local day. An absent end is open. */
  readonly from?: Day | undefined
  readonly to?: Day | undefined
  /** A configured project, a repository's name, or a path in one. */
  readonly project?: string | undefined
  /** A task's id, or a unique start of one. */
  readonly task?: string | undefined
  readonly kinds?: ReadonlyArray<string> | undefined
}

export interface Reference {
  readonly kind: "commit" | "pull" | "session" | "task"
  /** A commit's hash, a pull request's address or number, or an id. */
  readonly id: string
  readonly label: string
  /** Always http or https, with no credentials. */
  readonly url?: string | undefined
}

export interface Wording {
  readonly text: string
  readonly isModelWritten?: boolean | undefined
  /** The agent from whose transcript the text is taken. */
  readonly agent?: AgentName | undefined
}

export interface LogEntry extends Wording {
  readonly kind: string
  readonly start: Timestamp
  readonly end: Timestamp
  /** `day` for a note, which has only a date. `by` for what has no exact time, and was at that time or before. */
  readonly precision: "exact" | "day" | "by"
  /** What happened to a task, an item or a pull request. */
  readonly action?: "added" | "started" | "parked" | "finished" | "unticked" | "opened" | "merged" | undefined
  /** A configured name or a repository's path. Empty for none. */
  readonly project: string
  readonly taskId?: string | undefined
  readonly branch?: string | undefined
  readonly activeSeconds?: number | undefined
  readonly references: ReadonlyArray<Reference>
  readonly tags?: ReadonlyArray<string> | undefined
  readonly fields?: Readonly<Record<string, string>> | undefined
}

/** Entries of one task, or of one project and branch, with no long pause between them. */
export interface WorkUnit extends Pick<LogEntry, "start" | "end" | "project" | "taskId" | "references"> {
  readonly title: Wording
  readonly activeSeconds: number
  readonly entries: ReadonlyArray<LogEntry>
}

export interface WorkedDay {
  readonly day: Day
  readonly activeSeconds: number
  readonly commits: number
  /** Of every kind. */
  readonly entries: number
}

export interface Timeline {
  /** Oldest first, and only those with any work. */
  readonly days: ReadonlyArray<WorkedDay & { readonly units: ReadonlyArray<WorkUnit> }>
  readonly problems: ReadonlyArray<Problem>
}

export interface NewEntry {
  readonly text: string
  readonly kind?: string | undefined
  readonly task?: string | undefined
  readonly project?: string | undefined
  readonly tags?: ReadonlyArray<string> | undefined
  readonly fields?: Readonly<Record<string, string>> | undefined
  /** `14:00`, `yesterday 14:00` or `2026-03-02 14:00`. */
  readonly from?: string | undefined
  readonly to?: string | undefined
}

/** One line of a report. */
export interface ReportItem extends Wording {
  /** As shown to a reader. Empty for none. */
  readonly project: string
  /** What a group of commits has in common, or an entry's kind. */
  readonly topic?: string | undefined
  /** How it stands, such as "2 of 5 done". */
  readonly status?: string | undefined
  readonly points: ReadonlyArray<Wording>
  readonly references: ReadonlyArray<Reference>
}

export interface ProjectTime {
  readonly project: string
  readonly activeSeconds: number
  readonly sessions: number
  readonly commits: number
}

/** A day, a week such as `2026-W10`, a month such as `2026-03`, or a task's id. */
export interface ReportRequest {
  readonly period: "day" | "week" | "month" | "task"
  readonly of: string
  readonly project?: string | undefined
}

export interface Draft {
  readonly model: string
  readonly paragraphs: ReadonlyArray<{ readonly text: string; readonly references: ReadonlyArray<Reference> }>
  /** How many of the report's lines the privacy rules kept from the model. */
  readonly withheld: number
}

export interface Report {
  /** Its file's name under `reports/`, without the ending. */
  readonly name: string
  readonly title: string
  readonly from?: Day | undefined
  readonly to?: Day | undefined
  readonly isEmpty: boolean
  readonly summary: string
  readonly draft?: Draft | undefined
  readonly shipped: ReadonlyArray<ReportItem>
  readonly inProgress: ReadonlyArray<ReportItem>
  readonly decisions: ReadonlyArray<ReportItem>
  readonly blockers: ReadonlyArray<ReportItem>
  /** Meetings, reviews and the other entries from `log add`. */
  readonly other: ReadonlyArray<ReportItem>
  readonly activeSeconds: number
  readonly time: ReadonlyArray<ProjectTime>
  /** What could not be read. It is for the person, and is in no format of the report. */
  readonly problems: ReadonlyArray<Problem>
}

export interface SavedReport {
  readonly file: string
  /** Where an edited report went, when it was overwritten by force. */
  readonly backup?: string | undefined
}

export interface Standup {
  readonly day: Day
  /** The last working day. */
  readonly since: Day
  readonly done: ReadonlyArray<ReportItem>
  readonly today: ReadonlyArray<ReportItem>
  readonly blockers: ReadonlyArray<ReportItem>
  /** Plain text, ready to paste. */
  readonly text: string
  readonly problems: ReadonlyArray<Problem>
}

export interface Receipt {
  readonly activeSeconds: number
  readonly sessions: Readonly<Partial<Record<AgentName, number>>>
  readonly tokens: Tokens
  /** Oldest first. */
  readonly commits: ReadonlyArray<Reference & { readonly subject: string }>
  readonly pulls: ReadonlyArray<Reference>
  /** Relative, when inside their session's folder. */
  readonly files: ReadonlyArray<string>
  readonly problems: ReadonlyArray<Problem>
}

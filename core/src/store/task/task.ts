import type { Day, Timestamp } from "../../calendar.ts"
import { compareText } from "../../text.ts"

export type Status = "current" | "backlog" | "done"

export interface ChecklistItem {
  readonly text: string
  readonly done: boolean
}

export interface Note {
  readonly date: Day
  readonly body: string
}

/** What only a task in a team's ledger has. */
export interface Sharing {
  readonly team: string
  readonly owner?: string | undefined
  readonly tags: ReadonlyArray<string>
  readonly category?: string | undefined
  readonly outcome?: "done" | "cancelled" | undefined
  readonly conclusion?: string | undefined
  /** The parts that two people changed at once. */
  readonly conflicts: ReadonlyArray<string>
  /** By its Log: the last change, when it came to its owner or the pool, and when it was closed. */
  readonly changedAt: Timestamp
  readonly heldSince: Timestamp
  readonly closedAt?: Timestamp | undefined
  readonly isUnsent: boolean
  /** The ledger's file that this copy is level with, by git's id for it. */
  readonly blob?: string | undefined
  /** How long its Log was when a change last arrived that the Log does not tell of. */
  readonly unloggedAt?: number | undefined
}

export interface LogEntry {
  readonly at: Timestamp
  readonly who: string
  readonly what: string
}

/** What the frontmatter says. */
export interface TaskFields {
  readonly id: string
  readonly title: string
  readonly status: Status
  readonly order: number
  readonly repo?: string | undefined
  readonly branch?: string | undefined
  readonly planned?: Day | undefined
  readonly sessions: ReadonlyArray<string>
  readonly created: Timestamp
  readonly updated: Timestamp
  readonly parked?: string | undefined
  /** Keys that Ledge does not know. */
  readonly meta?: Readonly<Record<string, unknown>> | undefined
  readonly file: string
  readonly shared?: Sharing | undefined
}

export interface TaskBody {
  readonly requirement: string
  readonly plan: ReadonlyArray<string>
  readonly checklist: ReadonlyArray<ChecklistItem>
  readonly references: string
  readonly notes: ReadonlyArray<Note>
  /** Text outside the known sections. */
  readonly extra: string
}

export interface Task extends TaskFields, TaskBody {
  /** Of a shared task. */
  readonly log?: ReadonlyArray<LogEntry> | undefined
}

export interface Progress {
  readonly ticked: number
  readonly total: number
  readonly next?: string | undefined
  /** The number of the first unticked item. */
  readonly nextItem?: number | undefined
}

/** Enough to list a task and match it to a session, without its text. */
export interface TaskHead extends TaskFields {
  readonly progress: Progress
}

/** The parts of a task that an edit can set. */
export type TaskPatch = Partial<Omit<Task, "id" | "created" | "meta" | "file" | "extra" | "shared" | "log">>

/** The order of a file that gives none. Listing replaces it with the last place. */
export const UNORDERED = Number.MAX_SAFE_INTEGER

export const progressOf = ({ checklist, plan }: TaskBody): Progress => ({
  ticked: checklist.filter((item) => item.done).length,
  total: checklist.length,
  next: checklist.length > 0 ? checklist.find((item) => !item.done)?.text : plan[0],
  nextItem: checklist.findIndex((item) => !item.done) + 1 || undefined,
})

export const byOrder = (left: TaskFields, right: TaskFields): number =>
  left.order - right.order || compareText(right.updated, left.updated)

export const withStatus = <T extends Pick<TaskFields, "status">>(
  tasks: ReadonlyArray<T>,
  status: Status,
): Array<T> => tasks.filter((task) => task.status === status)

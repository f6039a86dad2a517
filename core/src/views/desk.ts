import type { Day, WeekId } from "../calendar.ts"
import type { Problem } from "../errors.ts"
import type { Attention } from "../needs/attention.ts"
import type { ConnectorHealth } from "../outside/health.ts"
import type { KnownEvent, PullBadge } from "../outside/outside.ts"
import type { Sharing, TaskHead } from "../store/task/task.ts"
import type { NumberedItem } from "../store/week/week.ts"
import type { Membership } from "../team/membership.ts"
import type { PendingRow } from "./pending.ts"

/** A task as a list shows it. */
export interface TaskRow
  extends Pick<
    TaskHead,
    | "id"
    | "title"
    | "status"
    | "order"
    | "repo"
    | "branch"
    | "planned"
    | "parked"
    | "updated"
    | "progress"
    | "sessions"
  > {
  readonly pull?: PullBadge | undefined
  readonly shared?: Pick<Sharing, "team" | "owner" | "isUnsent" | "conflicts"> | undefined
}

export interface TeamState {
  readonly joined: ReadonlyArray<Pick<Membership, "name" | "me">>
  readonly isSyncing: boolean
}

export interface HistoryState {
  /** Some agent is enabled. */
  readonly isOn: boolean
  /** When any process last wrote history, or 0 while there is none. */
  readonly changedAt: number
  readonly isSyncing: boolean
  /** Known once a sync has found something to read. */
  readonly percent?: number | undefined
  readonly failure?: string | undefined
}

/** Everything that the panel's lists and the tray's menu show. */
export interface DeskView extends Attention {
  readonly today: Day
  readonly week: WeekId
  readonly userHome: string
  readonly theme: "system" | "light" | "dark"
  readonly tasks: ReadonlyArray<TaskRow>
  readonly todayItems: ReadonlyArray<NumberedItem>
  readonly agenda: ReadonlyArray<KnownEvent>
  readonly connectors: ReadonlyArray<ConnectorHealth>
  readonly problems: ReadonlyArray<Problem>
  readonly pending: ReadonlyArray<PendingRow>
  /** Absent until the first scan has finished. */
  readonly scan?: { readonly at: string; readonly checked: number } | undefined
  readonly isScanning: boolean
  /** When the work log's entries last changed. */
  readonly loggedAt: number
  readonly history: HistoryState
  readonly teams: TeamState
}

export const toTaskRow = ({
  id,
  title,
  status,
  order,
  repo,
  branch,
  planned,
  parked,
  updated,
  progress,
  sessions,
  shared,
}: TaskHead): TaskRow => ({
  id,
  title,
  status,
  order,
  repo,
  branch,
  planned,
  parked,
  updated,
  progress,
  sessions,
  shared: shared && {
    team: shared.team,
    owner: shared.owner,
    isUnsent: shared.isUnsent,
    conflicts: shared.conflicts,
  },
})

export const needsAttention = ({ problems, needs }: DeskView): boolean => problems.length + needs.length > 0

import type { Day, WeekId } from "../calendar.ts"
import type { Problem } from "../errors.ts"
import type { Finding } from "../scanner/pending.ts"
import type { TaskHead } from "../store/task/task.ts"
import type { NumberedItem } from "../store/week/week.ts"
import type { PendingRow } from "./pending.ts"
import { daysBetween } from "./time.ts"

/** A task as a list shows it. */
export interface TaskRow
  extends Pick<
    TaskHead,
    "id" | "title" | "status" | "order" | "repo" | "branch" | "planned" | "parked" | "updated" | "progress"
  > {}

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
export interface DeskView {
  readonly today: Day
  readonly week: WeekId
  readonly userHome: string
  readonly theme: "system" | "light" | "dark"
  readonly tasks: ReadonlyArray<TaskRow>
  readonly todayItems: ReadonlyArray<NumberedItem>
  readonly problems: ReadonlyArray<Problem>
  readonly pending: ReadonlyArray<PendingRow>
  /** Absent until the first scan has finished. */
  readonly scan?: { readonly at: string; readonly checked: number } | undefined
  readonly isScanning: boolean
  readonly history: HistoryState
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
})

/** Uncommitted files are simply work in hand. What is stuck, unknown or left unpushed overnight is not. */
export const reposNeedingAttention = ({ pending, scan }: DeskView): Array<PendingRow> => {
  const isPressing = (finding: Finding): boolean =>
    finding.kind === "operation" ||
    finding.kind === "unreadable" ||
    (finding.kind === "unpushed" && daysBetween(finding.at, scan?.at ?? finding.at) > 1)
  return pending.filter(({ older, findings }) => !older && findings.some(isPressing))
}

export const needsAttention = (desk: DeskView): boolean =>
  desk.problems.length > 0 ||
  desk.tasks.some(
    ({ status, planned }) => status !== "done" && planned !== undefined && planned < desk.today,
  ) ||
  reposNeedingAttention(desk).length > 0

import type { Timestamp } from "../../calendar.ts"
import { insightKey } from "../insights.ts"
import { withStanding } from "../undo.ts"
import type { ChecklistItem, Status, Task } from "./task.ts"

/** When something happened to a task. What it was about stays in the task's file, so this holds no text. */
export interface Milestone {
  readonly kind: "add" | "start" | "park" | "finish" | "tick" | "untick" | "drop" | "delete" | "undo"
  readonly at: Timestamp
  /** It was done in an editor, at `at` or before. */
  readonly isEstimate?: boolean | undefined
  /** The journal's number for the write, by which an undo names it. */
  readonly n?: number | undefined
  readonly undoes?: ReadonlyArray<number> | undefined
  /** The status that a task was added with. */
  readonly status?: Status | undefined
  /** A checklist item's key, and its index at the time. */
  readonly item?: string | undefined
  readonly index?: number | undefined
  /** The task that a deleted one was merged into. */
  readonly into?: string | undefined
}

export type Moment = Pick<Milestone, "at" | "isEstimate">

/** What the milestones that were not undone add up to. */
export interface Standing {
  /** Absent for a task that was never recorded, or was deleted. */
  status?: Status | undefined
  into?: string | undefined
  readonly moves: Array<Milestone>
  /** Each item's latest tick or untick. */
  readonly marks: Map<string, Milestone>
}

const MOVE_TO = { current: "start", backlog: "park", done: "finish" } as const
const STATUS_AFTER = { start: "current", park: "backlog", finish: "done" } as const

export const standingAfter = (milestones: ReadonlyArray<Milestone>): Standing => {
  const standing = [...withStanding(milestones.toReversed())].filter(({ undone }) => !undone).reverse()
  let state: Standing = { moves: [], marks: new Map() }
  for (const milestone of standing) {
    const { kind, status, into, item = "" } = milestone
    if (kind === "add" || kind === "delete") state = { status, into, moves: [], marks: new Map() }
    else if (kind === "tick" || kind === "untick") state.marks.set(item, milestone)
    else if (kind === "drop") state.marks.delete(item)
    else if (kind in STATUS_AFTER && kind !== "undo") {
      state.status = STATUS_AFTER[kind]
      state.moves.push(milestone)
    }
  }
  return state
}

/** Items by a hash of their words, which follows them when others are added or moved. */
export const keyedItems = (checklist: Task["checklist"]): Map<string, ChecklistItem> => {
  const items = new Map<string, ChecklistItem>()
  for (const item of checklist) {
    let key = insightKey(item.text)
    while (items.has(key)) key = insightKey(key)
    items.set(key, item)
  }
  return items
}

/** The milestones that lead from what is recorded to the task as given. `inherited` dates items from a merge. */
export const milestonesTo = (
  task: Pick<Task, "status" | "checklist">,
  { status, marks }: Standing,
  when: Moment,
  inherited: ReadonlyMap<string, Moment> = new Map(),
): Array<Milestone> => {
  const found: Array<Milestone> = []
  const known = status ?? (task.status === "done" ? "current" : task.status)
  if (status === undefined) found.push({ kind: "add", ...when, status: known })
  if (known !== task.status) found.push({ kind: MOVE_TO[task.status], ...when })

  const items = keyedItems(task.checklist)
  const gone = [...marks.values()].filter(({ item = "" }) => !items.has(item))
  for (const [index, [item, { text, done }]] of [...items].entries()) {
    if (done === (marks.get(item)?.kind === "tick")) continue
    // A ticked item with new words keeps its time. An editor may do more in one save, so there its place must agree.
    const reworded = gone.find((mark) => mark.kind === "tick" && (!when.isEstimate || mark.index === index))
    const { at, isEstimate } = done ? (inherited.get(text) ?? reworded ?? when) : when
    found.push({ kind: done ? "tick" : "untick", at, isEstimate, item, index })
  }
  return [...found, ...gone.map(({ item }): Milestone => ({ kind: "drop", ...when, item }))]
}

import { Refused } from "../../errors.ts"
import { readText } from "../../files.ts"
import type { FileChange } from "../changes.ts"
import { insightsFile } from "../insights.ts"
import type { Write } from "../journal.ts"
import { readSessions, sessionChange } from "../session-record.ts"
import { absorb, typedItemsOf } from "./absorb.ts"
import { findTask } from "./find.ts"
import { type Task, withStatus } from "./task.ts"
import { type LockedStore, openTask, planEdit, removalOf } from "./writes.ts"

export interface MergeResult {
  readonly task: Task
  readonly merged: ReadonlyArray<string>
  readonly sessionsReassigned: number
}

export const planMerge = (
  store: LockedStore,
  keptId: string,
  absorbedIds: ReadonlyArray<string>,
): Write<MergeResult> => {
  const kept = findTask(store.listing, keptId)
  const heads = [...new Set(absorbedIds.map((id) => findTask(store.listing, id)))]
  if (heads.includes(kept)) throw new Refused({ message: `${kept.id} cannot be merged into itself.` })
  // It would publish a personal task's text and folder unseen.
  if (kept.shared)
    throw new Refused({
      message: `${kept.id} is shared, so nothing can be merged into it. Add what the team should see with \`ledge note\`.`,
    })
  const absorbed = heads.map(openTask)
  const merged = heads.map(({ id }) => id)

  const tasks = store.listing.tasks.filter((task) => !heads.includes(task))
  const place = withStatus(tasks, kept.status).indexOf(kept) + 1
  const edit = planEdit({ ...store, listing: { ...store.listing, tasks } }, kept.id, {
    verb: `merge ${merged.join(", ")} into`,
    typedItems: absorbed.flatMap(typedItemsOf),
    apply: (task) => {
      const { sessions, checklist, notes, references } = absorbed.reduce(absorb, task)
      return { sessions, checklist, notes, references, ...(task.status !== "done" && { order: place }) }
    },
  })

  const edited = new Set(edit.changes.map(({ file }) => file))
  const removals = removalOf(store.listing, absorbed).filter(({ file }) => !edited.has(file))
  const sessions = readSessions(store.paths)
    .filter(({ taskId }) => taskId !== undefined && merged.includes(taskId))
    .map(({ id }) => sessionChange(store.paths, id, store.now, { taskId: kept.id }))
  const insights = merged.flatMap((id): Array<FileChange> => {
    const file = insightsFile(store.paths, id)
    return file ? [{ file, before: readText(file), after: undefined, incidental: true }] : []
  })
  return {
    summary: edit.summary,
    // The surviving task is written first, so a kill repeats text rather than losing it.
    changes: [...edit.changes, ...removals, ...sessions, ...insights],
    result: { task: edit.result, merged, sessionsReassigned: sessions.length },
  }
}

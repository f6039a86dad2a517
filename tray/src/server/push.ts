import type { Push } from "@ledge/core/contract.ts"
import type { DeskView, TaskRow } from "@ledge/core/views/desk.ts"

/** The desk, for a page that already holds the rows in `known`. */
export const pushOf = ({ tasks, ...rest }: DeskView, known: ReadonlyArray<TaskRow> = []): Push => {
  const isSameOrder = tasks.length === known.length && tasks.every(({ id }, index) => id === known[index]?.id)
  const byId = isSameOrder ? undefined : new Map(known.map((task) => [task.id, task]))
  return {
    ...rest,
    changed: tasks.filter((task, index) => !Bun.deepEquals(task, byId ? byId.get(task.id) : known[index])),
    ids: isSameOrder && known.length > 0 ? undefined : tasks.map(({ id }) => id),
  }
}

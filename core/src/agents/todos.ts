import type { PlanItem } from "./events.ts"
import { fieldsOf, listOf, stringOf } from "./loose.ts"

/** The items of a to-do tool's list, each of which keeps its words under `field`. */
export const todosOf = (list: unknown, field: string): Array<PlanItem> =>
  listOf(list).flatMap((entry): Array<PlanItem> => {
    const { [field]: words, status } = fieldsOf(entry)
    const text = stringOf(words)
    if (text === undefined || status === "cancelled") return []
    return [
      { text, status: status === "completed" ? "done" : status === "in_progress" ? "active" : "pending" },
    ]
  })

import { today } from "@ledge/core/calendar.ts"
import { Author } from "@ledge/core/store/journal.ts"
import { Store } from "@ledge/core/store/store.ts"
import { withAuthors } from "@ledge/core/views/authors.ts"
import { WorkLog } from "@ledge/core/worklog/work-log.ts"
import * as Effect from "effect/Effect"
import { type Command, command } from "../command.ts"
import { taskPage } from "../render/tasks.ts"
import { leftOut, receiptText } from "../render/work-log.ts"

export const show: Command = command({
  name: "show",
  args: "<id>",
  summary: "Show one task in full",
  run: Effect.fnUntraced(function* ({ args: [id = ""] }) {
    const store = yield* Store
    const stored = yield* store.get(id)
    const isForAgent = stored.shared !== undefined && (yield* Author).name !== "you"
    const task = isForAgent ? withAuthors(stored, (yield* store.list).teams) : stored
    const day = yield* today
    // The task is worth showing even when history or the config cannot be read.
    const found = yield* Effect.result((yield* WorkLog).receipt(task.id))
    if (found._tag === "Failure")
      return {
        json: task,
        text: () => taskPage(task, day),
        notices: [`No receipt: ${found.failure.message}`],
      }
    const receipt = receiptText(found.success)
    return {
      json: receipt ? { ...task, receipt: found.success } : task,
      text: () => taskPage(task, day, receipt),
      notices: leftOut(found.success.problems),
    }
  }),
})

import { attempt, type Outcome } from "@ledge/core/errors.ts"
import { Store } from "@ledge/core/store/store.ts"
import type { TaskEdit } from "@ledge/core/store/task/edits.ts"
import type { Task } from "@ledge/core/store/task/task.ts"
import { Teams } from "@ledge/core/team/teams.ts"
import * as Effect from "effect/Effect"
import type { Reply } from "../command.ts"

/** Runs an edit and answers with the task, or with one line about it. */
export const editTask = (
  id: string | undefined,
  edit: () => TaskEdit,
  say: (task: Task) => string,
): Outcome<Reply, Store | Teams> =>
  attempt(edit).pipe(
    Effect.flatMap((change) => Store.use((store) => store.edit(id ?? "", change))),
    Effect.flatMap((edited) => Teams.use((teams) => teams.send(edited))),
    Effect.map(({ task, notices }) => ({ json: task, text: () => say(task), notices })),
  )

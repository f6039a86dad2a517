import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import { Home } from "../config/home.ts"
import type { Outcome } from "../errors.ts"
import { readInsights } from "../store/insights.ts"
import { Store } from "../store/store.ts"
import { withAuthors } from "../views/authors.ts"
import { taskBrief } from "../views/brief.ts"
import { placeOf } from "./choose-task.ts"
import { recapOf } from "./recap.ts"
import { folderOf } from "./task-folder.ts"

/** A first prompt for any task, checked against its repository. */
export const openingBrief: (taskId: string) => Outcome<string, Home | Store> = Effect.fnUntraced(
  function* (taskId) {
    const [paths, task] = [yield* Home, yield* (yield* Store).get(taskId)]
    const place = task.repo === undefined ? undefined : placeOf(folderOf(task))
    const recap = recapOf(paths, task, place, undefined, yield* Clock.currentTimeMillis)
    return taskBrief({
      task: withAuthors(task, (yield* (yield* Store).list).teams),
      insights: readInsights(paths, task.id),
      recap,
    })
  },
)

import * as Effect from "effect/Effect"
import { Config } from "../config/config.ts"
import { Home } from "../config/home.ts"
import { defaultSettings } from "../config/settings.ts"
import { attempt, type Outcome } from "../errors.ts"
import { ensureFolder, statIfPresent } from "../files.ts"
import { Store } from "../store/store.ts"
import { addItem } from "../store/task/edits.ts"

const SAMPLE_ITEMS = [
  "Tick this item with `ledge tick try-ledge 1`",
  "Run `ledge setup`, so that your agents are briefed",
  'In a repository, run `ledge add "title"` and start your agent there',
]

/** Makes the folders. A store without config.json also gets the defaults and, if it is empty, a sample task. */
export const initStore: Outcome<{ readonly isNew: boolean }, Home | Config | Store> = Effect.gen(
  function* () {
    const [paths, store] = [yield* Home, yield* Store]
    const isNew = yield* attempt(() => {
      ensureFolder(paths.tasks)
      ensureFolder(paths.archive)
      return statIfPresent(paths.config) === undefined
    })
    if (!isNew) return { isNew }
    yield* (yield* Config).set(defaultSettings())
    const { tasks, problems } = yield* store.list
    if (tasks.length + problems.length === 0) {
      const { id } = yield* store.add({
        title: "Try Ledge",
        requirement: "Learn the daily commands, then finish this task.",
      })
      yield* Effect.forEach(SAMPLE_ITEMS, (item) => store.edit(id, addItem(item)))
    }
    return { isNew }
  },
)

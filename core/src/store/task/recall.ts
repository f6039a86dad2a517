import * as Effect from "effect/Effect"
import type { Outcome } from "../../errors.ts"
import { withAuthors } from "../../views/authors.ts"
import { type Memory, mayHold, memoryView, termsOf } from "../../views/memory.ts"
import { Store } from "../store.ts"
import type { Listing } from "./catalog.ts"

/** The notes that hold every word, in the person's tasks and their teams'. A teammate's are marked. */
export const recall: (listing: Listing, query: string) => Outcome<Array<Memory>, Store> = Effect.fnUntraced(
  function* ({ tasks, others, teams }, query) {
    const terms = termsOf(query)
    const matching = yield* (yield* Store).load([...tasks, ...others], mayHold(terms))
    return memoryView(
      matching.map((task) => withAuthors(task, teams)),
      terms,
    )
  },
)

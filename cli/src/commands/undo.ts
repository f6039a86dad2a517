import { attempt } from "@ledge/core/errors.ts"
import { Journal } from "@ledge/core/store/journal.ts"
import { describeMoment } from "@ledge/core/views/time.ts"
import * as Effect from "effect/Effect"
import { numberOf } from "../arguments.ts"
import { type Command, command } from "../command.ts"
import { dim } from "../terminal/output.ts"
import { cell, table } from "../terminal/table.ts"

const CHANGES_LISTED = 30

export const undo: Command = command({
  name: "undo",
  args: "[number]",
  summary: "Take back the last change, or a numbered one",
  details: "It refuses when a file was edited since. To redo, take back the undo by its number.",
  flags: { list: { help: "show who changed what, latest first" } },
  run: Effect.fnUntraced(function* ({ args: [typed], flags }) {
    const journal = yield* Journal
    if (flags.list) {
      const changes = yield* journal.recent(CHANGES_LISTED)
      const rows = changes.map(({ n, at, author, summary, undone }) => ({
        cells: [String(n), cell(describeMoment(at), dim), author, summary, cell(undone ? "undone" : "", dim)],
      }))
      return { json: changes, text: () => table(rows) || "No changes yet." }
    }
    const change = yield* journal.undo(
      yield* attempt(() => (typed === undefined ? {} : { n: numberOf(typed) })),
    )
    return { json: change, text: () => `Took back "${change.summary}" by ${change.author}.` }
  }),
})

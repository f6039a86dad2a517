import { today, weekdayOf } from "@ledge/core/calendar.ts"
import { attempt } from "@ledge/core/errors.ts"
import { parseRange } from "@ledge/core/history/range.ts"
import { count } from "@ledge/core/text.ts"
import { describeDuration } from "@ledge/core/views/amounts.ts"
import { WorkLog } from "@ledge/core/worklog/work-log.ts"
import * as Effect from "effect/Effect"
import { type Command, command } from "../command.ts"
import { table } from "../terminal/table.ts"
import { FILTER_FLAGS, freshHistory } from "./filters.ts"

export const logDays: Command = command({
  name: "log days",
  summary: "List the days that you worked, with their totals",
  flags: { range: { ...FILTER_FLAGS.range, help: `${FILTER_FLAGS.range.help}; 30d by default` } },
  run: Effect.fnUntraced(function* ({ flags }) {
    const range = yield* Effect.flatMap(today, (day) => attempt(() => parseRange(flags.range ?? "30d", day)))
    yield* freshHistory
    const days = yield* (yield* WorkLog).workedDays(range)
    const rows = days.map(({ day, activeSeconds, commits, entries }) => ({
      cells: [
        `${weekdayOf(day)} ${day}`,
        activeSeconds > 0 ? describeDuration(activeSeconds) : "–",
        count(commits, "commit"),
        count(entries, "entry", "entries"),
      ],
    }))
    return { json: days, text: () => table(rows), notices: days.length === 0 ? ["No work is recorded."] : [] }
  }),
})

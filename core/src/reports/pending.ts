import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import { Config } from "../config/config.ts"
import { Home } from "../config/home.ts"
import { attempt, type Outcome } from "../errors.ts"
import { statIfPresent } from "../files.ts"
import type { Report, ReportFormat } from "../worklog/records.ts"
import { holdsDraft, reportFile } from "../worklog/saved.ts"
import { WorkLog } from "../worklog/work-log.ts"
import { completeFrom, dueSlots, type Slot } from "./slots.ts"

export interface OpenSlot extends Slot {
  readonly file: string
  readonly savedAt: number | undefined
}

/** The due slots with work in them whose report is missing, or was saved too early to hold all of it. */
export const openSlots: Outcome<Array<OpenSlot>, Home | Config | WorkLog> = Effect.gen(function* () {
  const [paths, { report }, now] = [
    yield* Home,
    yield* (yield* Config).settings,
    yield* Clock.currentTimeMillis,
  ]
  const open = yield* attempt(() =>
    dueSlots(report, now)
      .map((slot) => {
        const file = reportFile(paths, slot.name, report.format)
        return { ...slot, file, savedAt: statIfPresent(file)?.mtimeMs }
      })
      .filter((slot) => (slot.savedAt ?? 0) < completeFrom(slot, now)),
  )
  if (open.length === 0) return []
  const worked = yield* (yield* WorkLog).workedDays({ from: open[0]?.from, to: open.at(-1)?.to })
  return open.filter(({ from, to }) => worked.some(({ day }) => day >= from && day <= to))
})

/** Saves the report, and says whether it did. An edited or drafted one cannot be made again, so it stays. */
export const saveUnlessKept: (report: Report, format: ReportFormat) => Outcome<boolean, Home | WorkLog> =
  Effect.fnUntraced(function* (report, format) {
    const paths = yield* Home
    if (!report.draft && holdsDraft(paths, reportFile(paths, report.name, format))) return false
    return yield* (yield* WorkLog).save(report, format).pipe(
      Effect.as(true),
      Effect.catchTag(["Refused", "Unreadable"], () => Effect.succeed(false)),
    )
  })

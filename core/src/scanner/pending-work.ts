import * as Effect from "effect/Effect"
import { Home } from "../config/home.ts"
import { withTilde } from "../config/locations.ts"
import type { Outcome } from "../errors.ts"
import { readOutside } from "../outside/cache.ts"
import { withPulls } from "../outside/outside.ts"
import type { TaskFields, TaskHead } from "../store/task/task.ts"
import { summariseFindings } from "../views/findings.ts"
import { leftBehind, type PendingRow, pendingRows } from "../views/pending.ts"
import { Dismissals } from "./dismissals.ts"
import type { Scan } from "./pending.ts"

/** Finished tasks count too: their repository may still hold the work. */
export const foldersOf = (tasks: ReadonlyArray<TaskHead>): Array<string> =>
  tasks.flatMap(({ repo }) => repo ?? [])

/** A scan as it is shown: joined to tasks and pull requests, aged, and with dismissed findings set aside. */
export const rowsOf: (
  scan: Scan,
  tasks: ReadonlyArray<TaskHead>,
) => Outcome<Array<PendingRow>, Home | Dismissals> = Effect.fnUntraced(function* (scan, tasks) {
  if (scan.repos.length === 0) return []
  const rows = pendingRows(scan, tasks, yield* (yield* Dismissals).all)
  return withPulls(rows, readOutside(yield* Home).pulls)
})

/** One sentence for each checkout in which a task leaves work that is on no remote. */
export const describeLeftBehind = (task: TaskFields, scan: Scan): Array<string> =>
  leftBehind(task, scan).map(
    ({ repo, findings }) =>
      `Still only on this machine, in ${withTilde(repo)}: ${summariseFindings(findings, "").join(", ")}.`,
  )

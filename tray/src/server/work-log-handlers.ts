import { Config } from "@ledge/core/config/config.ts"
import { MINUTE } from "@ledge/core/durations.ts"
import type { Outcome } from "@ledge/core/errors.ts"
import { ledgeCommand } from "@ledge/core/install.ts"
import { runProgram } from "@ledge/core/process.ts"
import { ENTRY_KINDS, type Receipt } from "@ledge/core/worklog/records.ts"
import { WorkLog } from "@ledge/core/worklog/work-log.ts"
import * as Effect from "effect/Effect"
import * as Semaphore from "effect/Semaphore"
import type { Handlers } from "./handlers.ts"

const TIMEOUT_MILLISECONDS = 10 * MINUTE

/** Stepping quickly through days or tasks must not start a process for each at once. */
const children = Semaphore.makeUnsafe(2)

/** The log reads commits through libgit2, whose memory should end with a process of its own. */
const askApart = (...args: ReadonlyArray<string>): Outcome<string> =>
  children.withPermit(runProgram(ledgeCommand(...args), { timeout: TIMEOUT_MILLISECONDS }))

const jsonApart = <A>(...args: ReadonlyArray<string>): Outcome<A> =>
  Effect.map(askApart(...args), (output) => JSON.parse(output) as A)

export const workLogHandlers: Pick<
  Handlers,
  "workedDays" | "log" | "standup" | "report" | "receipt" | "addEntry" | "entryKinds"
> = {
  workedDays: ({ range }) => jsonApart("log", "days", "--json", `--range=${range}`),
  log: ({ day }) => jsonApart("log", "--json", `--range=${day}`),
  standup: () => askApart("standup"),
  report: ({ period, of }) => askApart("report", `--${period === "day" ? "date" : "week"}=${of}`),
  receipt: ({ id }) =>
    Effect.map(
      jsonApart<{ readonly receipt?: Receipt }>("show", "--json", "--", id),
      ({ receipt }) => receipt ?? null,
    ),
  addEntry: (entry) => WorkLog.use((workLog) => workLog.add(entry)),
  entryKinds: () =>
    Config.use(({ settings }) =>
      Effect.map(settings, ({ log }) => [...new Set([...ENTRY_KINDS, ...log.kinds])]),
    ),
}

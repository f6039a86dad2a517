import { Config } from "@ledge/core/config/config.ts"
import { Home } from "@ledge/core/config/home.ts"
import type { Settings } from "@ledge/core/config/settings.ts"
import { didYouMean } from "@ledge/core/did-you-mean.ts"
import { attempt, NotFound, type Outcome, type Problem } from "@ledge/core/errors.ts"
import { readText } from "@ledge/core/files.ts"
import { type Delivery, dueDeliveries, findDelivery, recordDelivery } from "@ledge/core/reports/deliveries.ts"
import { openSlots, saveUnlessKept } from "@ledge/core/reports/pending.ts"
import { holdingLock } from "@ledge/core/store/lock.ts"
import { clip } from "@ledge/core/text.ts"
import type { Report, ReportFormat } from "@ledge/core/worklog/records.ts"
import { reportFile } from "@ledge/core/worklog/saved.ts"
import { WorkLog } from "@ledge/core/worklog/work-log.ts"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import { exitErrorOf, LONGEST_ERROR } from "./runner.ts"
import { makeScrubber } from "./scrub.ts"
import { runShellCommand } from "./shell.ts"

type Services = Home | Config | WorkLog

const PATIENCE_MINUTES = 10

const alone = <A>(work: Outcome<A, Services>): Outcome<A, Services> =>
  Home.use(({ reportsLock }) => holdingLock(reportsLock, PATIENCE_MINUTES, work))

export const destinationOf = (name: string): Outcome<Settings["report"]["destinations"][string], Config> =>
  Config.use(({ settings }) =>
    Effect.flatMap(settings, ({ report: { destinations } }) => {
      const found = Object.hasOwn(destinations, name) ? destinations[name] : undefined
      const hint =
        didYouMean(name, Object.keys(destinations)) || " Add it to report.destinations in config.json."
      return found
        ? Effect.succeed(found)
        : new NotFound({ message: `There is no destination "${name}".${hint}` })
    }),
  )

/** The attempt is on record before the command starts, so that a kill can never lead to a second copy. */
const deliver: (waiting: Delivery) => Outcome<Delivery, Services> = Effect.fnUntraced(function* (waiting) {
  const [paths, { privacy }] = [yield* Home, yield* (yield* Config).settings]
  const { command, timeoutSeconds } = yield* destinationOf(waiting.destination)
  const triedAt = yield* Clock.currentTimeMillis
  const started: Delivery = { ...waiting, state: "unknown", triedAt, error: undefined }
  const failed = (error: string): Delivery => ({
    ...started,
    state: "waiting",
    failures: waiting.failures + 1,
    error: clip(error, LONGEST_ERROR),
  })
  const scrub = makeScrubber(command, privacy.patterns)
  const ended = yield* attempt(() => readText(reportFile(paths, waiting.report, waiting.format)) ?? "").pipe(
    Effect.tap(() => attempt(() => recordDelivery(paths, started))),
    Effect.flatMap((stdin) =>
      Effect.match(
        runShellCommand(command, { stdin, timeoutSeconds, env: { LEDGE_REPORT: waiting.report } }),
        {
          // A command that had to be stopped may have done its work first.
          onFailure: ({ message }): Delivery => ({ ...started, error: scrub(message) }),
          onSuccess: ({ code, stderr }): Delivery =>
            code === 0 ? { ...started, state: "sent" } : failed(exitErrorOf(code, scrub(stderr))),
        },
      ),
    ),
    Effect.catchTag("Unreadable", ({ message }) => Effect.succeed(failed(message))),
  )
  yield* attempt(() => recordDelivery(paths, ended))
  return ended
})

export interface Sending {
  readonly delivery: Delivery
  /** False when an earlier delivery stands. */
  readonly wasTried: boolean
  /** The saved report was edited or drafted, and went as it was. */
  readonly isKept: boolean
}

/** Saves the report and sends that file, unless it went, or may have gone, there before. */
export const sendReport = (
  report: Report,
  format: ReportFormat,
  destination: string,
  isAgain: boolean,
): Outcome<Sending, Services> =>
  alone(
    Effect.gen(function* () {
      const key = { report: report.name, destination }
      const earlier = findDelivery(yield* Home, key)
      if (earlier && earlier.state !== "waiting" && !isAgain)
        return { delivery: earlier, wasTried: false, isKept: false }
      const isKept = !(yield* saveUnlessKept(report, format))
      const askedAt = yield* Clock.currentTimeMillis
      const delivery = yield* deliver({
        ...key,
        format,
        state: "waiting",
        isScheduled: false,
        askedAt,
        failures: 0,
      })
      return { delivery, wasTried: true, isKept }
    }),
  )

export interface CaughtUp {
  readonly saved: ReadonlyArray<string>
  readonly deliveries: ReadonlyArray<Delivery>
  readonly problems: ReadonlyArray<Problem>
}

const deliverDue: Outcome<Array<Delivery>, Services> = Effect.gen(function* () {
  const { report } = yield* (yield* Config).settings
  return yield* Effect.forEach(dueDeliveries(yield* Home, report, yield* Clock.currentTimeMillis), deliver)
})

export const retryDeliveries: Outcome<CaughtUp, Services> = alone(
  Effect.map(deliverDue, (deliveries) => ({ saved: [], deliveries, problems: [] })),
)

/** Writes the reports that are due, and then makes the deliveries that are. */
export const catchUpReports: Outcome<CaughtUp, Services> = alone(
  Effect.gen(function* () {
    const [paths, config, workLog] = [yield* Home, yield* Config, yield* WorkLog]
    const [{ report: rules }, askedAt] = [yield* config.settings, yield* Clock.currentTimeMillis]
    const { format } = rules
    const saved: Array<string> = []
    const problems = new Map<string, Problem>()
    for (const { period, name, file, dueAt, savedAt = 0 } of yield* openSlots) {
      const report = yield* workLog.report({ period, of: name })
      for (const problem of report.problems) problems.set(problem.file, problem)
      // Queued first: once the file is there, nothing else would tell that it still has to go.
      for (const destination of savedAt < dueAt ? rules.send : []) {
        const key = { report: name, destination }
        if (findDelivery(paths, key)) continue
        yield* attempt(() =>
          recordDelivery(paths, {
            ...key,
            format,
            state: "waiting",
            isScheduled: true,
            askedAt,
            failures: 0,
          }),
        )
      }
      if (yield* saveUnlessKept(report, format)) saved.push(file)
    }
    return { saved, deliveries: yield* deliverDue, problems: [...problems.values()] }
  }),
)

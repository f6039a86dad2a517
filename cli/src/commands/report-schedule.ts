import { catchUpReports, retryDeliveries, sendReport } from "@ledge/connectors/send-report.ts"
import { timestampAt } from "@ledge/core/calendar.ts"
import { Config } from "@ledge/core/config/config.ts"
import { withTilde } from "@ledge/core/config/locations.ts"
import type { CoreServices } from "@ledge/core/core.ts"
import { type Outcome, Refused } from "@ledge/core/errors.ts"
import { adviceOn } from "@ledge/core/reports/checks.ts"
import { type Delivery, describeDelivery } from "@ledge/core/reports/deliveries.ts"
import { openSlots } from "@ledge/core/reports/pending.ts"
import { describeMoment } from "@ledge/core/views/time.ts"
import type { Report, ReportFormat } from "@ledge/core/worklog/records.ts"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import type { Reply } from "../command.ts"
import { leftOut } from "../render/work-log.ts"
import { freshHistory } from "./filters.ts"

export const SCHEDULE_FLAGS = {
  send: { value: "name", help: "save it, and send it once to this one of report.destinations" },
  again: { help: "with --send, even if it was sent before" },
  pending: { help: "list the worked days that have no report" },
  "catch-up": { help: "save those, and send what is waiting" },
  retry: { help: "only send what is waiting" },
} as const

const replyOn = Effect.fnUntraced(function* (deliveries: ReadonlyArray<Delivery>) {
  const [{ report }, now] = [yield* (yield* Config).settings, yield* Clock.currentTimeMillis]
  const unsent = deliveries.filter(({ state }) => state !== "sent")
  return {
    lines: deliveries.filter(({ state }) => state === "sent").map(describeDelivery),
    notices: unsent.flatMap((delivery) => [describeDelivery(delivery), adviceOn(delivery, report, now)]),
    exitCode: unsent.length > 0 ? 1 : 0,
  }
})

/** `--pending`, `--catch-up` or `--retry`. With nothing to do the last two are silent, since cron mails any output. */
export const scheduleReply: (flags: Readonly<Record<string, unknown>>) => Outcome<Reply, CoreServices> =
  Effect.fnUntraced(function* ({ json: _, ...flags }) {
    if (Object.values(flags).filter((value) => value !== undefined && value !== false).length > 1)
      return yield* new Refused({
        message: "--pending, --catch-up and --retry each go alone, or with --json.",
      })
    yield* freshHistory
    if (flags.pending) {
      const missing = (yield* openSlots).filter(({ savedAt }) => savedAt === undefined)
      return {
        json: missing.map(({ period, name, from, to }) => ({ period, name, from, to })),
        text: () => missing.map(({ name }) => name).join("\n"),
        notices: missing.length === 0 ? ["No report is pending."] : [],
      }
    }
    const done = yield* flags.retry ? retryDeliveries : catchUpReports
    const { lines, notices, exitCode } = yield* replyOn(done.deliveries)
    return {
      json: done,
      text: () => [...done.saved.map((file) => `Saved ${withTilde(file)}.`), ...lines].join("\n"),
      notices: [...leftOut(done.problems), ...notices],
      exitCode,
    }
  })

export const sendReply: (
  report: Report,
  format: ReportFormat,
  destination: string,
  isAgain: boolean,
) => Outcome<Reply, CoreServices> = Effect.fnUntraced(function* (report, format, destination, isAgain) {
  if (report.isEmpty)
    return yield* new Refused({ message: `No work is recorded for ${report.name}, so nothing was sent.` })
  const sending = yield* sendReport(report, format, destination, isAgain)
  const { delivery, wasTried, isKept } = sending
  const { lines, notices, exitCode } = yield* replyOn([delivery])
  const when = describeMoment(timestampAt(delivery.triedAt ?? 0))
  return {
    json: sending,
    text: () =>
      !wasTried && delivery.state === "sent"
        ? `${report.name} was already sent to ${destination}, on ${when}. --again sends it once more.`
        : lines.join("\n"),
    notices: [
      ...(isKept ? ["The saved report was edited or drafted, so that is the one used."] : []),
      ...notices,
    ],
    exitCode,
  }
})

import { timestampAt } from "../calendar.ts"
import type { Paths } from "../config/paths.ts"
import type { Settings } from "../config/settings.ts"
import { DAY } from "../durations.ts"
import type { Verdict } from "../setup/checks.ts"
import { describeMoment } from "../views/time.ts"
import { type Delivery, describeDelivery, isWanted, nextTryOf, readDeliveries } from "./deliveries.ts"

const DAYS_SHOWN = 30

export const adviceOn = (delivery: Delivery, rules: Settings["report"], now: number): string => {
  const command = `\`ledge report --send ${delivery.destination}\` for that report`
  if (delivery.state === "unknown") return `If it did not arrive, run ${command}, with --again.`
  const next = nextTryOf(delivery, rules, now)
  if (next === undefined) return `It is too old to be tried again. Run ${command}.`
  return `The tray or \`ledge report --catch-up\` tries again from ${describeMoment(timestampAt(next))}.`
}

/** Only ever a warning, since a laptop is often offline. */
export const checkReports = (paths: Paths, { report }: Settings, now: number): Array<Verdict> => {
  const unsent = readDeliveries(paths)
    .filter(({ state, askedAt }) => state !== "sent" && now - askedAt < DAYS_SHOWN * DAY)
    .filter((delivery) => isWanted(paths, report, delivery))
    .map(
      (delivery): Verdict => ({
        state: "warning",
        detail: describeDelivery(delivery),
        fix: adviceOn(delivery, report, now),
      }),
    )
  if (report.schedule === "manual") return unsent
  const when = `${report.schedule === "weekly" ? `each ${report.weekday}` : "daily"} at ${report.at}`
  return [{ state: "ok", detail: `${when}, sent to ${report.send.join(", ") || "no one"}` }, ...unsent]
}

import { Config } from "@ledge/core/config/config.ts"
import { Home } from "@ledge/core/config/home.ts"
import { MINUTE } from "@ledge/core/durations.ts"
import { ledgeCommand } from "@ledge/core/install.ts"
import { runProgram } from "@ledge/core/process.ts"
import { dueDeliveries } from "@ledge/core/reports/deliveries.ts"
import { completeFrom, dueSlots } from "@ledge/core/reports/slots.ts"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import { TICK_MILLISECONDS } from "./schedule.ts"

const TIMEOUT_MILLISECONDS = 30 * MINUTE
const PAUSE_AFTER_FAILURE_MILLISECONDS = 5 * MINUTE

/**
 * Runs `ledge report --catch-up` in a process of its own whenever what is due has changed. It compares the wall
 * clock and sets no timer for the hour, so sleep, a reboot and a new time zone need no case of their own.
 */
export const keepReportsWritten: Effect.Effect<never, never, Home | Config> = Effect.suspend(() => {
  let handled = ""
  const tick = Effect.gen(function* () {
    const [paths, now] = [yield* Home, yield* Clock.currentTimeMillis]
    const { report } = (yield* (yield* Config).settingsOrDefaults).settings
    const slots = report.schedule === "manual" ? [] : dueSlots(report, now)
    const due = slots.map((slot) => `${slot.name}.${report.format} ${completeFrom(slot, now)}`).join()
    if ((due === "" || due === handled) && dueDeliveries(paths, report, now).length === 0) return
    // With no schedule only a failed delivery brings us here, and no report is to be written unasked.
    const flag = report.schedule === "manual" ? "--retry" : "--catch-up"
    yield* runProgram(ledgeCommand("report", flag), { timeout: TIMEOUT_MILLISECONDS })
    handled = due
  })
  return tick.pipe(
    Effect.catchCause((cause) =>
      Effect.andThen(Effect.logError(cause), Effect.sleep(PAUSE_AFTER_FAILURE_MILLISECONDS)),
    ),
    Effect.andThen(Effect.sleep(TICK_MILLISECONDS)),
    Effect.forever,
  )
})

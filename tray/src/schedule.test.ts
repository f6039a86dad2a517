import { expect, test } from "bun:test"
import { isRunDue, TICK_MILLISECONDS } from "./schedule.ts"

const MINUTE = 60_000

test.each([
  ["before the interval is over", TICK_MILLISECONDS, 59 * MINUTE, false],
  ["once it is over", TICK_MILLISECONDS, 60 * MINUTE, true],
  ["after a tick that a busy machine delayed", TICK_MILLISECONDS + 5000, MINUTE, false],
  ["after a short sleep", 2 * MINUTE, 3 * MINUTE, true],
  ["after the clock was set back", -60 * MINUTE, -59 * MINUTE, true],
])("whether to scan %s", (_, sinceTick, sinceScan, isDue) => {
  const now = 1_800_000_000_000
  expect(isRunDue({ now, lastTick: now - sinceTick, lastRun: now - sinceScan }, 60)).toBe(isDue)
})

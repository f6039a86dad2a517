import { MINUTE } from "@ledge/core/durations.ts"

export const TICK_MILLISECONDS = 10_000

interface Times {
  readonly now: number
  readonly lastTick: number
  readonly lastRun: number
}

/** A tick that comes far from when it was expected means that the machine slept, or its clock was set. */
export const isRunDue = ({ now, lastTick, lastRun }: Times, intervalMinutes: number): boolean =>
  Math.abs(now - lastTick - TICK_MILLISECONDS) > 2 * TICK_MILLISECONDS ||
  now - lastRun >= intervalMinutes * MINUTE

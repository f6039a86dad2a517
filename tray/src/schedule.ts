export const TICK_MILLISECONDS = 10_000

interface Times {
  readonly now: number
  readonly lastTick: number
  readonly lastScan: number
}

/** A tick that comes far from when it was expected means that the machine slept, or its clock was set. */
export const isScanDue = ({ now, lastTick, lastScan }: Times, intervalMinutes: number): boolean =>
  Math.abs(now - lastTick - TICK_MILLISECONDS) > 2 * TICK_MILLISECONDS ||
  now - lastScan >= intervalMinutes * 60_000

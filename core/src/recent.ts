/** A time far ahead means that the clock was set back, and must not count as recent until the clock gets there. */
export const isRecent = (at: number, now: number, milliseconds: number): boolean =>
  Math.abs(now - at) < milliseconds

// In milliseconds. A day on the calendar can be longer or shorter than DAY: step through those with `addDays`.

export const MINUTE = 60_000
export const HOUR = 60 * MINUTE
export const DAY = 24 * HOUR

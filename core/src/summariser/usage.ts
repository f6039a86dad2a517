import * as Schema from "effect/Schema"
import { dayAt, type Timestamp, timestampAt } from "../calendar.ts"
import { HOUR, MINUTE } from "../durations.ts"
import { formatJson, readJson, replaceFile } from "../files.ts"

const FIRST_PAUSE_MILLISECONDS = MINUTE
const LONGEST_PAUSE_MILLISECONDS = HOUR

const Usage = Schema.suspend(() =>
  Schema.Struct({
    day: Schema.String,
    calls: Schema.Natural,
    failuresInARow: Schema.Natural,
    lastFailure: Schema.optionalKey(Schema.Struct({ at: Schema.String, cause: Schema.String })),
  }),
)

export type Usage = typeof Usage.Type

/** `calls` are those of the local day of `now`. */
export const readUsage = (file: string, now: number): Usage => {
  const [stored, day] = [readJson(file), dayAt(now)]
  if (!Schema.is(Usage)(stored)) return { day, calls: 0, failuresInARow: 0 }
  return stored.day === day ? stored : { ...stored, day, calls: 0 }
}

export const writeUsage = (file: string, usage: Usage): void => replaceFile(file, formatJson(usage))

/** Each failure in a row doubles the pause. One dated in the future means that the clock was set back. */
export const pausedUntil = ({ failuresInARow, lastFailure }: Usage, now: number): Timestamp | undefined => {
  if (failuresInARow === 0 || lastFailure === undefined) return undefined
  const start = Date.parse(lastFailure.at)
  const end =
    start + Math.min(FIRST_PAUSE_MILLISECONDS * 2 ** (failuresInARow - 1), LONGEST_PAUSE_MILLISECONDS)
  return start <= now && now < end ? timestampAt(end) : undefined
}

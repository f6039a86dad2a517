import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import { addDays, dayAt, parseDay, startOfDay, type Timestamp, timestampAt } from "../calendar.ts"
import { Home } from "../config/home.ts"
import { DAY, HOUR, MINUTE } from "../durations.ts"
import { attempt, type Outcome, Refused } from "../errors.ts"
import { formatJson, readText } from "../files.ts"
import { Journal } from "../store/journal.ts"
import { type NamedNeed, readSnoozes } from "./attention.ts"

const UNITS: Readonly<Record<string, number>> = { m: MINUTE, h: HOUR, d: DAY, w: 7 * DAY }

/** Reads a length such as `2h`, or a day, which means its start. `none` gives `undefined`. */
const parseUntil = (text: string, now: number): Timestamp | undefined => {
  const [, amount, unit = ""] = /^(\d{1,4}) ?([mhdw])$/i.exec(text.trim()) ?? []
  if (amount) return timestampAt(now + Number(amount) * (UNITS[unit.toLowerCase()] ?? 0))
  if (text === "none") return undefined
  const today = dayAt(now)
  const day = parseDay(text, today, addDays(today, 1))
  if (day <= today) throw new Refused({ message: `${day} has already begun. Use a later day, or as in 2h.` })
  return timestampAt(startOfDay(day))
}

/** Sets a need aside, and returns until when. */
export const snooze: (
  need: Pick<NamedNeed, "id" | "title">,
  length: string,
) => Outcome<Timestamp | undefined, Home | Journal> = Effect.fnUntraced(function* ({ id, title }, length) {
  const [{ snoozed: file }, now] = [yield* Home, yield* Clock.currentTimeMillis]
  const until = yield* attempt(() => parseUntil(length, now))
  return yield* (yield* Journal).commit(() => ({
    summary: `${until ? "snooze" : "wake"} ${title}`,
    changes: [
      { file, before: readText(file), after: formatJson({ ...readSnoozes(file, now), [id]: until }) },
    ],
    result: until,
  }))
})

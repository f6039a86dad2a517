import type { Database } from "bun:sqlite"
import type { Tokens } from "../agents/events.ts"
import { addTokens, noTokens, type TokenSum } from "../agents/tokens.ts"
import { MINUTE } from "../durations.ts"
import type { Phase } from "./activity.ts"

/** A longer silence is not counted as work. Stored slices depend on this. */
const IDLE_MILLISECONDS = 5 * MINUTE
/** Every time zone's midnight falls on a quarter hour, so no slice lies in two local days. */
const QUARTER_MILLISECONDS = 15 * MINUTE

/** An unbroken stretch of one session's work, in one phase and under one label, with the tokens it used. */
export interface Slice extends TokenSum {
  readonly session: number
  readonly start: number
  end: number
  readonly phase: Phase
  readonly label: string
}

/** An event, as far as time and tokens go. Without a label, it keeps the one before. */
export interface Moment extends Tokens {
  readonly at: number
  readonly phase: Phase
  readonly label: string | null
}

const quarterOf = (at: number): number => at - (at % QUARTER_MILLISECONDS)

/** The time before each event counts toward that event. The moments must be in order. */
export const sliceUp = (session: number, moments: Iterable<Moment>, firstLabel: string): Array<Slice> => {
  const slices: Array<Slice> = []
  let label = firstLabel
  const extend = (start: number, end: number, phase: Phase): Slice => {
    const last = slices.at(-1)
    const isAlike = last?.phase === phase && last.label === label
    if (isAlike && last.end === start && quarterOf(last.start) === quarterOf(start)) {
      last.end = end
      return last
    }
    const slice = { session, start, end, phase, label, ...noTokens() }
    slices.push(slice)
    return slice
  }
  let previous = -Infinity
  for (const moment of moments) {
    const { at, phase } = moment
    label = moment.label ?? label
    const start = at - previous > IDLE_MILLISECONDS ? at : previous
    if (start < quarterOf(at)) extend(start, quarterOf(at), phase)
    addTokens(extend(Math.max(start, quarterOf(at)), at, phase), moment)
    previous = at
  }
  return slices
}

const MODEL_OF_USAGE = "SELECT name FROM events WHERE session = ? AND at < ? AND kind = 'usage' ORDER BY"

/** Brings a session's stored slices, which are labelled by model, and its span up to date with its events. */
export const reslice = (database: Database, session: number, changedFrom: number): void => {
  const modelBy = (order: string, before: number): string | undefined =>
    database
      .query<{ name: string }, [number, number]>(`${MODEL_OF_USAGE} ${order} LIMIT 1`)
      .get(session, before)?.name
  const quarter = quarterOf(changedFrom - IDLE_MILLISECONDS)
  const carried = modelBy("at DESC, n DESC", quarter - IDLE_MILLISECONDS)
  const from = carried === undefined ? 0 : quarter
  const moments = database
    .query<Moment, [number, number]>(
      `SELECT at, phase, iif(kind = 'usage', name, NULL) AS label, input, output, cacheRead, cacheWrite
       FROM events WHERE session = ? AND at >= ? AND kind <> 'cost' ORDER BY at, n`,
    )
    .iterate(session, from - IDLE_MILLISECONDS)
  database.query("DELETE FROM slices WHERE session = ? AND start >= ?").run(session, from)
  const insert = database.query<never, [Record<keyof Slice, string | number>]>(
    "INSERT INTO slices VALUES ($session, $start, $end, $phase, $label, $input, $output, $cacheRead, $cacheWrite)",
  )
  for (const slice of sliceUp(session, moments, carried ?? modelBy("at, n", Infinity) ?? "")) {
    if (slice.start >= from) insert.run(slice)
  }
  // Without events of its own, such as one that only had a sub-agent warm up, a session has no start.
  database
    .query(
      `UPDATE sessions SET
         started = (SELECT at FROM events WHERE session = ?1 AND subagent IS NULL AND kind <> 'cost' ORDER BY at LIMIT 1),
         ended = (SELECT max(at) FROM events WHERE session = ?1)
       WHERE n = ?1`,
    )
    .run(session)
}

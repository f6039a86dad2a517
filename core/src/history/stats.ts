import { dayOf, timestampAt } from "../calendar.ts"
import type { Settings } from "../config/settings.ts"
import { compareText } from "../text.ts"
import { pricer, statedSpending } from "./costs.ts"
import { startOfDay } from "./range.ts"
import type { Grouping, Stats } from "./records.ts"
import type { Scope, SessionRow } from "./scope.ts"
import { intentOfSession } from "./sessions.ts"
import { type Moment, type Slice, sliceUp } from "./slices.ts"
import { Tally } from "./tally.ts"

/** In order of their start. */
export const slicesIn = ({ database, sessions, start, end }: Scope): Array<Slice> =>
  (
    database
      .query("SELECT * FROM slices WHERE start >= ? AND start < ? ORDER BY start")
      .values(start, end) as Array<Slice>
  ).filter((slice) => sessions.has(slice[0]))

/** A response's time and tokens go to the first tool that it called, as does the wait for that tool. */
const slicesByTool = ({ database, sessions, start, end }: Scope): Array<Slice> => {
  const select = database.query(
    `SELECT at, phase, name, input, output, cacheRead, cacheWrite, kind, iif(kind = 'usage', key, response)
     FROM events WHERE session = ? AND kind <> 'cost' ORDER BY at, n`,
  )
  type Row = [
    at: number,
    phase: Moment[1],
    name: string | null,
    number,
    number,
    number,
    number,
    kind: string,
    response: number | null,
  ]
  return [...sessions.keys()]
    .flatMap((session) => {
      const rows = select.values(session) as Array<Row>
      const tools = new Map(
        rows
          .filter((row) => row[7] === "tool-call" && row[8])
          .map((row) => [row[8], row[2]] as const)
          .reverse(),
      )
      for (const row of rows) {
        if (row[7] === "usage" || row[7] === "reply" || row[7] === "prompt") row[2] = tools.get(row[8]) ?? ""
        else if (row[7] !== "tool-call") row[2] = null
      }
      return sliceUp(session, rows as unknown as Array<Moment>, "")
    })
    .filter((slice) => slice[1] >= start && slice[1] < end)
    .sort((left, right) => left[1] - right[1])
}

/** Names the local day of times that mostly come in order, working each day out once. */
const dayNamer = (): ((at: number) => string) => {
  let [day, start, end] = ["", 0, 0]
  return (at) => {
    if (at < start || at >= end) {
      day = dayOf(timestampAt(at))
      start = startOfDay(day)
      end = new Date(start).setHours(24)
    }
    return day
  }
}

/** What a session as a whole is grouped under, or `undefined` when the grouping divides sessions. */
const sessionKey = (scope: Scope, groupBy: Grouping, row: SessionRow): string | undefined => {
  if (groupBy === "project") return scope.projectOf(row)
  if (groupBy === "task") return scope.taskOf(row.id) ?? ""
  if (groupBy === "intent") return intentOfSession(scope.database, row.n)
  return groupBy === "agent" ? row.agent : undefined
}

export const statsOf = (scope: Scope, groupBy: Grouping, prices: Settings["prices"]): Stats => {
  const { sessions, start, end, filter } = scope
  const keys = new Map([...sessions].map(([n, row]) => [n, sessionKey(scope, groupBy, row)]))
  const dayAt = dayNamer()
  /** Spending is not known by tool, nor stated spending by model or phase. */
  const keyOf = (session: number, at: number, slice?: Slice): string | undefined =>
    groupBy === "day" ? dayAt(at) : groupBy === "phase" ? slice?.[3] : (keys.get(session) ?? slice?.[4])
  const [all, groups] = [new Tally(), new Map<string, Tally>()]
  const group = (key: string | undefined): Tally | undefined =>
    key === undefined ? undefined : groups.getOrInsertComputed(key, () => new Tally())
  const isCounted = (slice: Slice): boolean => sessions.get(slice[0])?.started !== null

  const spending = statedSpending(scope)
  const stating = new Set(spending.map(({ session }) => session))
  const priceOf = pricer(prices)
  for (const slice of slicesIn(scope)) {
    const tally = groupBy === "tool" ? undefined : group(keyOf(slice[0], slice[1], slice))
    const usd = stating.has(slice[0]) ? undefined : priceOf(slice, slice[4])
    all.add(slice, isCounted(slice))
    tally?.add(slice, isCounted(slice))
    if (usd !== undefined) for (const payer of [all, tally]) payer?.spend(slice[0], usd)
  }
  if (groupBy === "tool")
    for (const slice of slicesByTool(scope)) group(slice[4])?.add(slice, isCounted(slice))
  for (const { session, at, usd } of spending) {
    if (!sessions.has(session) || at < start || at >= end) continue
    for (const payer of [all, group(keyOf(session, at))]) payer?.spend(session, usd)
  }

  const rows = [...groups].map(([key, tally]) => ({ key, ...tally.totals() }))
  rows.sort(
    (a, b) => (groupBy === "day" ? 0 : b.activeSeconds - a.activeSeconds) || compareText(a.key, b.key),
  )
  return { from: filter.from, to: filter.to, ...all.totals(), groupBy, groups: rows }
}

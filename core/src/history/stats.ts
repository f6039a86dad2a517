import { dayNamer } from "../calendar.ts"
import type { Settings } from "../config/settings.ts"
import { compareText } from "../text.ts"
import { pricer, statedSpending } from "./costs.ts"
import type { Grouping, Stats } from "./records.ts"
import type { Scope, SessionRow } from "./scope.ts"
import { intentOfSession } from "./sessions.ts"
import { type Moment, type Slice, sliceUp } from "./slices.ts"
import type { StoredEvent } from "./stored-event.ts"
import { Tally } from "./tally.ts"

/** In order of their start, and labelled by model. */
export const slicesIn = ({ database, sessions, start, end }: Scope): Array<Slice> =>
  database
    .query<Slice, [number, number]>(
      `SELECT session, start, end, phase, model AS label, input, output, cacheRead, cacheWrite
       FROM slices WHERE start >= ? AND start < ? ORDER BY start`,
    )
    .all(start, end)
    .filter(({ session }) => sessions.has(session))

type ToolMoment = Moment & Pick<StoredEvent, "kind" | "response">

/** A response's time and tokens go to the first tool that it called, as does the wait for that tool. */
const labelByTool = (moments: ReadonlyArray<ToolMoment>): Array<Moment> => {
  const calls = moments.filter(({ kind, response }) => kind === "tool-call" && response !== null)
  const firstTools = new Map(calls.reverse().map(({ response, label }) => [response, label]))
  return moments.map((moment) => {
    if (moment.kind === "tool-call") return moment
    const isSpeech = moment.kind === "usage" || moment.kind === "reply" || moment.kind === "prompt"
    return { ...moment, label: isSpeech ? (firstTools.get(moment.response) ?? "") : null }
  })
}

const slicesByTool = ({ database, sessions, start, end }: Scope): Array<Slice> => {
  const select = database.query<ToolMoment, [number]>(
    `SELECT at, phase, name AS label, input, output, cacheRead, cacheWrite, kind,
       iif(kind = 'usage', key, response) AS response
     FROM events WHERE session = ? AND kind <> 'cost' ORDER BY at, n`,
  )
  return [...sessions.keys()]
    .flatMap((session) => sliceUp(session, labelByTool(select.all(session)), ""))
    .filter((slice) => slice.start >= start && slice.start < end)
    .sort((left, right) => left.start - right.start)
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
    groupBy === "day" ? dayAt(at) : groupBy === "phase" ? slice?.phase : (keys.get(session) ?? slice?.label)
  const [all, groups] = [new Tally(), new Map<string, Tally>()]
  const group = (key: string | undefined): Tally | undefined =>
    key === undefined ? undefined : groups.getOrInsertComputed(key, () => new Tally())
  const isCounted = (slice: Slice): boolean => sessions.get(slice.session)?.started !== null

  const spending = statedSpending(scope)
  const stating = new Set(spending.map(({ session }) => session))
  const priceOf = pricer(prices)
  for (const slice of slicesIn(scope)) {
    const tally = groupBy === "tool" ? undefined : group(keyOf(slice.session, slice.start, slice))
    const usd = stating.has(slice.session) ? undefined : priceOf(slice)
    all.add(slice, isCounted(slice))
    tally?.add(slice, isCounted(slice))
    if (usd !== undefined) for (const payer of [all, tally]) payer?.spend(slice.session, usd)
  }
  if (groupBy === "tool")
    for (const slice of slicesByTool(scope)) group(slice.label)?.add(slice, isCounted(slice))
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

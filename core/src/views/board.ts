import { addWeeks, type Day, dayAt, type Timestamp, weekOf } from "../calendar.ts"
import type { Settings } from "../config/settings.ts"
import { DAY, MINUTE } from "../durations.ts"
import type { Progress, Sharing, TaskHead } from "../store/task/task.ts"
import { nameOf } from "../team/person.ts"
import { compareText } from "../text.ts"
import type { PeriodKind } from "./board-words.ts"

export type Standing = "pool" | "claimed" | "blocked" | "done" | "cancelled"
export type Alert = "conflict" | "overdue" | "stalled" | "unclaimed" | "unsent"

export interface BoardRow
  extends Pick<
    Sharing,
    "team" | "owner" | "tags" | "category" | "conclusion" | "changedAt" | "heldSince" | "closedAt"
  > {
  readonly id: string
  readonly title: string
  readonly standing: Standing
  /** Why it is blocked. */
  readonly reason?: string | undefined
  readonly progress: Progress
  readonly created: Timestamp
  readonly alerts: ReadonlyArray<Alert>
}

export interface Period {
  readonly period: string
  readonly opened: number
  /** Latest first. */
  readonly closed: ReadonlyArray<BoardRow>
}

export interface Board {
  /** Those that are open: each owner's, then the pool, the longest held first. */
  readonly tasks: ReadonlyArray<BoardRow>
  readonly unsent: number
  /** The last eight weeks, oldest first. */
  readonly trend: ReadonlyArray<{ readonly week: string; readonly opened: number; readonly closed: number }>
}

type Limits = Pick<Settings["team"], "stalledDays" | "overdueDays" | "unclaimedDays">

const QUARTER_HOUR = 15 * MINUTE
const TREND_WEEKS = 8

export const boardRows = (tasks: ReadonlyArray<TaskHead>, limits: Limits, now: number): Array<BoardRow> =>
  tasks.flatMap(({ id, title, status, parked, progress, created, shared }): BoardRow | Array<never> => {
    if (shared === undefined) return []
    const { team, owner, tags, category, conclusion, changedAt, heldSince, closedAt, outcome } = shared
    const standing: Standing =
      outcome ?? (owner === undefined ? "pool" : status === "backlog" ? "blocked" : "claimed")
    const isPast = (since: Timestamp, days: number): boolean =>
      !outcome && now - Date.parse(since) >= days * DAY
    const alerts: Array<Alert | false> = [
      !outcome && shared.conflicts.length > 0 && "conflict",
      owner !== undefined && isPast(heldSince, limits.overdueDays) && "overdue",
      owner !== undefined && isPast(changedAt, limits.stalledDays) && "stalled",
      owner === undefined && isPast(heldSince, limits.unclaimedDays) && "unclaimed",
      shared.isUnsent && "unsent",
    ]
    const reason = standing === "blocked" ? parked : undefined
    const row = {
      id,
      title,
      team,
      owner,
      standing,
      reason,
      tags,
      category,
      conclusion,
      progress,
      created,
      changedAt,
      heldSince,
      closedAt,
    }
    return { ...row, alerts: alerts.filter((alert) => alert !== false) }
  })

const periodOfDay = (day: Day, kind: PeriodKind): string => {
  if (kind === "week") return weekOf(day)
  return kind === "quarter"
    ? `${day.slice(0, 4)}-Q${Math.ceil(Number(day.slice(5, 7)) / 3)}`
    : day.slice(0, kind === "month" ? 7 : 10)
}

/** What was opened and closed in each of the reader's own periods, from `since` on. Latest first. */
export const historyOf = (rows: ReadonlyArray<BoardRow>, kind: PeriodKind, since = 0): Array<Period> => {
  const [byTime, byDay] = [new Map<number, Day>(), new Map<Day, string>()]
  const periods = new Map<string, { opened: number; closed: Array<BoardRow> }>()
  const periodAt = (at: Timestamp | undefined): { opened: number; closed: Array<BoardRow> } | undefined => {
    const time = Date.parse(at ?? "")
    if (!(time >= since)) return undefined
    const day = byTime.getOrInsertComputed(time - (time % QUARTER_HOUR), dayAt)
    const name = byDay.getOrInsertComputed(day, () => periodOfDay(day, kind))
    return periods.getOrInsertComputed(name, () => ({ opened: 0, closed: [] }))
  }
  for (const row of rows) {
    const opening = periodAt(row.created)
    if (opening) opening.opened++
    periodAt(row.closedAt)?.closed.push(row)
  }
  return [...periods]
    .map(([period, { opened, closed }]) => ({
      period,
      opened,
      closed: closed.sort((a, b) => Date.parse(b.closedAt ?? "") - Date.parse(a.closedAt ?? "")),
    }))
    .sort((left, right) => compareText(right.period, left.period))
}

export const boardOf = (rows: ReadonlyArray<BoardRow>, now: number): Board => {
  const recent = historyOf(rows, "week", now - (TREND_WEEKS + 1) * 7 * DAY)
  const thisWeek = weekOf(dayAt(now))
  return {
    tasks: rows
      .filter(({ closedAt }) => closedAt === undefined)
      .sort(
        (a, b) =>
          Number(!a.owner) - Number(!b.owner) ||
          compareText(a.owner ?? "", b.owner ?? "") ||
          compareText(a.heldSince, b.heldSince),
      ),
    unsent: rows.filter(({ alerts }) => alerts.includes("unsent")).length,
    trend: Array.from({ length: TREND_WEEKS }, (_, index) => {
      const week = addWeeks(thisWeek, index + 1 - TREND_WEEKS)
      const found = recent.find(({ period }) => period === week)
      return { week, opened: found?.opened ?? 0, closed: found?.closed.length ?? 0 }
    }),
  }
}

/** By name, so that one person's two spellings of their address make one group. The pool is `undefined`. */
export const byOwner = (rows: ReadonlyArray<BoardRow>): Map<string | undefined, Array<BoardRow>> =>
  Map.groupBy(rows, ({ owner }) => owner && nameOf(owner))

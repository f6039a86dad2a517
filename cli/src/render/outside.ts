import type { Day } from "@ledge/core/calendar.ts"
import { describeHours, isOver } from "@ledge/core/outside/agenda.ts"
import { type ConnectorHealth, describeResult, troublesOf } from "@ledge/core/outside/health.ts"
import {
  describePull,
  type KnownEvent,
  type KnownItem,
  needsWork,
  type PullBadge,
  standingOf,
} from "@ledge/core/outside/outside.ts"
import { amber, dim, green, red, type Style } from "../terminal/output.ts"
import { type Cell, cell, table } from "../terminal/table.ts"

export const pullCell = (pull: PullBadge | undefined): Cell =>
  pull ? cell(describePull(pull), needsWork(pull) ? red : pull.standing === "merged" ? green : dim) : cell("")

export const agendaTable = (events: ReadonlyArray<KnownEvent>, day: Day): string =>
  table(
    events.map((event) => {
      const style = isOver(event, Date.now()) ? dim : undefined
      return {
        cells: [cell(describeHours(event, day), style), cell(event.title, style), cell(event.location, dim)],
        details: event.url && !style ? [cell(event.url, dim)] : [],
      }
    }),
  )

const STATE_STYLES: Readonly<Record<ConnectorHealth["state"], Style>> = {
  new: dim,
  ok: green,
  partial: amber,
  failing: red,
}

export const healthTable = (connectors: ReadonlyArray<ConnectorHealth>): string =>
  table(
    connectors.map((health) => ({
      cells: [
        health.name,
        cell(health.state, STATE_STYLES[health.state]),
        describeResult(health, Date.now()),
      ],
      details: troublesOf(health).map((text) => cell(text, STATE_STYLES[health.state])),
    })),
    Infinity,
  )

/** So that an old result does not pass for a fresh one, nor a missing one for an empty day. */
export const failureNotices = (connectors: ReadonlyArray<ConnectorHealth>): Array<string> =>
  connectors
    .filter(({ state }) => state === "failing")
    .map(
      (health) =>
        `The connector ${health.name} is failing (${describeResult(health, Date.now())}): ${health.error}`,
    )

const factOf = (item: KnownItem): string | undefined => {
  if (item.type === "event") return item.start
  if (item.type === "notice") return item.detail
  return `${standingOf(item)}, ${item.branch} in ${item.path ?? `${item.repo} (no checkout here)`}`
}

export const itemTable = (items: ReadonlyArray<KnownItem>): string =>
  table(items.map((item) => ({ cells: [cell(item.type, dim), item.title, cell(factOf(item), dim)] })))

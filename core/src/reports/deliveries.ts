import { existsSync } from "node:fs"
import type { Paths } from "../config/paths.ts"
import type { Settings } from "../config/settings.ts"
import { DAY, MINUTE } from "../durations.ts"
import { formatJson, readJson, stageFile } from "../files.ts"
import { number, struct, text } from "../shape.ts"
import { compareText } from "../text.ts"
import type { ReportFormat } from "../worklog/records.ts"
import { reportFile } from "../worklog/saved.ts"

/** One report's way to one destination. It holds nothing of the command, which may hold a secret. */
export interface Delivery {
  readonly report: string
  readonly format: ReportFormat
  readonly destination: string
  /** `unknown` from the moment that the command starts until it is seen to exit. */
  readonly state: "waiting" | "unknown" | "sent"
  readonly isScheduled: boolean
  readonly askedAt: number
  readonly triedAt?: number | undefined
  readonly failures: number
  readonly error?: string | undefined
}

type Rules = Pick<Settings["report"], "destinations" | "send" | "lookbackDays">

const FIRST_WAIT_MINUTES = 5
const LONGEST_WAIT_MINUTES = 240

const isDelivery = struct({ report: text, format: text, destination: text, state: text, askedAt: number })

export const readDeliveries = (paths: Paths): Array<Delivery> => {
  const stored = readJson(paths.deliveries)
  return Array.isArray(stored) ? stored.filter((delivery): boolean => isDelivery(delivery)) : []
}

type Key = Pick<Delivery, "report" | "destination">

const isSame = (left: Key, right: Key): boolean =>
  left.report === right.report && left.destination === right.destination

export const findDelivery = (paths: Paths, key: Key): Delivery | undefined =>
  readDeliveries(paths).find((delivery) => isSame(delivery, key))

/** Call it under the reports' lock. It is flushed, since a mark lost with the power would send twice. */
export const recordDelivery = (paths: Paths, delivery: Delivery): void => {
  const others = readDeliveries(paths).filter((other) => !isSame(other, delivery))
  stageFile(paths.deliveries, formatJson([...others, delivery]), { flush: true }).publish()
}

/** Taking a destination out of the config, or deleting the saved report, calls a delivery off. */
export const isWanted = (paths: Paths, rules: Rules, delivery: Delivery): boolean =>
  Object.hasOwn(rules.destinations, delivery.destination) &&
  (!delivery.isScheduled || rules.send.includes(delivery.destination)) &&
  existsSync(reportFile(paths, delivery.report, delivery.format))

/** When it is tried next, if ever. */
export const nextTryOf = (delivery: Delivery, rules: Rules, now: number): number | undefined => {
  const { state, askedAt, triedAt, failures } = delivery
  if (state !== "waiting" || now - askedAt > rules.lookbackDays * DAY) return undefined
  // A try in the future means that the clock was set back.
  if (triedAt === undefined || triedAt > now) return now
  return triedAt + Math.min(FIRST_WAIT_MINUTES * 2 ** (failures - 1), LONGEST_WAIT_MINUTES) * MINUTE
}

export const dueDeliveries = (paths: Paths, rules: Rules, now: number): Array<Delivery> =>
  readDeliveries(paths)
    .filter((delivery) => (nextTryOf(delivery, rules, now) ?? Infinity) <= now)
    .filter((delivery) => isWanted(paths, rules, delivery))
    .sort((left, right) => left.askedAt - right.askedAt || compareText(left.report, right.report))

export const describeDelivery = ({ report, destination, state, error }: Delivery): string => {
  if (state === "sent") return `Sent ${report} to ${destination}.`
  return state === "unknown"
    ? `${report} may or may not have reached ${destination}: ${error ?? "its command has not been seen to end"}`
    : `${report} was not sent to ${destination}: ${error ?? "it has not been tried yet"}`
}

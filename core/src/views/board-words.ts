import type { Membership } from "../team/membership.ts"
import { describeAge } from "./time.ts"

// Apart from the board itself, so that the panel's page does not load the calendar.

export const PERIODS = ["day", "week", "month", "quarter"] as const
export type PeriodKind = (typeof PERIODS)[number]

export const describeSync = (
  { name, syncedAt, failure }: Pick<Membership, "name" | "syncedAt" | "failure">,
  now: number,
): string => {
  const age = describeAge(syncedAt ?? "", now)
  const synced = age === "" ? "never synced" : age === "now" ? "synced just now" : `synced ${age} ago`
  return `${name}: ${synced}${failure ? `; the last try failed: ${failure.cause}` : ""}`
}

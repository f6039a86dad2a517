import { count } from "../text.ts"
import { describeAge } from "../views/time.ts"
import type { RunRecord } from "./connector.ts"

export interface ConnectorHealth extends Pick<RunRecord, "goodAt" | "error" | "rejected"> {
  readonly name: string
  /** `partial` means that some items were left out, and `new` that no run has ended yet. */
  readonly state: "new" | "ok" | "partial" | "failing"
  readonly ranAt?: string | undefined
  readonly items: number
}

export const healthOf = (name: string, run: RunRecord | undefined): ConnectorHealth => {
  if (run === undefined) return { name, state: "new", items: 0, rejected: [] }
  const { ranAt, goodAt, error, rejected, items } = run
  const state = error !== undefined ? "failing" : rejected.length > 0 ? "partial" : "ok"
  return { name, state, ranAt, goodAt, error, rejected, items: items.length }
}

/** What is being shown, and how old it is. */
export const describeResult = ({ state, goodAt, items }: ConnectorHealth, now: number): string => {
  if (goodAt === undefined) return state === "new" ? "not run yet" : "no result yet"
  const age = describeAge(goodAt, now)
  return `${count(items, "item")}, ${age === "now" ? "just now" : `${age} ago`}`
}

export const troublesOf = ({ error, rejected }: ConnectorHealth): ReadonlyArray<string> =>
  error === undefined ? rejected : [error]

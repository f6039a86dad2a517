import { MINUTE } from "../durations.ts"
import type { KnownItem } from "./outside.ts"

/** An entry under `connectors` in config.json. */
export interface Connector {
  readonly name: string
  readonly command: string
  readonly intervalMinutes: number
  readonly timeoutSeconds: number
}

export const CONNECTOR_DEFAULTS = { intervalMinutes: 5, timeoutSeconds: 20 } as const

/** A name becomes a file's name and part of a dotted setting. */
export const CONNECTOR_NAME = /^[\p{L}\p{N}][\p{L}\p{N}\p{M}_-]{0,39}$/u
export const CONNECTOR_NAME_RULE = "up to 40 letters, digits, - and _"

/** How a connector's runs went. It holds nothing of the command, which may hold a secret. */
export interface RunRecord {
  readonly ranAt: string
  /** When `items` were printed. Absent until a run succeeds. */
  readonly goodAt?: string | undefined
  /** Why the latest run failed, and how many did in a row. */
  readonly error?: string | undefined
  readonly failures: number
  /** What was wrong with the items that were left out. */
  readonly rejected: ReadonlyArray<string>
  readonly items: ReadonlyArray<KnownItem>
}

const LONGEST_BACK_OFF_MINUTES = 60

/** The first failure is tried again after the usual wait, and each further one doubles it. */
export const isDue = ({ intervalMinutes }: Connector, last: RunRecord | undefined, now: number): boolean => {
  if (last === undefined) return true
  const backOff = Math.min(intervalMinutes * 2 ** (last.failures - 1), LONGEST_BACK_OFF_MINUTES)
  const waited = now - Date.parse(last.ranAt)
  // A run in the future means that the clock was set back.
  return waited < 0 || waited >= Math.max(intervalMinutes, backOff) * MINUTE
}

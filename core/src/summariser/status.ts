import type { Timestamp } from "../calendar.ts"
import type { Settings } from "../config/settings.ts"

export interface SummariserStatus {
  readonly provider: Settings["summariser"]["provider"]
  /** Empty when none is set and none can be called. */
  readonly model: string
  readonly callsToday: number
  readonly dailyCap: number
  readonly lastFailure?: { readonly at: Timestamp; readonly cause: string } | undefined
  /** Whether no call has succeeded since `lastFailure`. */
  readonly isFailing: boolean
  readonly pausedUntil?: Timestamp | undefined
}

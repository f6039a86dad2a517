import { MINUTE } from "@ledge/core/durations.ts"
import type { NamedNeed } from "@ledge/core/needs/attention.ts"

/** Picks the agents that have now waited long enough to tell the person, each once for each wait. */
export const makeReminder = (): ((
  needs: ReadonlyArray<NamedNeed>,
  afterMinutes: number,
  now: number,
) => Array<NamedNeed>) => {
  let told = new Set<string>()
  return (needs, afterMinutes, now) => {
    const due = needs.filter(
      ({ sessionId, at = "" }) =>
        sessionId && afterMinutes > 0 && now - Date.parse(at) >= afterMinutes * MINUTE,
    )
    const fresh = due.filter(({ id }) => !told.has(id))
    told = new Set(due.map(({ id }) => id))
    return fresh
  }
}

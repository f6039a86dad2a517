import { addTokens, noTokens } from "../agents/tokens.ts"
import type { Totals } from "./records.ts"
import type { Slice } from "./slices.ts"

/** The length of the union of spans that arrive in order of their start. */
export class Coverage {
  milliseconds = 0
  private reach = 0

  add(start: number, end: number): void {
    if (end <= this.reach) return
    this.milliseconds += end - Math.max(start, this.reach)
    this.reach = end
  }
}

/** Adds up slices, which must arrive in order of their start. */
export class Tally {
  private readonly sessions = new Set<number>()
  private readonly costed = new Set<number>()
  private readonly active = new Coverage()
  private readonly executing = new Coverage()
  private readonly tokens = noTokens()
  private usd = 0

  add(slice: Slice, countsAsSession: boolean): void {
    if (countsAsSession) this.sessions.add(slice.session)
    this.active.add(slice.start, slice.end)
    if (slice.phase === "execution") this.executing.add(slice.start, slice.end)
    addTokens(this.tokens, slice)
  }

  spend(session: number, usd: number): void {
    this.costed.add(session)
    this.usd += usd
  }

  totals(): Totals {
    const activeSeconds = Math.round(this.active.milliseconds / 1000)
    const executionSeconds = Math.round(this.executing.milliseconds / 1000)
    return {
      sessions: this.sessions.size,
      activeSeconds,
      planningSeconds: activeSeconds - executionSeconds,
      executionSeconds,
      tokens: this.tokens,
      cost:
        this.costed.size > 0 ? { usd: Number(this.usd.toFixed(6)), sessions: this.costed.size } : undefined,
    }
  }
}

import * as Effect from "effect/Effect"
import { Config } from "../config/config.ts"
import { withTilde } from "../config/locations.ts"
import type { Outcome } from "../errors.ts"
import { statIfPresent } from "../files.ts"
import type { TroubledFile } from "../history/health.ts"
import { History } from "../history/history.ts"
import { count } from "../text.ts"
import type { Verdict } from "./checks.ts"

interface Trouble {
  readonly amountIn: (file: TroubledFile) => number
  readonly describe: (amount: number, latest: TroubledFile) => string
  readonly fix: string
}

const TROUBLES: ReadonlyArray<Trouble> = [
  {
    amountIn: ({ isBarren }) => isBarren,
    describe: (amount) => `${count(amount, "transcript")} yielded nothing`,
    fix: "The agent may have changed its format. Update Ledge, then run `ledge sync --force`.",
  },
  {
    amountIn: ({ failure }) => Number(failure !== null),
    describe: (amount, { failure }) => `${count(amount, "transcript")} could not be read (${failure})`,
    fix: "Each sync tries again.",
  },
  {
    amountIn: ({ badLines }) => badLines,
    describe: (amount) => `${count(amount, "bad line")} skipped`,
    fix: "The rest of each file was read. An agent that is killed can leave such a line.",
  },
  {
    amountIn: ({ longLines }) => longLines,
    describe: (amount) => `${count(amount, "line")} over 64 MB skipped`,
    fix: "The rest of each file was read.",
  },
]

export const checkHistory: Outcome<Array<Verdict>, History | Config> = Effect.gen(function* () {
  const { agents } = (yield* (yield* Config).settingsOrDefaults).settings.history
  const { sessions, troubled } = yield* (yield* History).health
  const present = troubled.filter(({ path }) => statIfPresent(path))
  const warnings = TROUBLES.flatMap(({ amountIn, describe, fix }): Array<Verdict> => {
    const [latest, ...others] = present.filter(amountIn)
    if (latest === undefined) return []
    const amount = others.reduce((sum, file) => sum + amountIn(file), amountIn(latest))
    const where = `${withTilde(latest.path)}${others.length > 0 ? ` and ${count(others.length, "other")}` : ""}`
    return [{ state: "warning", detail: `${describe(amount, latest)}: ${where}`, fix }]
  })
  const kept = agents.length > 0 ? `kept up with ${agents.join(", ")}` : "`ledge sync` reads earlier ones"
  return [{ state: "ok", detail: `${count(sessions, "session")}; ${kept}` }, ...warnings]
})

import * as Effect from "effect/Effect"
import { installedAgents } from "../agents/installed.ts"
import { Config } from "../config/config.ts"
import type { Settings } from "../config/settings.ts"
import { attempt, type Outcome } from "../errors.ts"
import type { Verdict } from "../setup/checks.ts"
import { count } from "../text.ts"
import { chooseProvider } from "./choose-provider.ts"
import type { Provider } from "./provider.ts"
import { Summariser } from "./summariser.ts"

interface Reach {
  readonly provider: Provider | undefined
  /** Why it cannot be called at all, or not for the sessions of an agent on this machine. */
  readonly refusals: ReadonlyArray<string>
}

const reachOf = (settings: Settings): Effect.Effect<Reach> =>
  Effect.gen(function* () {
    const sources = [[], ...installedAgents(settings).map(({ name }) => [name])]
    const choices = yield* Effect.forEach(sources, (agents) =>
      Effect.result(attempt(() => chooseProvider(settings, agents))),
    )
    const [first] = choices
    if (first?._tag === "Failure") return { provider: undefined, refusals: [first.failure.message] }
    const refusals = choices.flatMap((choice) => (choice._tag === "Failure" ? [choice.failure.message] : []))
    return { provider: first?.success, refusals: [...new Set(refusals)] }
  })

/** What will be called and how often, for the person to read before they agree to set-up. */
export const describeSummariser = (settings: Settings): Effect.Effect<string> =>
  Effect.map(reachOf(settings), ({ provider, refusals }) => {
    if (provider === undefined) return refusals.join(" ")
    return [
      `To keep tasks current, redacted excerpts of sessions go to ${provider.model} through ${provider.destination},`,
      `in at most ${count(settings.summariser.dailyCap, "call")} a day.`,
      "`ledge config set summariser.provider none` turns that off.",
      ...refusals,
    ].join(" ")
  })

export const checkSummariser: Outcome<Array<Verdict>, Summariser | Config> = Effect.gen(function* () {
  const { settings } = yield* (yield* Config).settingsOrDefaults
  const { callsToday, dailyCap, lastFailure, isFailing, pausedUntil } = yield* (yield* Summariser).status
  const { provider, refusals } = yield* reachOf(settings)
  const isChosen = !["agent", "none"].includes(settings.summariser.provider)
  const limits = refusals.map((detail): Verdict => ({ state: isChosen ? "warning" : "ok", detail }))
  if (provider === undefined) return limits
  const usage = `${provider.model} through ${provider.destination}; ${callsToday} of ${count(dailyCap, "call")} today`
  const verdicts: Array<Verdict> = [
    callsToday < dailyCap
      ? { state: "ok", detail: usage }
      : { state: "warning", detail: usage, fix: "Calls resume tomorrow, or raise summariser.dailyCap." },
    ...limits,
  ]
  if (lastFailure === undefined) return verdicts
  const detail = `last failure, at ${lastFailure.at}: ${lastFailure.cause}`
  const fix = pausedUntil ? `Calls are paused until ${pausedUntil}.` : "The next call tries again."
  return [...verdicts, isFailing ? { state: "warning", detail, fix } : { state: "ok", detail }]
})

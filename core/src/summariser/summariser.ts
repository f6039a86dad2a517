import * as Clock from "effect/Clock"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type * as Schema from "effect/Schema"
import type { AgentName } from "../agents/agent.ts"
import { now } from "../calendar.ts"
import { Config } from "../config/config.ts"
import { Home } from "../config/home.ts"
import type { Paths } from "../config/paths.ts"
import type { Settings } from "../config/settings.ts"
import { attempt, type Outcome, Refused, SystemFailure } from "../errors.ts"
import { makePrivacy } from "../history/privacy.ts"
import { holdingLock } from "../store/lock.ts"
import { count, oneLine } from "../text.ts"
import { decodeAnswer, formOf } from "./answer.ts"
import { chooseProvider } from "./choose-provider.ts"
import type { Provider } from "./provider.ts"
import type { SummariserStatus } from "./status.ts"
import { pausedUntil, readUsage, type Usage, writeUsage } from "./usage.ts"

export interface Question<A> {
  /** Whose transcripts the prompt draws on. Empty when it holds only tasks and git facts. */
  readonly agents: ReadonlyArray<AgentName>
  /** Ledge's own instructions. They are not redacted, and may show in a list of processes. */
  readonly system: string
  readonly prompt: string
  /** Offered to the model as JSON Schema, and decodes its answer. Optional fields may come back as null. */
  readonly schema: Schema.Codec<A, unknown>
  /** The caller's own check: a reason rejects the answer, which counts as a failure. */
  readonly faultIn?: (answer: A) => string | undefined
  /** A person asked just now: it ignores the back-off, never the cap or the privacy rule. */
  readonly isOnDemand?: boolean
}

export interface Answered<A> {
  readonly answer: A
  readonly model: string
}

interface SummariserMethods {
  /** `Refused` when no call was made, and `SystemFailure` when it failed or its answer was rejected. */
  ask<A>(question: Question<A>): Outcome<Answered<A>>
  /** Why `ask` would refuse now. */
  obstacle(agents: ReadonlyArray<AgentName>, isOnDemand?: boolean): Outcome<string | undefined>
  readonly status: Outcome<SummariserStatus>
}

/** The one way that Ledge calls a model. */
export class Summariser extends Context.Service<Summariser, SummariserMethods>()("ledge/core/Summariser") {
  static readonly layer: Layer.Layer<Summariser, never, Home | Config> = Layer.effect(
    Summariser,
    Effect.gen(function* () {
      return make(yield* Home, yield* Config)
    }),
  )
}

interface Clearance {
  readonly settings: Settings
  readonly provider: Provider
  readonly usage: Usage
}

const QUEUE_PATIENCE_MINUTES = 15
const MAX_CAUSE_CHARACTERS = 300

const consult = <A>({ settings, provider }: Clearance, question: Question<A>): Outcome<A> =>
  Effect.gen(function* () {
    const form = yield* Effect.promise(() => formOf(question.schema, provider.dialect))
    const text = yield* provider.call({
      system: question.system,
      prompt: makePrivacy(settings.privacy).fact(question.prompt),
      jsonSchema: form.jsonSchema,
      timeoutSeconds: settings.summariser.timeoutSeconds,
      mayBeForwarded: question.agents.length === 0 || settings.privacy.allowRemotePromptTransfer,
    })
    const answer = yield* decodeAnswer(text, question.schema, form)
    const fault = question.faultIn?.(answer)
    if (fault === undefined) return answer
    return yield* new SystemFailure({ message: `The answer was rejected: ${fault}` })
  })

const make = (paths: Paths, config: Config["Service"]): SummariserMethods => {
  const save = (usage: Usage): Outcome<void> => attempt(() => writeUsage(paths.summariser, usage))

  const clearance = (agents: ReadonlyArray<AgentName>, isOnDemand: boolean = false): Outcome<Clearance> =>
    Effect.gen(function* () {
      const [settings, time] = [yield* config.settings, yield* Clock.currentTimeMillis]
      const provider = yield* attempt(() => chooseProvider(settings, agents))
      const usage = readUsage(paths.summariser, time)
      const { dailyCap } = settings.summariser
      if (usage.calls >= dailyCap) {
        const message = `Today's cap of ${count(dailyCap, "model call")} is reached. summariser.dailyCap sets it.`
        return yield* new Refused({ message })
      }
      const until = isOnDemand ? undefined : pausedUntil(usage, time)
      if (until === undefined) return { settings, provider, usage }
      return yield* new Refused({
        message: `Model calls are paused until ${until}. ${usage.lastFailure?.cause}`,
      })
    })

  const askInTurn = <A>(question: Question<A>): Outcome<Answered<A>> =>
    Effect.gen(function* () {
      const cleared = yield* clearance(question.agents, question.isOnDemand)
      const usage = { ...cleared.usage, calls: cleared.usage.calls + 1 }
      // Counted first, so that a call which takes Ledge down with it is counted too.
      yield* save(usage)
      const outcome = yield* Effect.result(consult(cleared, question))
      if (outcome._tag === "Success") {
        yield* save({ ...usage, failuresInARow: 0 })
        return { answer: outcome.success, model: cleared.provider.model }
      }
      const { fact } = makePrivacy({ ...cleared.settings.privacy, redactSecrets: true })
      const cause = oneLine(fact(Bun.stripANSI(outcome.failure.message), MAX_CAUSE_CHARACTERS))
      yield* save({
        ...usage,
        failuresInARow: usage.failuresInARow + 1,
        lastFailure: { at: yield* now, cause },
      })
      return yield* new SystemFailure({ message: cause })
    })

  return {
    // Cleared twice: to refuse without queueing, and because the calls ahead may fail or use up the cap.
    ask: (question) =>
      Effect.andThen(
        clearance(question.agents, question.isOnDemand),
        holdingLock(paths.summariserLock, QUEUE_PATIENCE_MINUTES, askInTurn(question)),
      ),
    obstacle: (agents, isOnDemand) =>
      clearance(agents, isOnDemand).pipe(
        Effect.as(undefined),
        Effect.catchTag("Refused", ({ message }) => Effect.succeed(message)),
      ),
    status: Effect.gen(function* () {
      const [{ settings }, time] = [yield* config.settingsOrDefaults, yield* Clock.currentTimeMillis]
      const { provider, model, dailyCap } = settings.summariser
      const usage = readUsage(paths.summariser, time)
      return {
        provider,
        model: yield* attempt(() => chooseProvider(settings, []).model).pipe(
          Effect.orElseSucceed(() => model),
        ),
        callsToday: usage.calls,
        dailyCap,
        lastFailure: usage.lastFailure,
        isFailing: usage.failuresInARow > 0,
        pausedUntil: pausedUntil(usage, time),
      }
    }),
  }
}

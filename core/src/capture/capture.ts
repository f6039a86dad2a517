import * as Clock from "effect/Clock"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { now } from "../calendar.ts"
import { Config } from "../config/config.ts"
import { Home } from "../config/home.ts"
import { MINUTE } from "../durations.ts"
import { attempt, type Outcome } from "../errors.ts"
import { forgetRecords } from "../history/forget-records.ts"
import { isRecent } from "../recent.ts"
import { holdingLock, ifUnlocked } from "../store/lock.ts"
import { checkSessionId } from "../store/task/identity.ts"
import { Summariser } from "../summariser/summariser.ts"
import { describeAdditions } from "./additions.ts"
import { type CaptureResult, logCapture } from "./capture-log.ts"
import { noteEnd, withholdsSource } from "./note-end.ts"
import { forgetPresence, presencesIn } from "./presence.ts"
import { dequeue, enqueue, longestWaiting } from "./queue.ts"
import { type Recorded, recordFacts, type Source } from "./record-facts.ts"
import type { Sessions } from "./sessions.ts"
import { type SummaryOptions, type SummaryServices, summariseSession } from "./summarise-session.ts"
import { withholds } from "./withheld.ts"

export interface CaptureRequest extends Source {
  /** The session is ending or compacting, so anything new is worth a call. */
  readonly isFinal?: boolean | undefined
  /** Ask the model now, even with nothing new. */
  readonly force?: boolean | undefined
  /** What a hook has just seen end. After a turn, the transcript is given a little time to show it. */
  readonly ended?: "turn" | "session" | undefined
}

interface CaptureMethods {
  /** Records a session's facts, and has a model update its task when that is due. */
  run(request: CaptureRequest): Outcome<CaptureResult>
  /** Has a model summarise a session now, waiting its turn. */
  summarise(source: Source, options: Pick<SummaryOptions, "mayCreate">): Outcome<CaptureResult>
  /** Gives a last capture to each session that died without ending, and works off any that wait. */
  readonly sweep: Outcome<void>
}

type Needs = SummaryServices | Config | Sessions

export class Capture extends Context.Service<Capture, CaptureMethods>()("ledge/core/Capture") {
  static readonly layer: Layer.Layer<Capture, never, Needs> = Layer.effect(
    Capture,
    Effect.map(Effect.context<Needs>(), (services) => ({
      run: (request) => Effect.provide(run(request), services),
      summarise: (source, options) => Effect.provide(summarise(source, options), services),
      sweep: Effect.provide(sweep, services),
    })),
  )
}

const LEAST_NEW_LINES = 40
const LEAST_PAUSE_MILLISECONDS = 10 * MINUTE
const SETTLE_PAUSES = [100, 200, 400, 800, 1500]
const PATIENCE_MINUTES = 10

const resultOf = (
  outcome: CaptureResult["outcome"],
  sessionId: string,
  reason: string,
  recorded?: Recorded,
): CaptureResult => ({
  outcome,
  sessionId,
  taskId: recorded?.record.taskId,
  lines: recorded?.lines,
  reason,
})

const NOTHING_KEPT = "history holds nothing of it"
const WITHHELD = "it was forgotten, or its folder is excluded"

/** Every run ends in one line of the log, whatever went wrong, or else in the removal of a withheld session's record. */
const logged = (source: Source, work: Outcome<CaptureResult, Needs>): Outcome<CaptureResult, Needs> =>
  Effect.gen(function* () {
    const [paths, { sessionId }] = [yield* Home, source]
    const result = yield* Effect.catch(work, ({ message }) =>
      Effect.succeed(resultOf("failed", sessionId, message)),
    )
    // Asked last, as it may have been forgotten meanwhile. Rules that cannot be read have failed the work too.
    const isWithheld = yield* Effect.orElseSucceed(withholdsSource(source), () => false)
    const at = yield* now
    yield* isWithheld
      ? forgetRecords(paths, { sessionId }, [sessionId])
      : attempt(() => logCapture(paths.captureLog, at, result))
    return result
  })

/** Why no model should be asked about this session now. */
const reasonToSkip = Effect.fnUntraced(function* ({ record, row, lines }: Recorded, request: CaptureRequest) {
  const { privacy } = yield* (yield* Config).settings
  if (yield* withholds(record.id, row.folder)) return WITHHELD
  if (!privacy.capturePrompts) return "privacy.capturePrompts is off"
  if (!request.force && record.capturedAt !== undefined) {
    if (record.summarisedThrough === record.factsThrough) return "nothing is new"
    const wasJustCaptured = isRecent(
      Date.parse(record.capturedAt),
      yield* Clock.currentTimeMillis,
      LEAST_PAUSE_MILLISECONDS,
    )
    if (!request.isFinal && wasJustCaptured && lines - (record.capturedLines ?? 0) < LEAST_NEW_LINES)
      return "too little is new"
  }
  return yield* (yield* Summariser).obstacle([row.agent], request.force === true)
})

/** Call it while holding the worker's lock, so that no other capture acts on the same news. */
const withModel = (request: CaptureRequest, mayCreate: boolean): Outcome<CaptureResult, Needs> =>
  logged(
    request,
    Effect.gen(function* () {
      const recorded = yield* recordFacts(request)
      const reason = recorded ? yield* reasonToSkip(recorded, request) : NOTHING_KEPT
      if (!recorded || reason) return resultOf("skipped", request.sessionId, reason ?? "", recorded)
      const summarised = yield* summariseSession(recorded, { isOnDemand: request.force === true, mayCreate })
      const { taskId, created } = summarised
      return {
        ...resultOf("captured", request.sessionId, describeAdditions(summarised) || "summarised", recorded),
        taskId,
        created,
      }
    }),
  )

/** No call can be made now, but one can later: after a failure's pause, or tomorrow. */
const isPaused: Outcome<boolean, Summariser> = Summariser.use(({ status }) =>
  Effect.map(
    status,
    ({ pausedUntil, callsToday, dailyCap }) =>
      pausedUntil !== undefined || (dailyCap > 0 && callsToday >= dailyCap),
  ),
)

/** What earlier days left waiting gets only the first half of the cap, so that today's sessions are not starved. */
const nextInQueue: Outcome<string | undefined, Home | Summariser> = Effect.gen(function* () {
  const { queue } = yield* Home
  if (longestWaiting(queue) === undefined || (yield* isPaused)) return undefined
  const { callsToday, dailyCap } = yield* (yield* Summariser).status
  const midnight = new Date(yield* Clock.currentTimeMillis).setHours(0, 0, 0, 0)
  return longestWaiting(queue, 2 * callsToday < dailyCap ? 0 : midnight)
})

/** One process works off the queue, and the others leave their session in it and exit. A pause keeps it as it is. */
const workOffQueue: Outcome<Array<CaptureResult>, Needs> = Effect.gen(function* () {
  const { queue, captureLock } = yield* Home
  const results: Array<CaptureResult> = []
  // The lock is let go between sessions, and the queue read again after, so none is left behind.
  for (let next = yield* nextInQueue; next; next = yield* nextInQueue) {
    const sessionId = next
    const turn = Effect.andThen(
      attempt(() => dequeue(queue, sessionId)),
      withModel({ sessionId, isFinal: true }, true),
    )
    const result = yield* ifUnlocked(captureLock, turn)
    if (result === undefined) break
    results.push(result)
  }
  return results
})

const summarise = (
  source: Source,
  { mayCreate }: Pick<SummaryOptions, "mayCreate">,
): Outcome<CaptureResult, Needs> =>
  Home.use(({ captureLock }) =>
    holdingLock(captureLock, PATIENCE_MINUTES, withModel({ ...source, force: true }, mayCreate)).pipe(
      Effect.tap(() => workOffQueue),
    ),
  )

/** Records the facts. Returns the outcome when that is all, and otherwise queues the session for the model. */
const recordAndQueue = Effect.fnUntraced(function* (request: CaptureRequest) {
  if (yield* withholdsSource(request)) return resultOf("skipped", request.sessionId, WITHHELD)
  if (request.ended) yield* noteEnd(request, request.ended)
  let recorded = yield* recordFacts(request)
  for (const pause of request.ended === "turn" && request.transcript ? SETTLE_PAUSES : []) {
    if (recorded?.endsInReply && recorded.hasNews) break
    const hadNews = recorded?.hasNews === true
    yield* Effect.sleep(pause)
    recorded = yield* recordFacts(request)
    if (recorded && hadNews) recorded = { ...recorded, hasNews: true }
  }
  const reason = recorded ? yield* reasonToSkip(recorded, request) : NOTHING_KEPT
  const { queue } = yield* Home
  // No later turn may come to try again, so a last capture waits out a pause.
  if (!reason || (recorded && request.isFinal && (yield* isPaused)))
    yield* attempt(() => enqueue(queue, request.sessionId))
  return reason ? resultOf("skipped", request.sessionId, reason, recorded) : undefined
})

const submit = (request: CaptureRequest): Outcome<CaptureResult | undefined, Needs> =>
  recordAndQueue(request).pipe(
    Effect.matchEffect({
      onFailure: (error) => logged(request, Effect.fail(error)),
      onSuccess: (result) => (result ? logged(request, Effect.succeed(result)) : Effect.undefined),
    }),
  )

const submitDead: Outcome<void, Needs> = Effect.gen(function* () {
  const paths = yield* Home
  for (const sessionId of presencesIn(paths.live, yield* Clock.currentTimeMillis).dead) {
    yield* attempt(() => forgetPresence(paths.live, sessionId))
    yield* submit({ sessionId, isFinal: true })
  }
})

const sweep: Outcome<void, Needs> = Effect.asVoid(Effect.andThen(submitDead, workOffQueue))

const run: (request: CaptureRequest) => Outcome<CaptureResult, Needs> = Effect.fnUntraced(
  function* (request) {
    const sessionId = yield* attempt(() => checkSessionId(request.sessionId))
    if (request.force) return yield* summarise(request, { mayCreate: true })
    const settled = yield* submit(request)
    yield* submitDead
    const worked = yield* workOffQueue
    return (
      settled ??
      worked.find((result) => result.sessionId === sessionId) ??
      resultOf("skipped", sessionId, "left to the capture that is running")
    )
  },
)

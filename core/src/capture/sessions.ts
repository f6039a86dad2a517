import * as Clock from "effect/Clock"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { now, today, weekOf } from "../calendar.ts"
import { Home } from "../config/home.ts"
import type { Paths } from "../config/paths.ts"
import type { Outcome, Problem } from "../errors.ts"
import { withLock } from "../store/lock.ts"
import { readSession, type SessionPatch, writeSession } from "../store/session-record.ts"
import { Store } from "../store/store.ts"
import { Weeks } from "../store/week/weeks.ts"
import { withAuthors } from "../views/authors.ts"
import type { ContextFacts } from "../views/context.ts"
import { itemsOn } from "../views/today.ts"
import { chooseTask, linkedTasks, placeOf, soleFit } from "./choose-task.ts"
import { dueLinkCheck } from "./link-check.ts"
import { recapOf } from "./recap.ts"

export type Situation = ContextFacts | { readonly task: undefined; readonly problems: ReadonlyArray<Problem> }

interface SessionsMethods {
  /** The task that a session in this folder is on, with what its brief needs. */
  situation(folder: string, sessionId: string | undefined, assignedTask?: string): Outcome<Situation>
  /** Notes a sign of life, creating the record if need be. */
  touch(sessionId: string, patch: SessionPatch): Outcome<void>
  /** Links a session that was never linked to the task that it was started for. */
  assign(taskId: string, sessionId: string): Outcome<void>
  /** Links a session that was never linked, when exactly one task fits its folder. */
  adopt(folder: string, sessionId: string): Outcome<void>
}

export class Sessions extends Context.Service<Sessions, SessionsMethods>()("ledge/core/Sessions") {
  static readonly layer: Layer.Layer<Sessions, never, Home | Store | Weeks> = Layer.effect(
    Sessions,
    Effect.gen(function* () {
      return make(yield* Home, yield* Store, yield* Weeks)
    }),
  )
}

const touch = (paths: Paths, sessionId: string, patch: SessionPatch): Outcome<void> =>
  Effect.flatMap(now, (at) =>
    withLock(paths.lock, () => writeSession(paths, sessionId, at, { lastActivity: at, ...patch })),
  )

const make = (paths: Paths, store: Store["Service"], weeks: Weeks["Service"]): SessionsMethods => ({
  situation: Effect.fnUntraced(function* (folder, sessionId, assignedTask) {
    const { tasks, teams, problems } = yield* store.list
    const taskId = (sessionId && readSession(paths, sessionId)?.taskId) ?? assignedTask
    const place = placeOf(folder)
    const choice = chooseTask(tasks, { sessionId, taskId }, place)
    const [task] = choice ? yield* store.load([choice.task]) : []
    if (choice === undefined || task === undefined) return { task: undefined, problems }
    const day = yield* today
    const week = yield* weeks.readOrReport(weekOf(day))
    return {
      task: withAuthors(task, teams),
      tied: choice.tied,
      isOffBranch: choice.isOffBranch,
      recap: recapOf(paths, task, place, sessionId, yield* Clock.currentTimeMillis),
      today: day,
      weekItems: itemsOn(week.week, day),
      problems: [...problems, ...week.problems],
    }
  }),

  assign: (taskId, sessionId) =>
    readSession(paths, sessionId)?.taskId ? Effect.void : Effect.asVoid(store.link(taskId, sessionId)),

  touch: (sessionId, patch) => touch(paths, sessionId, patch),

  adopt: Effect.fnUntraced(function* (folder, sessionId) {
    const unmatchedAt = dueLinkCheck(paths, sessionId, folder)
    if (unmatchedAt === undefined) return
    const { tasks } = yield* store.list
    const wasLinked = linkedTasks(tasks, { sessionId }).some(({ status }) => status !== "backlog")
    const task = wasLinked ? undefined : soleFit(tasks, placeOf(folder))
    if (task) yield* store.link(task.id, sessionId)
    else yield* touch(paths, sessionId, { unmatchedAt })
  }),
})

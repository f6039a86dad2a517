import * as Effect from "effect/Effect"
import { encodeContext, type HookEvent } from "../agents/hook-event.ts"
import { namesItsSession } from "../agents/identity.ts"
import { type Outcome, Refused } from "../errors.ts"
import { Author } from "../store/journal.ts"
import { noTaskContext, sessionContext } from "../views/context.ts"
import { Sessions } from "./sessions.ts"

/** What the agent is told at its start. It writes nothing, so no lock can hold it up. */
export const replyTo: (event: HookEvent) => Outcome<string, Sessions> = Effect.fnUntraced(function* (event) {
  const situation = yield* (yield* Sessions).situation(event.folder, event.sessionId, event.assignedTask)
  const sessionToLink = event.agent && !namesItsSession(event.agent) ? event.sessionId : undefined
  return encodeContext(
    event,
    situation.task ? sessionContext({ ...situation, sessionToLink }) : noTaskContext(situation.problems),
  )
})

/** Opens the session's record, and links a session that was started for a task. */
export const recordStart: (event: HookEvent) => Outcome<void, Sessions> = Effect.fnUntraced(
  function* (event) {
    const { sessionId, folder, agent, transcriptPath, assignedTask } = event
    if (sessionId === undefined) return yield* new Refused({ message: "the payload has no session_id" })
    const sessions = yield* Sessions
    yield* sessions.touch(sessionId, {
      repo: folder,
      ...(transcriptPath && { agent, transcriptPath }),
      ended: undefined,
    })
    if (assignedTask) yield* asHook(sessions.assign(assignedTask, sessionId))
  },
)

export const asHook = <A>(work: Outcome<A>): Outcome<A> =>
  Effect.provideService(work, Author, { name: "hook", automatic: true })

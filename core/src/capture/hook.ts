import * as Effect from "effect/Effect"
import { encodeContext, type HookEvent } from "../agents/hook-event.ts"
import { namesItsSession } from "../agents/identity.ts"
import { now } from "../calendar.ts"
import { type Outcome, Refused } from "../errors.ts"
import { Author } from "../store/journal.ts"
import { noTaskContext, sessionContext } from "../views/context.ts"
import { Sessions } from "./sessions.ts"

/** What the agent should be told, if anything. It writes nothing, so no lock can hold it up. */
export const replyTo: (event: HookEvent) => Outcome<string | undefined, Sessions> = Effect.fnUntraced(
  function* (event) {
    if (event.kind !== "start") return undefined
    const situation = yield* (yield* Sessions).situation(event.folder, event.sessionId)
    const sessionToLink = event.agent && !namesItsSession(event.agent) ? event.sessionId : undefined
    return encodeContext(
      event,
      situation.task ? sessionContext({ ...situation, sessionToLink }) : noTaskContext(situation.problems),
    )
  },
)

/** Keeps the session's record, and links the session once it has finished a turn. */
export const recordEvent: (event: HookEvent) => Outcome<void, Sessions> = Effect.fnUntraced(
  function* (event) {
    const { kind, sessionId, folder, agent, transcriptPath } = event
    if (kind === undefined) return
    if (sessionId === undefined) return yield* new Refused({ message: "the payload has no session_id" })
    const sessions = yield* Sessions
    yield* sessions.touch(sessionId, {
      ...(kind === "start" && { repo: folder }),
      ...(transcriptPath && { agent, transcriptPath }),
      ended: kind === "end" ? yield* now : undefined,
    })
    if (kind !== "turn-end") return
    yield* Effect.provideService(sessions.adopt(folder, sessionId), Author, { name: "hook", automatic: true })
  },
)

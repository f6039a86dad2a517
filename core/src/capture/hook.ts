import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import { encodeContext, type HookEvent } from "../agents/hook-event.ts"
import { namesItsSession } from "../agents/identity.ts"
import { timestampAt } from "../calendar.ts"
import { Home } from "../config/home.ts"
import { type Outcome, Refused } from "../errors.ts"
import { startInBackground } from "../install.ts"
import { Author } from "../store/journal.ts"
import { noTaskContext, sessionContext } from "../views/context.ts"
import { presencesIn } from "./presence.ts"
import { Sessions } from "./sessions.ts"

/** What the agent should be told, if anything. It writes nothing, so no lock can hold it up. */
export const replyTo: (event: HookEvent) => Outcome<string | undefined, Sessions> = Effect.fnUntraced(
  function* (event) {
    if (event.kind !== "start") return undefined
    const situation = yield* (yield* Sessions).situation(event.folder, event.sessionId, event.assignedTask)
    const sessionToLink = event.agent && !namesItsSession(event.agent) ? event.sessionId : undefined
    return encodeContext(
      event,
      situation.task ? sessionContext({ ...situation, sessionToLink }) : noTaskContext(situation.problems),
    )
  },
)

const captureArguments = ({ kind, sessionId, transcriptPath, folder }: HookEvent): Array<string> => [
  "capture",
  `--session=${sessionId}`,
  `--transcript=${transcriptPath}`,
  `--cwd=${folder}`,
  kind === "turn-end" ? "--settle" : "--final",
]

/** Keeps the session's record, links the session once it has finished a turn, and leaves the rest to capture. */
export const recordEvent: (event: HookEvent) => Outcome<void, Home | Sessions> = Effect.fnUntraced(
  function* (event) {
    const { kind, sessionId, folder, agent, transcriptPath, assignedTask } = event
    if (sessionId === undefined) return yield* new Refused({ message: "the payload has no session_id" })
    const [paths, sessions, now] = [yield* Home, yield* Sessions, yield* Clock.currentTimeMillis]
    yield* sessions.touch(sessionId, {
      ...(kind === "start" && { repo: folder }),
      ...(transcriptPath && { agent, transcriptPath }),
      ended: kind === "end" ? timestampAt(now) : undefined,
    })

    const linking =
      kind === "turn-end"
        ? sessions.adopt(folder, sessionId)
        : kind === "start" && assignedTask
          ? sessions.assign(assignedTask, sessionId)
          : Effect.void
    const capturing = Effect.sync(() => {
      if (kind !== "start" && transcriptPath) startInBackground(paths.root, captureArguments(event))
      else if (kind === "start" && presencesIn(paths.live, now).dead.length > 0)
        startInBackground(paths.root, ["capture"])
    })
    yield* linking.pipe(
      Effect.provideService(Author, { name: "hook", automatic: true }),
      Effect.ensuring(capturing),
    )
  },
)

import * as Effect from "effect/Effect"
import { agentOfTranscript } from "../agents/identity.ts"
import { now } from "../calendar.ts"
import type { Config } from "../config/config.ts"
import { Home } from "../config/home.ts"
import type { Outcome } from "../errors.ts"
import { readSession } from "../store/session-record.ts"
import { asHook } from "./hook.ts"
import { logHookFailure } from "./hook-log.ts"
import { isPresent } from "./presence.ts"
import type { Source } from "./record-facts.ts"
import { Sessions } from "./sessions.ts"
import { withholds } from "./withheld.ts"

export const withholdsSource = ({ sessionId, folder }: Source): Outcome<boolean, Home | Config> =>
  Home.use((paths) => withholds(sessionId, readSession(paths, sessionId)?.repo ?? folder))

/**
 * Keeps the record at the end of a turn or a session, and after a turn links a session that has no task.
 * The hook does this, and capture does it again in case the hook was cut short.
 */
export const noteEnd: (source: Source, ended: "turn" | "session") => Outcome<void, Home | Sessions> =
  Effect.fnUntraced(function* ({ sessionId, folder, transcript }, ended) {
    const [paths, sessions] = [yield* Home, yield* Sessions]
    // It may have been resumed since its hook ran.
    const hasEnded = ended === "session" && !isPresent(paths.live, sessionId)
    yield* sessions.touch(sessionId, {
      ...(transcript && { agent: agentOfTranscript(transcript), transcriptPath: transcript }),
      ...(hasEnded && { ended: yield* now }),
    })
    if (ended !== "turn" || folder === undefined) return
    // A task that cannot be written must not cost the session its facts.
    yield* asHook(sessions.adopt(folder, sessionId)).pipe(
      Effect.catch(({ message }) => Effect.sync(() => logHookFailure(paths.root, "linking", message))),
    )
  })

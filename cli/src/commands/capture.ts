import { agentOfTranscript } from "@ledge/core/agents/identity.ts"
import { now } from "@ledge/core/calendar.ts"
import { Capture } from "@ledge/core/capture/capture.ts"
import { describeCapture } from "@ledge/core/capture/capture-log.ts"
import { Sessions } from "@ledge/core/capture/sessions.ts"
import { Home } from "@ledge/core/config/home.ts"
import { absolutePath } from "@ledge/core/config/locations.ts"
import { Refused } from "@ledge/core/errors.ts"
import { sweepLeftovers } from "@ledge/core/store/leftovers.ts"
import { readSession } from "@ledge/core/store/session-record.ts"
import * as Effect from "effect/Effect"
import { type Command, command } from "../command.ts"

const SESSION_FLAGS = {
  session: { value: "id", help: "the agent's id for the session" },
  transcript: { value: "path", help: "its transcript" },
  cwd: { value: "path", help: "the folder that it works in" },
} as const

const pathOf = (typed: string | undefined): string | undefined => typed && absolutePath(typed, ".")

const capture = command({
  name: "capture",
  isInternal: true,
  summary: "Bring a session's record and task up to date",
  details: "Hooks run this for you. Without --session, it catches up on sessions that died without ending.",
  flags: {
    ...SESSION_FLAGS,
    final: { help: "ask the model if anything at all is new" },
    force: { help: "ask the model in any case" },
    "turn-ended": { help: "link it, and wait up to three seconds for the turn's end" },
    ended: { help: "mark it ended; implies --final" },
  },
  run: Effect.fnUntraced(function* ({ flags }) {
    const { session: sessionId, force } = flags
    // Nobody waits for this command, and it runs on any day that an agent does.
    sweepLeftovers(yield* Home, Date.now())
    if (sessionId === undefined) {
      if (flags.transcript !== undefined)
        return yield* new Refused({ message: "--transcript needs --session." })
      yield* (yield* Capture).sweep
      return { json: null, text: () => "" }
    }
    const source = { sessionId, transcript: pathOf(flags.transcript), folder: pathOf(flags.cwd) }
    const ended = flags.ended ? "session" : flags["turn-ended"] ? "turn" : undefined
    const isFinal = flags.final || flags.ended
    const result = yield* (yield* Capture).run({ ...source, isFinal, force, ended })
    return {
      json: result,
      text: () => describeCapture(result),
      exitCode: result.outcome === "failed" ? 1 : 0,
    }
  }),
})

const track = command({
  name: "track",
  isInternal: true,
  summary: "Write a session's bare record, as a hook does",
  flags: { ...SESSION_FLAGS, ended: { help: "mark it ended" } },
  run: Effect.fnUntraced(function* ({ flags }) {
    if (flags.session === undefined) return yield* new Refused({ message: "--session is missing." })
    const [repo, transcriptPath] = [pathOf(flags.cwd), pathOf(flags.transcript)]
    yield* (yield* Sessions).touch(flags.session, {
      ...(repo && { repo }),
      ...(transcriptPath && { transcriptPath, agent: agentOfTranscript(transcriptPath) }),
      ended: flags.ended ? yield* now : undefined,
    })
    return { json: readSession(yield* Home, flags.session), text: () => `Tracking ${flags.session}.` }
  }),
})

export const captureCommands: ReadonlyArray<Command> = [capture, track]

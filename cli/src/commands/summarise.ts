import { Capture } from "@ledge/core/capture/capture.ts"
import { type CaptureResult, describeCapture } from "@ledge/core/capture/capture-log.ts"
import { withCaptured } from "@ledge/core/capture/captured.ts"
import { summariseTask } from "@ledge/core/capture/summarise-task.ts"
import { withholds } from "@ledge/core/capture/withheld.ts"
import { Home } from "@ledge/core/config/home.ts"
import type { CoreServices } from "@ledge/core/core.ts"
import { attempt, type Outcome, Refused } from "@ledge/core/errors.ts"
import { findSession, newestFirst } from "@ledge/core/history/sessions.ts"
import { readSession } from "@ledge/core/store/session-record.ts"
import { Store } from "@ledge/core/store/store.ts"
import { Summariser } from "@ledge/core/summariser/summariser.ts"
import { joinParagraphs } from "@ledge/core/text.ts"
import * as Effect from "effect/Effect"
import { numberOf } from "../arguments.ts"
import { type Command, command } from "../command.ts"
import { progressLine } from "../terminal/output.ts"
import { freshHistory } from "./filters.ts"

const DEFAULT_LIMIT = 10

interface Choice {
  readonly task: string | undefined
  readonly redo: boolean
  readonly limit: number
}

/** Newest first, leaving out those that the summariser may not be shown. */
const chooseSessions: (choice: Choice) => Outcome<Array<string>, CoreServices> = Effect.fnUntraced(
  function* ({ task, redo, limit }) {
    const [paths, summariser] = [yield* Home, yield* Summariser]
    const rows = yield* (yield* freshHistory).ask({ task }, newestFirst)
    const chosen: Array<string> = []
    let obstacle: string | undefined
    for (const { id, agent, ended, folder } of rows) {
      if (chosen.length >= limit) break
      const record = readSession(paths, id)
      if (!redo && record && withCaptured(record).summarisedThrough === ended) continue
      if (yield* withholds(id, folder)) continue
      const refusal = yield* summariser.obstacle([agent], true)
      if (refusal === undefined) chosen.push(id)
      obstacle ??= refusal
    }
    return chosen.length === 0 && obstacle && task === undefined
      ? yield* new Refused({ message: obstacle })
      : chosen
  },
)

export const summarise: Command = command({
  name: "summarise",
  args: "[id]",
  summary: "Have the model summarise a task or sessions now",
  details: "Each session is one call, within the daily cap. Only --session can make a new task.",
  flags: {
    session: { value: "id", help: "this session, even if nothing is new" },
    pending: { help: "sessions with anything not yet summarised, newest first; the default" },
    all: { help: "sessions that were summarised already, too" },
    limit: { value: "number", help: `at most this many sessions; ${DEFAULT_LIMIT} by default` },
  },
  run: Effect.fnUntraced(function* ({ args: [task], flags: { session, all, ...flags } }) {
    const [capture, store, paths] = [yield* Capture, yield* Store, yield* Home]
    const limit = yield* attempt(() => (flags.limit === undefined ? DEFAULT_LIMIT : numberOf(flags.limit)))
    const ids =
      session === undefined
        ? yield* chooseSessions({ task, redo: all === true, limit })
        : [
            readSession(paths, session)?.id ??
              (yield* (yield* freshHistory).ask({}, (scope) => findSession(scope, session).id)),
          ]
    const sessions: Array<CaptureResult> = []
    const progress = progressLine("Summarising")
    for (const sessionId of ids) {
      const result = yield* capture.summarise({ sessionId }, { mayCreate: session !== undefined })
      progress(sessions.push(result), ids.length)
      // The next call would most likely fail in the same way, and still be paid for.
      if (result.outcome === "failed") break
    }
    progress(1, 1)
    const isWhole = sessions.every(({ outcome }) => outcome === "captured")
    const standing =
      task !== undefined && sessions.length === 0 ? yield* summariseTask(yield* store.get(task)) : undefined
    return {
      json: { sessions, standing },
      text: () =>
        joinParagraphs(sessions.map(describeCapture).join("\n"), standing?.headline) ||
        "Nothing waits to be summarised.",
      exitCode: isWhole ? 0 : 1,
    }
  }),
})

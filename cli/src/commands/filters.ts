import { AGENT_NAMES, type AgentName } from "@ledge/core/agents/agent.ts"
import { today } from "@ledge/core/calendar.ts"
import { attempt, type Outcome } from "@ledge/core/errors.ts"
import { History } from "@ledge/core/history/history.ts"
import { parseRange } from "@ledge/core/history/range.ts"
import type { SessionFilter } from "@ledge/core/history/records.ts"
import * as Effect from "effect/Effect"
import { choiceOf } from "../arguments.ts"
import type { Input } from "../command.ts"
import { printMessage, progressLine } from "../terminal/output.ts"

export const FILTER_FLAGS = {
  task: { value: "id", help: "only this task's" },
  repo: { value: "path", alias: "project", help: "only this project: its name, or a path in it" },
  agent: { value: AGENT_NAMES.join("|"), help: "only this agent's" },
  since: { value: "day", help: "from this day on, or as in 7d" },
  range: { value: "range", help: "7d, 30d, week, month, all, a day, or from..to" },
} as const

export const agentOf = (word: string | undefined): AgentName | undefined =>
  word === undefined ? undefined : choiceOf(word, AGENT_NAMES, "agent")

export const filterOf = ({
  task,
  repo,
  agent,
  since,
  range,
}: Input<typeof FILTER_FLAGS>["flags"]): Outcome<SessionFilter> =>
  Effect.flatMap(since === undefined && range === undefined ? Effect.succeed("") : today, (day) =>
    attempt(() => ({
      task,
      repo,
      agent: agentOf(agent),
      ...(range !== undefined && parseRange(range, day)),
      ...(since !== undefined && { from: parseRange(since, day).from }),
    })),
  )

/** History with what is new read in. When that fails, what is already there is still worth showing. */
export const freshHistory: Effect.Effect<History["Service"], never, History> = History.use((history) =>
  history.catchUp(progressLine("Reading transcripts")).pipe(
    Effect.catch(({ message }) =>
      Effect.sync(() => printMessage(`New transcripts were not read: ${message}`)),
    ),
    Effect.as(history),
  ),
)

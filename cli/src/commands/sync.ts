import { AGENT_NAMES } from "@ledge/core/agents/agent.ts"
import { FORMATS } from "@ledge/core/agents/formats.ts"
import { today } from "@ledge/core/calendar.ts"
import { Home } from "@ledge/core/config/home.ts"
import { absolutePath, withTilde } from "@ledge/core/config/locations.ts"
import { attempt, type Outcome, Refused } from "@ledge/core/errors.ts"
import type { Forgetting } from "@ledge/core/history/forgotten.ts"
import { History } from "@ledge/core/history/history.ts"
import { typedRepository } from "@ledge/core/history/project.ts"
import { boundsOf, parseRange } from "@ledge/core/history/range.ts"
import { findSession } from "@ledge/core/history/sessions.ts"
import type { SyncResult } from "@ledge/core/history/sync.ts"
import { marksOf } from "@ledge/core/snapshots/marks.ts"
import { readSession } from "@ledge/core/store/session-record.ts"
import { count } from "@ledge/core/text.ts"
import * as Effect from "effect/Effect"
import { choiceOf } from "../arguments.ts"
import { type Command, command } from "../command.ts"
import { canAsk, progressLine } from "../terminal/output.ts"
import { agreeTo, YES_FLAG } from "./agreement.ts"
import { freshHistory } from "./filters.ts"

const troublesOf = ({ badLines, longLines, failures }: SyncResult): Array<string> => [
  ...(badLines > 0 ? [`Skipped ${count(badLines, "unreadable line")}; \`ledge doctor\` says where.`] : []),
  ...(longLines > 0
    ? [`Skipped ${count(longLines, "line")} over the 64 MB limit; \`ledge doctor\` says where.`]
    : []),
  ...failures.map(({ file, cause }) => `Could not read ${withTilde(file)}: ${cause}`),
]

const sync = command({
  name: "sync",
  args: "[agent]",
  summary: "Read your agents' past sessions into history",
  details:
    "The agent is claude, codex, gemini or all. From then on, history keeps up with it unasked.\nSecrets are redacted, and no model is called.",
  flags: {
    path: { value: "path", help: "read this folder or file instead, just once" },
    force: { help: "read everything again, as after changing a privacy setting" },
  },
  run: Effect.fnUntraced(function* ({ args: [typed = "all"], flags }) {
    const agent = yield* attempt(() => choiceOf(typed, [...AGENT_NAMES, "all"], "agent"))
    if (flags.path === "") return yield* new Refused({ message: "--path takes a folder or a file." })
    const [history, agents] = [yield* History, agent === "all" ? AGENT_NAMES : [agent]]
    const path = flags.path && absolutePath(flags.path, ".")
    const result = yield* history.sync(agents, {
      path,
      force: flags.force,
      onProgress: progressLine("Reading transcripts"),
    })
    const { sessions } = yield* history.health
    const places = path ? [path] : agents.flatMap((name) => FORMATS[name].folders())
    const read =
      result.files === 0
        ? `Found no transcript in ${places.map(withTilde).join(", ")}.`
        : result.filesRead === 0
          ? `Nothing is new in ${count(result.files, "transcript")}.`
          : `Read ${count(result.filesRead, "transcript")}.`
    return {
      json: { ...result, sessions },
      text: () => `${read} History holds ${count(sessions, "session")}.`,
      notices: troublesOf(result),
    }
  }),
})

/** A session that only a hook has seen is in no transcript yet, and must stay out. */
const sessionIdOf = Effect.fnUntraced(function* (typed: string) {
  const paths = yield* Home
  if (readSession(paths, typed) || marksOf(paths, typed).length > 0) return typed
  return yield* (yield* History).ask({}, (scope) => findSession(scope, typed).id)
})

const timeOf = (typed: string): Outcome<number> =>
  Effect.flatMap(today, (day) =>
    attempt(() => {
      const range = parseRange(typed, day)
      if (range.from === undefined) throw new Refused({ message: "--before takes a day, or as in 30d." })
      return boundsOf(range)[0]
    }),
  )

const forget = command({
  name: "forget",
  args: "[session]",
  summary: "Remove sessions from history for good",
  details:
    "No later sync brings them back, and `undo` cannot. The agents' own transcripts, and your tasks, are left.",
  flags: {
    repo: { value: "path", help: "all so far in this repository; privacy.exclude keeps out later ones" },
    before: { value: "day", help: "all from before this day, or as in 90d" },
    ...YES_FLAG,
  },
  run: Effect.fnUntraced(function* ({ args: [typed], flags }) {
    const isBulk = flags.repo !== undefined || flags.before !== undefined
    if (isBulk === (typed !== undefined) || flags.repo === "") {
      return yield* new Refused({ message: "Name one session, or else give --repo, --before or both." })
    }
    const history = yield* freshHistory
    const rule: Forgetting =
      typed === undefined
        ? {
            folder: flags.repo && typedRepository(flags.repo),
            before: Math.min(Date.now(), flags.before === undefined ? Infinity : yield* timeOf(flags.before)),
          }
        : { sessionId: yield* sessionIdOf(typed) }
    if (!flags.yes && canAsk()) {
      const { length } = yield* history.forget(rule, true)
      yield* agreeTo(
        `This forgets ${count(length, "session")}${isBulk ? ", in whole or in part," : ""} for good.`,
      )
    }
    const sessions = yield* history.forget(rule)
    return { json: { sessions }, text: () => `Forgot ${count(sessions.length, "session")}.` }
  }),
})

export const syncCommands: ReadonlyArray<Command> = [sync, forget]

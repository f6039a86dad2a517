import { Config } from "@ledge/core/config/config.ts"
import { attempt, type Outcome } from "@ledge/core/errors.ts"
import type { History } from "@ledge/core/history/history.ts"
import { GROUPINGS } from "@ledge/core/history/records.ts"
import * as Effect from "effect/Effect"
import { choiceOf, numberOf } from "../arguments.ts"
import { type Command, command } from "../command.ts"
import { hitList, sessionTable, sessionText } from "../render/history.ts"
import { statsCsv, statsText } from "../render/stats.ts"
import { FILTER_FLAGS, filterOf, freshHistory } from "./filters.ts"

const SESSIONS_LISTED = 30
const HITS_LISTED = 20

const limitOf = (typed: string | undefined, otherwise: number): Outcome<number> =>
  attempt(() => (typed === undefined ? otherwise : numberOf(typed)))

const whenEmpty = (isEmpty: boolean, notice: string): Outcome<Array<string>, Config> =>
  Config.use(({ settingsOrDefaults }) =>
    Effect.map(settingsOrDefaults, ({ settings }) =>
      isEmpty
        ? [
            settings.history.agents.length > 0
              ? notice
              : `${notice} \`ledge sync\` reads your agents' past sessions.`,
          ]
        : [],
    ),
  )

const sessions = command({
  name: "sessions",
  args: "[session]",
  summary: "List your agents' sessions, or show one turn by turn",
  details: "A session is named by the start of its id, or as latest.",
  flags: {
    ...FILTER_FLAGS,
    limit: { value: "number", help: `how many; ${SESSIONS_LISTED}, or all with --json` },
  },
  run: Effect.fnUntraced(function* ({ args: [id], flags }) {
    const [filter, limit] = [
      yield* filterOf(flags),
      yield* limitOf(flags.limit, flags.json ? Infinity : SESSIONS_LISTED),
    ]
    const history = yield* freshHistory
    if (id !== undefined) {
      const page = yield* history.session(id)
      return { json: page, text: () => sessionText(page) }
    }
    const found = yield* history.sessions(filter, limit + 1)
    const shown = found.slice(0, limit)
    const more =
      found.length > limit && flags.limit === undefined
        ? ["There are older ones. Raise --limit, or filter."]
        : []
    return {
      json: shown,
      text: () => sessionTable(shown, Date.now()),
      notices: [...more, ...(yield* whenEmpty(found.length === 0, "No sessions."))],
    }
  }),
})

const search = command({
  name: "search",
  args: "<words...>",
  summary: "Search tasks, notes and sessions",
  details:
    'Every word must occur, or start a longer one. An argument with spaces is several words; put "double quotes" inside it for a phrase.',
  flags: { ...FILTER_FLAGS, limit: { value: "number", help: `how many; ${HITS_LISTED} by default` } },
  run: Effect.fnUntraced(function* ({ args, flags }) {
    const [filter, limit] = [yield* filterOf(flags), yield* limitOf(flags.limit, HITS_LISTED)]
    const hits = yield* (yield* freshHistory).search(args.join(" "), filter, limit)
    return {
      json: hits,
      text: () => hitList(hits),
      notices: yield* whenEmpty(hits.length === 0, "Nothing matches."),
    }
  }),
})

const stats = command({
  name: "stats",
  summary: "Count sessions, active time and tokens",
  flags: {
    ...FILTER_FLAGS,
    "group-by": { value: GROUPINGS.join("|"), help: "project by default" },
    csv: { help: "print the groups as CSV" },
  },
  run: Effect.fnUntraced(function* ({ flags }) {
    const filter = yield* filterOf(flags)
    const groupBy = yield* attempt(() => choiceOf(flags["group-by"] ?? "project", GROUPINGS, "grouping"))
    const found = yield* (yield* freshHistory).stats(filter, groupBy)
    const isEmpty = found.groups.length === 0
    return {
      json: found,
      text: () => (flags.csv ? statsCsv(found) : isEmpty ? "" : statsText(found)),
      notices: yield* whenEmpty(isEmpty, "No sessions."),
    }
  }),
})

export const historyCommands: ReadonlyArray<Command<History | Config>> = [sessions, search, stats]

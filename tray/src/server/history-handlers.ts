import { today } from "@ledge/core/calendar.ts"
import type { HistoryFilter } from "@ledge/core/contract.ts"
import { attempt, type Outcome } from "@ledge/core/errors.ts"
import { History } from "@ledge/core/history/history.ts"
import { parseRange } from "@ledge/core/history/range.ts"
import type { SessionFilter } from "@ledge/core/history/records.ts"
import { describeLeft } from "@ledge/core/views/amounts.ts"
import * as Effect from "effect/Effect"
import { exportApart, forgetApart } from "../history-apart.ts"
import { LiveDesk } from "../live-desk.ts"
import type { Handlers } from "./handlers.ts"

const HITS_FOUND = 40
const TURNS_A_PAGE = 20

const filterOf = ({ agent, range = "all" }: HistoryFilter): Outcome<SessionFilter> =>
  Effect.flatMap(today, (day) => attempt(() => ({ agent, ...parseRange(range, day) })))

export const historyHandlers: Pick<
  Handlers,
  "sessions" | "session" | "search" | "stats" | "catchUp" | "forget" | "export"
> = {
  sessions: Effect.fnUntraced(function* ({ limit, ...filter }) {
    const found = yield* (yield* History).sessions(yield* filterOf(filter), limit + 1)
    const rows = found
      .slice(0, limit)
      .map(({ files, commits, pulls, ...row }) => ({ ...row, left: describeLeft({ files, commits, pulls }) }))
    return { rows, hasMore: found.length > limit }
  }),
  session: Effect.fnUntraced(function* ({ id, turn }) {
    const { turns, ...session } = yield* (yield* History).session(id)
    const last = turns.at(-1)?.n ?? 0
    // Turn 0, where there is one, shares the first page.
    const pageOf = (n: number): number => Math.ceil(Math.max(1, Math.min(n, last)) / TURNS_A_PAGE)
    return { ...session, last, turns: turns.filter(({ n }) => pageOf(n) === pageOf(turn)) }
  }),
  search: Effect.fnUntraced(function* ({ query, ...filter }) {
    return yield* (yield* History).search(query, yield* filterOf(filter), HITS_FOUND)
  }),
  stats: Effect.fnUntraced(function* ({ groupBy, ...filter }) {
    return yield* (yield* History).stats(yield* filterOf(filter), groupBy)
  }),
  catchUp: () => LiveDesk.useSync((desk) => desk.catchUp()),
  export: ({ id, format }) => exportApart(id, format),
  forget: ({ id }) =>
    Effect.andThen(
      forgetApart(id),
      LiveDesk.useSync((desk) => desk.refresh()),
    ),
}

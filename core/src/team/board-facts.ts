import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import { Config } from "../config/config.ts"
import { NotFound, type Outcome, type Problem } from "../errors.ts"
import { Store } from "../store/store.ts"
import { fold } from "../text.ts"
import { type BoardRow, boardRows } from "../views/board.ts"
import type { Membership } from "./membership.ts"
import { withoutCredentials } from "./remote.ts"

export interface BoardFacts {
  /** Without any password in their addresses. */
  readonly teams: ReadonlyArray<Membership>
  readonly rows: ReadonlyArray<BoardRow>
  readonly problems: ReadonlyArray<Problem>
  readonly now: number
}

export interface BoardFilter {
  readonly team?: string | undefined
  /** A tag or a category. */
  readonly label?: string | undefined
}

/** From the working copies alone, so it never waits for a remote. */
export const boardFacts: (filter: BoardFilter) => Outcome<BoardFacts, Store | Config> = Effect.fnUntraced(
  function* ({ team, label }) {
    const { tasks, others, problems, teams: all } = yield* (yield* Store).list
    const [{ settings }, now] = [yield* (yield* Config).settingsOrDefaults, yield* Clock.currentTimeMillis]
    const teams = all
      .filter(({ name }) => name === (team ?? name))
      .map((one) => ({ ...one, url: withoutCredentials(one.url) }))
    if (team !== undefined && teams.length === 0)
      return yield* new NotFound({ message: `You are in no team named "${team}".` })
    const rows = boardRows([...tasks, ...others], settings.team, now).filter(
      (row) =>
        row.team === (team ?? row.team) &&
        (label === undefined || [row.category ?? "", ...row.tags].map(fold).includes(fold(label))),
    )
    return { teams, rows, problems, now }
  },
)

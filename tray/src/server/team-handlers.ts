import type { Outcome } from "@ledge/core/errors.ts"
import { Store } from "@ledge/core/store/store.ts"
import type { TaskEdit } from "@ledge/core/store/task/edits.ts"
import { boardFacts } from "@ledge/core/team/board-facts.ts"
import type { Membership } from "@ledge/core/team/membership.ts"
import * as Move from "@ledge/core/team/moves.ts"
import { isSamePerson } from "@ledge/core/team/person.ts"
import { Teams } from "@ledge/core/team/teams.ts"
import { type BoardRow, boardOf, byOwner, historyOf } from "@ledge/core/views/board.ts"
import { holdsAll, termsOf } from "@ledge/core/views/memory.ts"
import * as Effect from "effect/Effect"
import { LiveDesk } from "../live-desk.ts"
import { teamApart } from "../team-apart.ts"
import type { Handlers } from "./handlers.ts"

type TeamRequest =
  | "board"
  | "teamHistory"
  | "searchTeam"
  | "syncTeams"
  | "leaveTeam"
  | "addToPool"
  | "previewShare"
  | "share"
  | "claim"
  | "assign"
  | "release"
  | "block"
  | "close"
  | "resolve"

const TASKS_FOUND = 10

const syncTeams: Outcome<void, LiveDesk> = LiveDesk.useSync((desk) => desk.syncTeams())

const teamNamed = (name: string): Outcome<Membership, Teams> => Teams.use((teams) => teams.choose(name, "."))

const move = (id: string, edit: TaskEdit): Outcome<void, Store | LiveDesk> =>
  Effect.andThen(
    Store.use((store) => store.edit(id, edit)),
    syncTeams,
  )

export const teamHandlers: Pick<Handlers, TeamRequest> = {
  board: ({ limit, ...filter }) =>
    Effect.map(boardFacts(filter), ({ teams, rows, now }) => {
      const { tasks, ...rest } = boardOf(rows, now)
      const isMine = ([row]: ReadonlyArray<BoardRow>): boolean =>
        teams.some(({ me }) => isSamePerson(row?.owner, me))
      const groups = [...byOwner(tasks)]
        .sort(([, left], [, right]) => Number(isMine(right)) - Number(isMine(left)))
        .map(([owner, all]) => ({ owner, total: all.length, rows: all.slice(0, limit) }))
      return {
        ...rest,
        groups,
        teams: teams.map(({ name, syncedAt, failure, problems }) => ({ name, syncedAt, failure, problems })),
      }
    }),
  teamHistory: ({ by, limit, ...filter }) =>
    Effect.map(boardFacts(filter), ({ rows }) => {
      const all = historyOf(rows, by)
      const periods = all
        .slice(0, limit)
        .map(({ closed, ...period }) => ({ ...period, total: closed.length, closed: closed.slice(0, limit) }))
      return { periods, hasMore: all.length > limit || periods.some(({ total }) => total > limit) }
    }),
  searchTeam: ({ query }) =>
    Effect.map(boardFacts({}), ({ rows }) => {
      const terms = termsOf(query)
      return rows
        .filter(({ title, id, tags }) => holdsAll(`${title} ${id} ${tags}`, terms))
        .sort((left, right) => Number(left.closedAt !== undefined) - Number(right.closedAt !== undefined))
        .slice(0, TASKS_FOUND)
    }),
  syncTeams: () => syncTeams,
  leaveTeam: Effect.fnUntraced(function* ({ team }) {
    return yield* (yield* Teams).leave(yield* teamNamed(team), false)
  }),
  addToPool: Effect.fnUntraced(function* ({ team, title }) {
    yield* (yield* Teams).open(yield* teamNamed(team), { title })
  }),
  previewShare: Effect.fnUntraced(function* ({ id, team }) {
    return yield* (yield* Teams).preview(yield* teamNamed(team), id, {})
  }),
  share: Effect.fnUntraced(function* ({ id, team, previewed }) {
    const shared = yield* (yield* Teams).share(yield* teamNamed(team), id, {}, previewed)
    yield* syncTeams
    return { id: shared.id }
  }),
  claim: ({ id }) => teamApart("claim", "--", id),
  assign: ({ id, who }) => teamApart("assign", "--", id, who),
  release: ({ id }) => move(id, Move.release),
  block: ({ id, reason }) => move(id, Move.block(reason)),
  close: ({ id, outcome, summary }) => move(id, Move.close(outcome, summary)),
  resolve: ({ id }) => move(id, Move.resolve),
}

import type { Config } from "@ledge/core/config/config.ts"
import { withTilde } from "@ledge/core/config/locations.ts"
import { attempt, type Outcome } from "@ledge/core/errors.ts"
import type { Store } from "@ledge/core/store/store.ts"
import { boardFacts } from "@ledge/core/team/board-facts.ts"
import type { JoinRequest } from "@ledge/core/team/join.ts"
import { withoutCredentials } from "@ledge/core/team/remote.ts"
import { Teams } from "@ledge/core/team/teams.ts"
import { count } from "@ledge/core/text.ts"
import { boardOf, historyOf } from "@ledge/core/views/board.ts"
import { PERIODS } from "@ledge/core/views/board-words.ts"
import * as Effect from "effect/Effect"
import { choiceOf } from "../arguments.ts"
import { type Command, command, type Reply } from "../command.ts"
import { boardText, historyText } from "../render/board.ts"
import { problemNotices } from "../render/tasks.ts"
import { TO_FLAG } from "./team-flags.ts"

const NO_TEAM = "You are in no team. Run `ledge team init` in a repository, or `ledge team join <url>`."

const BOARD_FLAGS = {
  name: { value: "team", help: "only this team" },
  tag: { value: "tag", help: "only tasks with this tag or category" },
} as const

const BRANCH = { branch: { value: "name", help: "the ledger's branch; ledge/tasks by default" } } as const

const skipped = (problems: ReadonlyArray<string> = []): Array<string> =>
  problems.map((problem) => `Skipped ${problem}`)

const board = command({
  name: "team",
  summary: "Show the team's tasks by owner, and the pool",
  details: "It shows what was last synced, and never waits for the network.",
  flags: BOARD_FLAGS,
  run: ({ flags }) =>
    Effect.map(boardFacts({ team: flags.name, label: flags.tag }), ({ teams, rows, problems, now }) => {
      const view = boardOf(rows, now)
      return {
        json: { teams, ...view },
        text: () => (teams.length === 0 ? NO_TEAM : boardText(view, teams, now)),
        notices: [...problemNotices(problems), ...teams.flatMap((team) => skipped(team.problems))],
      }
    }),
})

const history = command({
  name: "team history",
  summary: "Show what the team opened and closed",
  flags: { by: { value: PERIODS.join("|"), help: "by week by default" }, ...BOARD_FLAGS },
  run: Effect.fnUntraced(function* ({ flags }) {
    const kind = yield* attempt(() => choiceOf(flags.by ?? "week", PERIODS, "period"))
    const { rows, teams } = yield* boardFacts({ team: flags.name, label: flags.tag })
    const periods = historyOf(rows, kind)
    return {
      json: periods,
      text: () => historyText(periods) || (teams.length === 0 ? NO_TEAM : "Nothing yet."),
    }
  }),
})

const joined = (request: Omit<JoinRequest, "folder">): Outcome<Reply, Teams> =>
  Effect.map(
    Teams.use((teams) => teams.join({ ...request, folder: process.cwd() })),
    ({ team: { name, url, branch, me }, received, problems }) => ({
      json: { name, url: withoutCredentials(url), branch, me, received },
      text: () =>
        `You are in ${name} as ${me}, on the branch ${branch} of ${withoutCredentials(url)}.\n` +
        (received > 0
          ? `Fetched ${count(received, "task")}; \`ledge team\` shows them.`
          : 'Add a task with `ledge add --team "title"`.'),
      notices: skipped(problems),
    }),
  )

const init = command({
  name: "team init",
  summary: "Start or join the ledger on this repository's remote",
  details: "It lives on a branch of its own. Your working tree, branches and commits are never touched.",
  flags: { ...BRANCH, remote: { value: "name", help: "origin by default" } },
  run: ({ flags: { branch, remote } }) => joined({ branch, remote }),
})

const join = command({
  name: "team join",
  args: "<url>",
  summary: "Start or join the ledger at any git URL",
  flags: BRANCH,
  run: ({ args: [url], flags: { branch } }) => joined({ url, branch }),
})

const leave = command({
  name: "team leave",
  summary: "Take a team's tasks off this machine",
  details: "The ledger is not changed, and this machine's copies of its tasks are kept aside.",
  flags: { ...TO_FLAG, force: { help: "even with changes that were never sent" } },
  run: Effect.fnUntraced(function* ({ flags }) {
    const teams = yield* Teams
    const team = yield* teams.choose(flags.to, process.cwd())
    const { keptIn, stillOwned } = yield* teams.leave(team, flags.force === true)
    return {
      json: { name: team.name, keptIn, stillOwned },
      text: () => `You left ${team.name}.${keptIn ? ` Your copies are in ${withTilde(keptIn)}.` : ""}`,
      notices: stillOwned.length > 0 ? [`The ledger still shows as yours: ${stillOwned.join(", ")}.`] : [],
    }
  }),
})

const sync = command({
  name: "team sync",
  summary: "Fetch the team's changes, and send yours",
  run: Effect.fnUntraced(function* () {
    const teams = yield* Teams
    const results = yield* Effect.forEach(
      yield* teams.all,
      (team) =>
        Effect.match(teams.sync(team), {
          onSuccess: (result) => ({ team: team.name, ...result, failure: undefined }),
          onFailure: ({ message }) => ({
            team: team.name,
            received: 0,
            sent: 0,
            problems: [],
            failure: message,
          }),
        }),
      { concurrency: "unbounded" },
    )
    const lines = results.flatMap(({ team, received, sent, failure }) =>
      failure ? [] : `${team}: ${received} received, ${sent} sent.`,
    )
    return {
      json: results,
      text: () => (results.length === 0 ? NO_TEAM : lines.join("\n")),
      notices: results.flatMap(({ failure, problems }) => failure ?? skipped(problems)),
      exitCode: results.some(({ failure }) => failure) ? 1 : 0,
    }
  }),
})

export const teamCommands: ReadonlyArray<Command<Store | Config | Teams>> = [
  board,
  init,
  join,
  leave,
  sync,
  history,
]

import * as Effect from "effect/Effect"
import type { Config } from "../config/config.ts"
import { Home } from "../config/home.ts"
import type { Outcome } from "../errors.ts"
import type { Verdict } from "../setup/checks.ts"
import type { Store } from "../store/store.ts"
import { count } from "../text.ts"
import { describeSync } from "../views/board-words.ts"
import { boardFacts } from "./board-facts.ts"
import { damagedMemberships } from "./membership.ts"

/** From what the last sync recorded, without asking a remote. */
const checkSyncs: Outcome<Array<Verdict>, Store | Config> = Effect.map(
  boardFacts({}),
  ({ teams, rows, now }) =>
    teams.flatMap((team): Array<Verdict> => {
      const unsent = rows.filter((row) => row.team === team.name && row.alerts.includes("unsent")).length
      const detail = `${describeSync(team, now)}${unsent > 0 ? `; ${count(unsent, "task")} unsent` : ""}`
      return [
        team.failure || unsent > 0
          ? { state: "warning", detail, fix: "Run `ledge team sync`." }
          : { state: "ok", detail },
        ...(team.problems ?? []).map(
          (problem): Verdict => ({
            state: "warning",
            detail: `${team.name}: skipped ${problem}`,
            fix: `Mend that file on the branch ${team.branch}.`,
          }),
        ),
      ]
    }),
)

export const checkTeams: Outcome<Array<Verdict>, Store | Config | Home> = Effect.gen(function* () {
  const damaged = damagedMemberships(yield* Home).map(
    (file): Verdict => ({
      state: "broken",
      detail: `${file} is damaged, so that team's tasks are not shown`,
      fix: "Run `ledge team init` or `ledge team join` again. Unsent changes are kept.",
    }),
  )
  return [...damaged, ...(yield* checkSyncs)]
})

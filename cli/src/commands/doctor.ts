import { type Check, runChecks } from "@ledge/core/setup/checks.ts"
import * as Effect from "effect/Effect"
import { type Command, command } from "../command.ts"
import { amber, dim, green, red } from "../terminal/output.ts"
import { type Cell, cell, table } from "../terminal/table.ts"

const MARKS: Readonly<Record<Check["state"], Cell>> = {
  ok: cell("✓", green),
  warning: cell("!", amber),
  broken: cell("✗", red),
}

export const doctor: Command = command({
  name: "doctor",
  summary: "Check the store, git, PATH and each agent's hooks",
  details: "It exits 1 when something is broken.",
  run: () =>
    Effect.map(runChecks, (checks) => ({
      json: checks,
      text: () =>
        table(
          checks.flatMap(({ state, subject, detail, fix }) => [
            { cells: [MARKS[state], subject, detail] },
            ...(fix ? [{ cells: ["", "", cell(fix, dim)] }] : []),
          ]),
          Infinity,
        ),
      exitCode: checks.some(({ state }) => state === "broken") ? 1 : 0,
    })),
})

import { totalOf } from "@ledge/core/agents/tokens.ts"
import { withTilde } from "@ledge/core/config/locations.ts"
import type { Stats, Totals } from "@ledge/core/history/records.ts"
import { count, joinParagraphs } from "@ledge/core/text.ts"
import { describeAmount, describeDuration } from "@ledge/core/views/amounts.ts"
import Papa from "papaparse"
import { accent, bold, dim } from "../terminal/output.ts"
import { cell, table } from "../terminal/table.ts"

const BAR_CELLS = 16

/** Execution is solid and planning is shaded. */
const barOf = ({ activeSeconds, executionSeconds }: Totals, longest: number): string => {
  const cells = (seconds: number): number => Math.ceil((BAR_CELLS * seconds) / (longest || 1))
  return "█".repeat(cells(executionSeconds)).padEnd(cells(activeSeconds), "░")
}

const dollars = ({ cost }: Totals): string => (cost ? `$${cost.usd.toFixed(2)}` : "")

export const statsText = (stats: Stats): string => {
  const { from, to, groups, tokens, cost } = stats
  const period = from || to ? `${from ?? "the start"} to ${to ?? "today"}` : "All time"
  const longest = groups.reduce((most, { activeSeconds }) => Math.max(most, activeSeconds), 0)
  const headings = [
    stats.groupBy,
    "active",
    "",
    "sessions",
    "tokens",
    groups.some((group) => group.cost) ? "cost" : "",
  ]
  const summary = [
    `${bold(period)}: ${count(stats.sessions, "session")}, ${describeDuration(stats.activeSeconds)} active`,
    `  █ ${describeDuration(stats.executionSeconds)} execution, ░ ${describeDuration(stats.planningSeconds)} planning`,
    `  Tokens: ${describeAmount(tokens.input)} in, ${describeAmount(tokens.output)} out, ${describeAmount(tokens.cacheRead)} cache read, ${describeAmount(tokens.cacheWrite)} cache write`,
    ...(cost ? [`  Cost: about ${dollars(stats)}, known for ${count(cost.sessions, "session")}`] : []),
  ]
  const rows = groups.map((group) => ({
    cells: [
      group.key ? withTilde(group.key) : cell("(none)", dim),
      describeDuration(group.activeSeconds).padStart(8),
      cell(barOf(group, longest), accent),
      String(group.sessions).padStart(8),
      describeAmount(totalOf(group.tokens)).padStart(6),
      dollars(group),
    ],
  }))
  const header = {
    cells: headings.map((heading, column) => cell(column === 1 ? heading.padStart(8) : heading, dim)),
  }
  return joinParagraphs(summary.join("\n"), table([header, ...rows]))
}

export const statsCsv = ({ groupBy, groups }: Stats): string =>
  Papa.unparse(
    [
      [
        groupBy,
        "sessions",
        "activeSeconds",
        "planningSeconds",
        "executionSeconds",
        "input",
        "output",
        "cacheRead",
        "cacheWrite",
        "costUsd",
      ],
      ...groups.map(({ key, sessions, activeSeconds, planningSeconds, executionSeconds, tokens, cost }) => [
        key,
        sessions,
        activeSeconds,
        planningSeconds,
        executionSeconds,
        ...Object.values(tokens),
        cost?.usd,
      ]),
    ],
    { escapeFormulae: /^\s*[=+\-@]|^[\t\r]/, newline: "\n" },
  )

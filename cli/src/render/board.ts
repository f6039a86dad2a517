import type { Membership } from "@ledge/core/team/membership.ts"
import { nameOf } from "@ledge/core/team/person.ts"
import { count, joinParagraphs } from "@ledge/core/text.ts"
import { type Board, type BoardRow, byOwner, type Period } from "@ledge/core/views/board.ts"
import { describeSync } from "@ledge/core/views/board-words.ts"
import { describeAge } from "@ledge/core/views/time.ts"
import { amber, dim } from "../terminal/output.ts"
import { cell, type Row, table } from "../terminal/table.ts"
import { progressCell, section } from "./tasks.ts"

const SPARKS = "▁▂▃▄▅▆▇█"

const openRow = (
  { id, title, progress, heldSince, alerts, tags, category, standing, reason }: BoardRow,
  now: number,
): Row => ({
  cells: [
    title,
    progressCell(progress),
    cell(describeAge(heldSince, now), dim),
    cell(alerts.join(", "), amber),
    cell([category, ...tags.map((tag) => `#${tag}`)].filter(Boolean).join(" "), dim),
    cell(id, dim),
  ],
  details: standing === "blocked" ? [cell(`blocked${reason ? `: ${reason}` : ""}`, amber)] : [],
})

const trendTable = ({ trend }: Board): string => {
  const most = Math.max(...trend.flatMap(({ opened, closed }) => [opened, closed]))
  const line = (name: "opened" | "closed"): Row => ({
    cells: [
      name,
      trend.map((week) => SPARKS[Math.ceil(((SPARKS.length - 1) * week[name]) / most)]).join(""),
      cell(`${trend.at(-1)?.[name]} this week`, dim),
    ],
  })
  return most === 0 ? "" : table([line("opened"), line("closed")])
}

export const boardText = (board: Board, teams: ReadonlyArray<Membership>, now: number): string => {
  const groups = byOwner(board.tasks)
  const rowsOf = (owner: string | undefined): string =>
    table(groups.get(owner)?.map((row) => openRow(row, now)) ?? [])
  return joinParagraphs(
    ...[...groups.keys()].map((owner) => owner && section(owner, rowsOf(owner))),
    section("Pool", rowsOf(undefined), 'Nothing is unclaimed. Add a task with `ledge add --team "title"`.'),
    section("Last eight weeks", trendTable(board)),
    dim(
      [
        ...teams.map((team) => describeSync(team, now)),
        ...(board.unsent > 0 ? [`${count(board.unsent, "task")} unsent`] : []),
      ].join("\n"),
    ),
  )
}

export const historyText = (periods: ReadonlyArray<Period>): string =>
  joinParagraphs(
    ...periods.map(({ period, opened, closed }) =>
      section(
        `${period}: ${opened} opened, ${closed.length} closed`,
        table(
          closed.map(({ id, title, owner, standing, conclusion }) => ({
            cells: [
              title,
              owner ? nameOf(owner) : "",
              cell(standing === "cancelled" ? standing : "", amber),
              cell(id, dim),
            ],
            details: conclusion ? [cell(conclusion, dim)] : [],
          })),
        ),
        "None closed.",
      ),
    ),
  )

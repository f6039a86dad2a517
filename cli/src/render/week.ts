import { type Day, weekdayOf } from "@ledge/core/calendar.ts"
import { ANYTIME, type NumberedItem, type Week } from "@ledge/core/store/week/week.ts"
import { joinParagraphs } from "@ledge/core/text.ts"
import { bold, dim } from "../terminal/output.ts"
import { cell, table } from "../terminal/table.ts"
import { checkbox, indent, section } from "./tasks.ts"

export const weekItemTable = (items: ReadonlyArray<NumberedItem>): string =>
  table(
    items.map(({ n, done, text, taskId, description }) => ({
      cells: [cell(`${n} ${checkbox(done)} ${text}`, done ? dim : undefined), cell(taskId, dim)],
      details: description?.split("\n").map((line) => cell(`    ${line}`, dim)),
    })),
  )

export const weekPage = ({ week, numbered, extra }: Week, today: Day): string =>
  joinParagraphs(
    bold(week) +
      (numbered.length > 0 ? "" : dim('\n  Nothing yet. Add a reminder with `ledge week add "text"`.')),
    ...[...Map.groupBy(numbered, ({ day }) => day)].map(([day, items]) =>
      section(
        day === ANYTIME ? "Anytime" : `${weekdayOf(day)} ${day}${day === today ? " (today)" : ""}`,
        weekItemTable(items),
      ),
    ),
    section("Also in the file", indent(extra)),
  )

import { basename } from "node:path"
import type { Day } from "@ledge/core/calendar.ts"
import { withTilde } from "@ledge/core/config/locations.ts"
import { describeProblem, type Problem } from "@ledge/core/errors.ts"
import type { WithPull } from "@ledge/core/outside/outside.ts"
import type { Progress, Task, TaskHead } from "@ledge/core/store/task/task.ts"
import { nameOf } from "@ledge/core/team/person.ts"
import { count, joinParagraphs } from "@ledge/core/text.ts"
import { idArgument } from "@ledge/core/views/context.ts"
import { describeAge, describeDay, describeMoment } from "@ledge/core/views/time.ts"
import { accent, amber, bold, dim, green, red } from "../terminal/output.ts"
import { type Cell, cell, type Row, table } from "../terminal/table.ts"
import { pullCell } from "./outside.ts"

const BAR_CELLS = 5

export const section = (heading: string, body: string, whenEmpty?: string): string =>
  body || whenEmpty ? `${bold(heading)}\n${body || dim(`  ${whenEmpty}`)}` : ""

export const indent = (text: string): string => text.replace(/^(?=.)/gm, "  ")

export const progressCell = ({ ticked, total }: Progress): Cell => {
  if (total === 0) return cell("")
  const filled = ticked === 0 ? 0 : Math.max(1, Math.floor((BAR_CELLS * ticked) / total))
  return cell(
    `${"●".repeat(filled)}${"○".repeat(BAR_CELLS - filled)} ${ticked}/${total}`,
    ticked === total ? green : undefined,
  )
}

const plannedCell = ({ planned, status }: TaskHead, today: Day): Cell =>
  planned === undefined || status === "done"
    ? cell("")
    : cell(describeDay(planned, today), planned < today ? red : planned === today ? accent : dim)

const detailOf = ({ status, progress, parked }: TaskHead): string | undefined =>
  status === "current" ? progress.next && `→ ${progress.next}` : status === "backlog" ? parked : undefined

const taskRow = (task: WithPull<TaskHead>, today: Day): Row => {
  const detail =
    task.pull?.standing === "merged" ? `Finish it with \`ledge done ${idArgument(task.id)}\`` : detailOf(task)
  return {
    cells: [
      task.title,
      progressCell(task.progress),
      plannedCell(task, today),
      pullCell(task.pull),
      cell(task.status === "current" ? "" : describeAge(task.updated, Date.now()), dim),
      cell(task.repo && basename(task.repo), dim),
      task.shared?.isUnsent ? cell("unsent", amber) : cell(task.shared && "shared", dim),
      cell(task.id, dim),
    ],
    details: detail ? [cell(detail, dim)] : [],
  }
}

export const taskTable = (tasks: ReadonlyArray<WithPull<TaskHead>>, today: Day): string =>
  table(tasks.map((task) => taskRow(task, today)))

export const problemList = (problems: ReadonlyArray<Problem>): string =>
  section(
    "Unreadable, and left as found",
    problems
      .map((problem) => red(`  ${describeProblem({ ...problem, file: withTilde(problem.file) })}`))
      .join("\n"),
  )

export const checkbox = (done: boolean): string => (done ? "[x]" : "[ ]")

export const taskPage = (task: Task, today: Day, receipt = ""): string => {
  const facts = [
    task.id,
    task.status,
    task.shared && `shared in ${task.shared.team}`,
    task.shared?.owner,
    task.shared?.isUnsent && "unsent",
    task.repo && withTilde(task.repo),
    task.branch,
    task.planned && `planned ${task.planned}${task.planned === today ? " (today)" : ""}`,
    task.sessions.length > 0 && count(task.sessions.length, "session"),
  ]
  const width = String(task.checklist.length).length
  const items = task.checklist.map(({ text, done }, index) => {
    const line = `  ${String(index + 1).padStart(width)} ${checkbox(done)} ${text}`
    return done ? dim(line) : line
  })
  return joinParagraphs(
    `${bold(task.title)}\n${dim(facts.filter(Boolean).join(" · "))}`,
    section("Parked", indent(task.status === "backlog" ? (task.parked ?? "") : "")),
    section("Conclusion", indent(task.shared?.conclusion ?? "")),
    section("In conflict; see the notes", indent(task.shared?.conflicts.join(", ") ?? "")),
    section("Requirement", indent(task.requirement)),
    section("Plan", task.plan.map((step, index) => `  ${index + 1}. ${step}`).join("\n")),
    section("Checklist", items.join("\n")),
    section("References", indent(task.references)),
    section("Notes", task.notes.map(({ date, body }) => `  ${dim(date)}\n${indent(body)}`).join("\n\n")),
    section(
      "Log",
      (task.log ?? [])
        .map(({ at, who, what }) => `  ${dim(describeMoment(at))}  ${nameOf(who)} ${what}`)
        .join("\n"),
    ),
    section("Also in the file", indent(task.extra)),
    receipt,
    dim(withTilde(task.file)),
  )
}

export const problemNotices = (problems: ReadonlyArray<Problem>): Array<string> =>
  problems.map((problem) => `Skipped ${describeProblem(problem)}`)

import type { Day } from "../calendar.ts"
import { describeProblem, type Problem } from "../errors.ts"
import type { Task, TaskHead } from "../store/task/task.ts"
import type { NumberedItem } from "../store/week/week.ts"
import { clip, count, shellQuote } from "../text.ts"
import { SHARED_NOTICE } from "./authors.ts"
import { briefLine, briefLines, fitsBrief, keepFirst, keepLast, shrinkUntilFits } from "./fit.ts"
import { marked, type Recap, recapLines } from "./recap.ts"

export interface ContextFacts {
  readonly task: Task
  readonly tied: ReadonlyArray<TaskHead>
  readonly isOffBranch?: boolean
  /** Set when the agent's changes do not link its session, so that it has to ask. */
  readonly sessionToLink?: string | undefined
  readonly recap?: Recap | undefined
  readonly today: Day
  readonly weekItems: ReadonlyArray<NumberedItem>
  readonly problems: ReadonlyArray<Problem>
}

const MAX_WEEK_LINES = 5
const MAX_TIED_NAMED = 5

export const idArgument = (id: string): string =>
  clip(/^[\p{L}\p{N}\p{M}-]+$/u.test(id) ? id : shellQuote(id), 100)

export const openItems = ({ checklist }: Task, recap?: Recap): Array<string> =>
  checklist.flatMap(({ text, done }, index) =>
    done ? [] : briefLine(`- [ ] ${marked(text, recap)} (item ${index + 1})`),
  )

const plannedLine = ({ planned }: Task, today: Day): Array<string> =>
  planned === undefined
    ? []
    : [`Planned: ${planned}${planned === today ? " (today)" : planned < today ? " (overdue)" : ""}`]

const weekLines = (items: ReadonlyArray<NumberedItem>): Array<string> => {
  const lines = items
    .filter(({ done }) => !done)
    .map(({ n, text }) => briefLine(`- ${text} (week item ${n})`))
  if (lines.length === 0) return []
  return [
    "On the week list for today:",
    ...keepFirst(lines, lines.length < MAX_WEEK_LINES ? Infinity : MAX_WEEK_LINES - 2),
  ]
}

const tiedLine = (tied: ReadonlyArray<TaskHead>, linking: string | undefined): Array<string> => {
  if (tied.length === 0) return []
  const named = tied
    .slice(0, MAX_TIED_NAMED)
    .map(({ id, title, shared }) => `${shared ? "a shared task" : clip(title, 40)} (${idArgument(id)})`)
  const more = tied.length > MAX_TIED_NAMED ? ` and ${tied.length - MAX_TIED_NAMED} more` : ""
  return [
    `Also current here: ${named.join(", ")}${more}. This session is linked to none until you ${linking ?? "change one"}.`,
  ]
}

export const offBranchNotice = ({ branch = "" }: Task): string =>
  `This task is for the branch ${clip(branch, 100)}, which is not checked out here.`

const problemNotice = ([first, ...rest]: ReadonlyArray<Problem>): Array<string> =>
  first
    ? [
        briefLine(
          `Ledge cannot read ${count(rest.length + 1, "file")}; tell the user: ${describeProblem(first)}`,
        ),
      ]
    : []

/** What an agent is told about its task when a session starts. */
export const sessionContext = ({
  task,
  tied,
  isOffBranch,
  sessionToLink,
  recap,
  today,
  weekItems,
  problems,
}: ContextFacts): string => {
  const id = idArgument(task.id)
  const items = openItems(task, recap)
  const references = task.references === "" ? 0 : task.references.split("\n").length
  const requirement = briefLines(task.requirement)
  const head = [
    `Ledge task: ${clip(task.title, 200)} (id: ${clip(task.id, 100)})`,
    ...(task.status === "backlog" ? [briefLine(`Parked${task.parked ? `: ${task.parked}` : ""}`)] : []),
    ...(task.shared ? [SHARED_NOTICE] : []),
    ...plannedLine(task, today),
    "Requirement:",
    ...(requirement.length > 0 ? requirement : ["(none written yet)"]),
    ...(task.plan.length > 0
      ? ["Plan:", ...task.plan.map((step, index) => briefLine(`${index + 1}. ${marked(step, recap)}`))]
      : []),
    ...(references > 0 ? [`References: ${count(references, "line")} in the task file`] : []),
    "Still to do:",
    ...(items.length > 0 ? items : ["(no open items)"]),
    ...weekLines(weekItems),
  ]
  const linking = sessionToLink && `run \`ledge link TASK_ID ${idArgument(sessionToLink)}\``
  const tail = [
    ...recapLines(recap),
    ...(isOffBranch
      ? [`${offBranchNotice(task)} This session is not linked to it until you ${linking ?? "change it"}.`]
      : []),
    ...tiedLine(tied, linking),
    ...problemNotice(problems),
    `Task file: ${clip(task.file, 600)}`,
    `Keep it current as you work: \`ledge plan ${id} "step"...\` before the first edit, \`ledge todo ${id} "item"\` for new work, \`ledge tick ${id} <item>\` as it lands, \`ledge note ${id} "text"\` for decisions and dead ends.`,
  ]
  const note = task.notes.findLast(({ date }) => date === today) ?? task.notes.at(-1)
  const noteLines = briefLines(note?.body ?? "")
  const withNote = (kept: number): Array<string> =>
    note && noteLines.length > 0 ? [...head, `Notes (${note.date}):`, ...keepLast(noteLines, kept)] : head

  const shortened = shrinkUntilFits(noteLines.length, (kept) => [...withNote(kept), ...tail], 1)
  if (fitsBrief(shortened)) return shortened.join("\n")
  const body = withNote(noteLines.length)
  return shrinkUntilFits(body.length, (kept) => [...keepFirst(body, kept), ...tail], 1).join("\n")
}

export const noTaskContext = (problems: ReadonlyArray<Problem>): string =>
  [
    'No Ledge task for this folder. When real work starts, make one with `ledge add "title"` or /ledge start.',
    ...problemNotice(problems),
  ].join(" ")

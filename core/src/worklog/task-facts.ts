import { startOfDay } from "../calendar.ts"
import { MODEL_MARK } from "../capture/mark.ts"
import { keyedItems, type Moment, type Standing } from "../store/task/milestones.ts"
import type { Task } from "../store/task/task.ts"
import { oneLine } from "../text.ts"
import type { Fact } from "./fact.ts"
import { taskReference } from "./links.ts"
import type { Wording } from "./records.ts"

const ACTIONS: Readonly<Record<string, Fact["action"]>> = {
  start: "started",
  park: "parked",
  finish: "finished",
}
/** A paragraph that opens so is a decision or a blocker, as if it had been logged as one. */
const LABEL = /^(?:[-*] )?\**(?:(decision|decided)|blocker|blocked)\**[:：]\**\s*/i

export const titleOf = ({ title, meta }: Pick<Task, "title" | "meta">): Wording => ({
  text: title,
  isModelWritten: meta?.origin === "auto" || undefined,
})

const timeOf = ({ at, isEstimate }: Moment): Pick<Fact, "at" | "precision"> => ({
  at: Date.parse(at),
  precision: isEstimate ? "by" : "exact",
})

const noteOf = (paragraph: string): Pick<Fact, "kind" | keyof Wording> => {
  const isModelWritten = paragraph.startsWith(MODEL_MARK) || undefined
  const text = oneLine(isModelWritten ? paragraph.slice(MODEL_MARK.length) : paragraph)
  const label = LABEL.exec(text)
  const kind = label ? (label[1] ? "decision" : "blocker") : "note"
  return { kind, text: text.slice(label?.[0].length), isModelWritten }
}

export const taskFacts = (task: Task, { moves, marks }: Standing, project: string): Array<Fact> => {
  const common = { project, taskId: task.id, references: [taskReference(task.id)] }
  const about = { ...common, ...titleOf(task), kind: "task" }
  return [
    { ...about, at: Date.parse(task.created), action: "added" },
    // A task that was opened again was not finished after all.
    ...moves
      .filter((move) => move.kind !== "finish" || move === moves.at(-1))
      .map((move) => ({ ...about, ...timeOf(move), action: ACTIONS[move.kind] })),
    ...[...keyedItems(task.checklist)].flatMap(([key, { text, done }]): Array<Fact> => {
      const mark = marks.get(key)
      return mark
        ? [{ ...common, ...timeOf(mark), kind: "tick", text, action: done ? undefined : "unticked" }]
        : []
    }),
    ...task.notes.flatMap(({ date, body }) =>
      body
        .split(/\n\s*\n/)
        .filter(Boolean)
        .map(
          (paragraph): Fact => ({ ...common, ...noteOf(paragraph), at: startOfDay(date), precision: "day" }),
        ),
    ),
  ]
}

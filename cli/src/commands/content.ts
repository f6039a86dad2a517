import { parseDay, today } from "@ledge/core/calendar.ts"
import type { Store } from "@ledge/core/store/store.ts"
import * as Edit from "@ledge/core/store/task/edits.ts"
import { progressOf, type Task } from "@ledge/core/store/task/task.ts"
import type { Teams } from "@ledge/core/team/teams.ts"
import { count } from "@ledge/core/text.ts"
import * as Effect from "effect/Effect"
import { numberOf, textOf } from "../arguments.ts"
import { type Command, command } from "../command.ts"
import { editTask } from "./edit-task.ts"

const FROM_STDIN = "With - as the text, it is read from stdin."

const todo = command({
  name: "todo",
  args: "<id> <text...>",
  summary: "Add a checklist item",
  run: ({ args: [id, ...words] }) =>
    editTask(
      id,
      () => Edit.addItem(textOf(words)),
      (task) => `Added item ${task.checklist.length} to ${task.id}.`,
    ),
})

const standing = (task: Task): string => {
  const { ticked, total, next } = progressOf(task)
  return `${task.id} is at ${ticked}/${total}. ${next === undefined ? "Every item is ticked." : `Next: ${next}`}`
}

const ticking = (name: string, summary: string, done: boolean): Command<Store | Teams> =>
  command({
    name,
    args: "<id> <numbers...>",
    summary,
    run: ({ args: [id, ...numbers] }) =>
      editTask(id, () => Edit.setTicked(numbers.map(numberOf), done), standing),
  })

const plan = command({
  name: "plan",
  args: "<id> <steps...>",
  summary: "Replace the plan, one quoted step an argument",
  details: 'A single "" clears it. With -, the steps are read from stdin, one a line.',
  run: ({ args: [id, ...steps] }) =>
    editTask(
      id,
      () => Edit.setPlan(steps.join() === "-" ? textOf(steps).split("\n") : steps),
      (task) => `The plan of ${task.id} has ${count(task.plan.length, "step")}.`,
    ),
})

const note = command({
  name: "note",
  args: "<id> <text...>",
  summary: "Add to today's notes: a decision, a dead end",
  details: FROM_STDIN,
  run: ({ args: [id, ...words] }) =>
    editTask(
      id,
      () => Edit.addNote(textOf(words)),
      (task) => `Noted in ${task.id}.`,
    ),
})

const ref = command({
  name: "ref",
  args: "<id> <text...>",
  summary: "Keep pasted material with a task",
  details: FROM_STDIN,
  run: ({ args: [id, ...words] }) =>
    editTask(
      id,
      () => Edit.addReference(textOf(words)),
      (task) => `Added to the references of ${task.id}.`,
    ),
})

const when = command({
  name: "when",
  args: "<id> <day>",
  summary: "Plan a task for a day",
  details: "The day is YYYY-MM-DD, today, tomorrow, yesterday or a weekday. none clears it.",
  run: ({ args: [id, day = ""] }) =>
    Effect.flatMap(today, (current) =>
      editTask(
        id,
        () => Edit.setPlanned(day.toLowerCase() === "none" ? undefined : parseDay(day, current)),
        (task) =>
          task.planned ? `${task.id} is planned for ${task.planned}.` : `${task.id} has no planned day.`,
      ),
    ),
})

export const contentCommands: ReadonlyArray<Command<Store | Teams>> = [
  todo,
  ticking("tick", "Tick checklist items by number", true),
  ticking("untick", "Untick checklist items by number", false),
  plan,
  note,
  ref,
  when,
]

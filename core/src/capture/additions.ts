import type { Day } from "../calendar.ts"
import { withNote } from "../store/task/edits.ts"
import type { Task, TaskPatch } from "../store/task/task.ts"
import { clip, count, oneLine } from "../text.ts"
import type { Answer } from "./answer.ts"
import type { CapturedSession } from "./captured.ts"
import { MODEL_MARK } from "./mark.ts"
import { closest, closestItem } from "./similarity.ts"

const MAX_STEPS = 12
const MAX_NEW_ITEMS = 12

/** What an answer adds to a task as it now stands. */
export interface Additions {
  readonly steps: ReadonlyArray<string>
  readonly items: ReadonlyArray<string>
  readonly ticked: ReadonlyArray<string>
  readonly note: string | undefined
}

export const tidy = (text: string | null | undefined, limit: number): string =>
  clip(oneLine(text ?? ""), limit)

/**
 * It only ever adds. What this session added or ticked once is not done again, so that the person's
 * undoing, unticking or deleting it stands. A finished task gets no more work.
 */
export const additionsTo = (
  task: Task,
  answer: Answer,
  record: CapturedSession,
  hasNews: boolean,
): Additions => {
  const isOpen = task.status !== "done"
  const present = task.checklist.map(({ text }) => text)
  const items: Array<string> = []
  for (const text of answer.checklistAdd
    .slice(0, isOpen ? MAX_NEW_ITEMS : 0)
    .map((item) => tidy(item, 160))) {
    if (text !== "" && closestItem(text, [...present, ...record.todosAdded, ...items]) < 0) items.push(text)
  }
  const checklist = [...task.checklist, ...items.map((text) => ({ text, done: false }))]
  const ticked = answer.checklistTick
    .flatMap((text) => checklist[closestItem(text, [...present, ...items])] ?? [])
    .filter(({ text, done }) => !done && !record.todosTicked.includes(text))
    .map(({ text }) => text)
  const mayPlan = isOpen && task.plan.length === 0 && !record.stepsAdded?.length
  const steps = mayPlan
    ? (answer.plan ?? [])
        .map((step) => tidy(step, 90))
        .filter(Boolean)
        .slice(0, MAX_STEPS)
    : []
  const note = tidy(answer.note?.body.replace(/^\s*#+ .*\n/gm, ""), 800)
  const paragraphs = task.notes
    .flatMap(({ body }) => body.replaceAll(MODEL_MARK, "").split(/\n\s*\n/))
    .slice(-50)
  const isNew = hasNews && note !== "" && closest(note, [...paragraphs, ...(record.notesAdded ?? [])]) < 0
  return { steps, items, ticked: [...new Set(ticked)], note: isNew ? note : undefined }
}

export const patchOf = (task: Task, { steps, items, ticked, note }: Additions, today: Day): TaskPatch => {
  const checklist = [...task.checklist, ...items.map((text) => ({ text, done: false }))]
  const numbers = ticked.map((text) => checklist.findIndex((item) => item.text === text && !item.done))
  return {
    checklist: checklist.map((item, index) => (numbers.includes(index) ? { ...item, done: true } : item)),
    ...(steps.length > 0 && { plan: steps }),
    ...(note !== undefined && {
      notes: withNote(task.notes, { date: today, body: `${MODEL_MARK} ${note}` }),
    }),
  }
}

export const describeAdditions = ({
  ticked = [],
  items = [],
  steps = [],
  note,
}: Partial<Additions>): string =>
  [
    ticked.length > 0 && `tick ${count(ticked.length, "item")}`,
    items.length > 0 && `add ${count(items.length, "item")}`,
    steps.length > 0 && "write a plan",
    note !== undefined && "add a note",
  ]
    .filter(Boolean)
    .join(", ")

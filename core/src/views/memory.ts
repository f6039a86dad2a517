import type { Day } from "../calendar.ts"
import type { Task, TaskFields } from "../store/task/task.ts"
import { compareText, fold } from "../text.ts"

export interface Memory {
  readonly taskId: string
  readonly taskTitle: string
  readonly date: Day
  readonly body: string
  readonly repo?: string | undefined
}

export const termsOf = (query: string): Array<string> => fold(query).split(/\s+/).filter(Boolean)

export const holdsAll = (text: string, terms: ReadonlyArray<string>): boolean => {
  const folded = fold(text)
  return terms.every((term) => folded.includes(term))
}

/** The notes in which every term occurs, counting the task's title, newest day first. */
export const memoryView = (tasks: ReadonlyArray<Task>, terms: ReadonlyArray<string>): Array<Memory> =>
  tasks
    .flatMap(({ id, title, notes, repo }) =>
      notes
        .filter(({ body }) => body !== "" && holdsAll(`${title}\n${body}`, terms))
        .map(({ date, body }) => ({ taskId: id, taskTitle: title, date, body, repo })),
    )
    .sort((left, right) => compareText(right.date, left.date))

/** Whether a task's file can hold a match at all, which saves parsing most of them. */
export const mayHold =
  (terms: ReadonlyArray<string>) =>
  (text: string, { title }: TaskFields): boolean =>
    holdsAll(`${title}\n${text}`, terms)

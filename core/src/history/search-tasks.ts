import { dayOf } from "../calendar.ts"
import type { Task } from "../store/task/task.ts"
import { joinParagraphs } from "../text.ts"
import { holds, plain, proseOf, snippetOf, type Term } from "./query.ts"
import type { Range } from "./range.ts"
import type { Hit } from "./records.ts"

/** On the scale of a session's score, where the best plain match is about 1. What a person kept ranks higher. */
const SCORES = { title: 2.5, note: 1.3, body: 1.2, scattered: 0.7 }
const DONE_FACTOR = 0.9

export const holdsEvery = (text: string, terms: ReadonlyArray<Term>): boolean => {
  const comparable = plain(text)
  return terms.every((term) => holds(comparable, term))
}

const candidatesOf = (
  task: Task,
  terms: ReadonlyArray<Term>,
): Array<Omit<Hit, "snippet" | "marks"> & { readonly text: string }> => {
  const { id: taskId, title, repo: project } = task
  const factor = task.status === "done" ? DONE_FACTOR : 1
  const body = joinParagraphs(
    task.requirement,
    task.parked,
    ...task.plan,
    ...task.checklist.map(({ text }) => text),
    task.references,
    task.extra,
  )
  const notes = task.notes
    .filter(
      ({ body: text }) =>
        terms.some((term) => holdsEvery(text, [term])) && holdsEvery(`${title}\n${text}`, terms),
    )
    .map(({ date: day, body: text }) => ({
      kind: "note" as const,
      taskId,
      title,
      project,
      day,
      text,
      score: SCORES.note * factor,
    }))
  const whole = joinParagraphs(title, body, ...task.notes.map((note) => note.body))
  const [score, text] = holdsEvery(title, terms)
    ? [SCORES.title, body || title]
    : holdsEvery(`${title}\n${body}`, terms)
      ? [SCORES.body, body]
      : [notes.length === 0 && holdsEvery(whole, terms) ? SCORES.scattered : 0, whole]
  const day = dayOf(task.updated)
  return score === 0
    ? notes
    : [{ kind: "task", taskId, title, project, day, text, score: score * factor }, ...notes]
}

export const searchTasks = (
  tasks: ReadonlyArray<Task>,
  terms: ReadonlyArray<Term>,
  { from, to }: Range,
  limit: number,
): Array<Hit> =>
  tasks
    .flatMap((task) => candidatesOf(task, terms))
    .filter(({ day }) => day >= (from ?? day) && day <= (to ?? day))
    .sort((left, right) => right.score - left.score || (left.day < right.day ? 1 : -1))
    .slice(0, limit)
    .map(({ text, ...hit }) => ({ ...hit, ...snippetOf(proseOf(text, terms), terms) }))

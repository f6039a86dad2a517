import type { Day } from "../../calendar.ts"
import { NotFound, Refused } from "../../errors.ts"
import { count, joinParagraphs, normalizeText, oneLine, trimBlankLines } from "../../text.ts"
import type { Document } from "../markdown/document.ts"
import type { FieldValue } from "../markdown/frontmatter.ts"
import { findSeen, type Seen } from "../races.ts"
import type { TypedItems } from "./patch-body.ts"
import { withStepDetails } from "./plan.ts"
import type { ChecklistItem, Note, Sharing, Task, TaskPatch } from "./task.ts"

/** One change to a task, as a function of what its file holds once the lock is taken. */
export interface TaskEdit {
  /** How the journal names it. */
  readonly verb: string
  readonly apply: (task: Task, today: Day, document: Document) => TaskPatch
  readonly typedItems?: TypedItems
  /** For an edit that only a shared task can take. It throws when the task's standing forbids it. */
  readonly move?: (task: Task, sharing: Sharing, me: string) => Move
}

export interface Move {
  /** Its line in the Log. */
  readonly said: string
  readonly fields: Readonly<Record<string, FieldValue | undefined>>
  /** Otherwise only the owner may change the task's status. */
  readonly isOpenToAll?: boolean
}

export interface TaskDetails {
  readonly title?: string | undefined
  readonly requirement?: string | undefined
  /** An absolute path. For this and the branch, `null` clears. */
  readonly repo?: string | null | undefined
  readonly branch?: string | null | undefined
  readonly order?: number | undefined
}

/** The `order` that asks the store for the last place in a list. */
export const LAST = Infinity

export const required = (text: string, what: string): string => {
  if (text === "") throw new Refused({ message: `The ${what} is empty.` })
  return text
}

export const prose = (text: string): string => trimBlankLines(normalizeText(text))

const itemAt = (task: Task, n: number): ChecklistItem => {
  const item = task.checklist[n - 1]
  if (item) return item
  throw new NotFound({
    message: `${task.id} has no item ${n}; its checklist has ${count(task.checklist.length, "item")}.`,
  })
}

/** Adds to that day's entry, or starts one at `position`. */
export const withNote = (
  notes: ReadonlyArray<Note>,
  note: Note,
  position: number = notes.length,
): Array<Note> => {
  const index = notes.findLastIndex(({ date }) => date === note.date)
  return index < 0
    ? notes.toSpliced(position, 0, note)
    : notes.with(index, { date: note.date, body: joinParagraphs(notes[index]?.body, note.body) })
}

export const detailsPatch = ({ title, requirement, repo, branch, order }: TaskDetails): TaskPatch => ({
  ...(title !== undefined && { title: required(oneLine(title), "title") }),
  ...(requirement !== undefined && { requirement: prose(requirement).trim() }),
  ...(repo !== undefined && { repo: repo ?? undefined }),
  ...(branch !== undefined && { branch: oneLine(branch ?? "") || undefined }),
  ...(order !== undefined && { order }),
})

export const setDetails = (details: TaskDetails): TaskEdit => ({
  verb: "edit",
  apply: () => detailsPatch(details),
})

export const start: TaskEdit = {
  verb: "start",
  apply: () => ({ status: "current", order: 1, parked: undefined }),
}

export const park = (reason: string): TaskEdit => ({
  verb: "park",
  apply: (task) => ({ status: "backlog", order: LAST, parked: oneLine(reason) || task.parked }),
})

export const finish: TaskEdit = { verb: "done", apply: () => ({ status: "done" }) }

export const finishWith = (summary: string): TaskEdit => ({
  ...finish,
  apply: (task, today) => ({
    status: "done",
    ...(prose(summary) !== "" && { notes: withNote(task.notes, { date: today, body: prose(summary) }) }),
  }),
})

export const withSession = (task: Pick<Task, "sessions">, sessionId: string): ReadonlyArray<string> =>
  task.sessions.includes(sessionId) ? task.sessions : [...task.sessions, sessionId]

export const link = (sessionId: string): TaskEdit => ({
  verb: "link",
  apply: (task) => ({ sessions: withSession(task, sessionId) }),
})

export const addItem = (text: string): TaskEdit => ({
  verb: "todo",
  apply: (task) => ({
    checklist: [...task.checklist, { text: required(oneLine(text), "item"), done: false }],
  }),
})

export const setTicked = (numbers: ReadonlyArray<number>, done: boolean): TaskEdit => ({
  verb: `${done ? "tick" : "untick"} ${numbers.join(", ")} of`,
  apply: (task) => ({
    checklist: numbers.reduce((items, n) => items.with(n - 1, { ...itemAt(task, n), done }), task.checklist),
  }),
})

/** Changes an item that was seen earlier, wherever it now is. Empty text removes it. */
export const changeItem = (seen: Seen, change: Partial<ChecklistItem>): TaskEdit => ({
  verb: `${change.done === undefined ? "edit" : change.done ? "tick" : "untick"} ${seen.n} of`,
  apply: (task) => {
    const n = findSeen(task.checklist, seen)
    const { text, done } = { ...itemAt(task, n), ...change }
    const isRemoved = change.text !== undefined && oneLine(text) === ""
    return {
      checklist: task.checklist.toSpliced(n - 1, 1, ...(isRemoved ? [] : [{ text: oneLine(text), done }])),
    }
  },
})

export const setPlan = (steps: ReadonlyArray<string>): TaskEdit => ({
  verb: "plan",
  apply: (_task, _today, document) => ({
    plan: withStepDetails(document, steps.map(oneLine).filter(Boolean)),
  }),
})

export const addNote = (text: string): TaskEdit => ({
  verb: "note",
  apply: (task, today) => ({
    notes: withNote(task.notes, { date: today, body: required(prose(text), "note") }),
  }),
})

export const addReference = (text: string): TaskEdit => ({
  verb: "ref",
  apply: (task) => ({ references: joinParagraphs(task.references, required(prose(text), "reference")) }),
})

export const setPlanned = (day: Day | undefined): TaskEdit => ({
  verb: "when",
  apply: () => ({ planned: day }),
})

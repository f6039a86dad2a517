import { appendFileSync, existsSync, readFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { type Timestamp, timestampAt } from "../../calendar.ts"
import type { Paths } from "../../config/paths.ts"
import { ensureFolder, statIfPresent } from "../../files.ts"
import { ifPossible } from "../../thrown.ts"
import type { FileChange } from "../changes.ts"
import { insightKey } from "../insights.ts"
import { labelled } from "./absorb.ts"
import { slugify } from "./identity.ts"
import {
  keyedItems,
  type Milestone,
  type Moment,
  milestonesTo,
  type Standing,
  standingAfter,
} from "./milestones.ts"
import { parseTask } from "./parse.ts"
import type { Task } from "./task.ts"

const logFile = (paths: Paths, id: string): string =>
  join(paths.milestones, `${slugify(id)}.${insightKey(id)}.jsonl`)

const parseLine = (line: string): Array<Milestone> => {
  try {
    const milestone = JSON.parse(line) as Milestone
    return Date.parse(milestone.at) >= 0 ? [milestone] : []
  } catch {
    return []
  }
}

const readLog = (paths: Paths, id: string): Array<Milestone> => {
  const file = logFile(paths, id)
  return existsSync(file) ? readFileSync(file, "utf8").split("\n").filter(Boolean).flatMap(parseLine) : []
}

/** What an editor did since the last record. With no record at all, the file's own `updated` is the best date. */
const unrecorded = (task: Task, log: ReadonlyArray<Milestone>): Array<Milestone> => {
  const standing = standingAfter(log)
  const savedAt = standing.status && statIfPresent(task.file)?.mtimeMs
  return milestonesTo(task, standing, { at: savedAt ? timestampAt(savedAt) : task.updated, isEstimate: true })
}

/** A task's history, up to its file as it is now. */
export const standingOfTask = (paths: Paths, task: Task): Standing => {
  const log = readLog(paths, task.id)
  return standingAfter([...log, ...unrecorded(task, log)])
}

/** The id that a task goes by now, after any merges. */
export const successorOf = (paths: Paths, id: string, seen: ReadonlyArray<string> = []): string => {
  const { into } = standingAfter(readLog(paths, id))
  return into === undefined || seen.includes(into) ? id : successorOf(paths, into, [...seen, id])
}

interface TaskChange {
  readonly id: string
  readonly before: Task | undefined
  readonly after: Task | undefined
  readonly isUpkeep: boolean
}

const taskChangeOf = (
  paths: Paths,
  { file, before, after, incidental = false }: FileChange,
): Array<TaskChange> => {
  if (![paths.tasks, paths.archive].includes(dirname(file))) return []
  // Renumbering changes no milestone, but it does overwrite the time of an editor's save.
  if (incidental && !/\[x\]/i.test(before ?? "")) return []
  const [was, is] = [before, incidental ? undefined : after].map((text) =>
    text === undefined ? undefined : parseTask(text, file),
  )
  const id = (was ?? is)?.id
  return id === undefined ? [] : [{ id, before: was, after: is, isUpkeep: incidental }]
}

const ticksCarriedFrom = (paths: Paths, task: Task): Array<[string, Moment]> => {
  const { marks } = standingOfTask(paths, task)
  return [...keyedItems(task.checklist)].flatMap(([key, { text }]) => {
    const mark = marks.get(key)
    return mark?.kind === "tick" ? [[labelled(task.title, text), mark]] : []
  })
}

export interface Committing {
  readonly changes: ReadonlyArray<FileChange>
  readonly n: number
  readonly at: Timestamp
  readonly undoes: ReadonlyArray<number> | undefined
}

const linesFor = (
  paths: Paths,
  { changes, n, at, undoes }: Committing,
): Array<[string, Array<Milestone>]> => {
  const tasks = changes.flatMap((change) => taskChangeOf(paths, change))
  // Only a merge removes some tasks and changes another.
  const into = tasks.find(({ after }) => after)?.id
  const absorbed = tasks.flatMap(
    ({ before, after, isUpkeep }) => (into && !after && !isUpkeep && before) || [],
  )
  const inherited = new Map(absorbed.flatMap((task) => ticksCarriedFrom(paths, task)))
  return tasks.map(({ id, before, after, isUpkeep }) => {
    const log = readLog(paths, id)
    const earlier = before ? unrecorded(before, log) : []
    if (isUpkeep) return [id, earlier]
    const own: Array<Milestone> = undoes
      ? [{ kind: "undo", at, undoes }]
      : after
        ? milestonesTo(after, standingAfter(before ? [...log, ...earlier] : []), { at }, inherited)
        : [{ kind: "delete", at, into }]
    return [id, [...earlier, ...own.map((milestone) => ({ ...milestone, n }))]]
  })
}

/**
 * Call this under the lock before a write, and what it returns once the write is in place. It never fails the
 * write: what it misses is later taken for an editor's work.
 */
export const prepareMilestones = (paths: Paths, write: Committing): (() => void) => {
  const pending = ifPossible(() => linesFor(paths, write))?.filter(([, lines]) => lines.length > 0) ?? []
  return () =>
    ifPossible(() => {
      for (const [id, lines] of pending) {
        ensureFolder(paths.milestones)
        // The line break goes first, so that a line cut short by a crash spoils no other.
        const text = lines.map((line) => `\n${JSON.stringify(line)}`).join("")
        appendFileSync(logFile(paths, id), text, { mode: 0o600 })
      }
    })
}

import { join } from "node:path"
import type { Timestamp } from "../calendar.ts"
import type { Paths } from "../config/paths.ts"
import { formatJson, readJson, replaceFile } from "../files.ts"
import { firstVersion, maybe, record, struct, type TypeOf, text } from "../shape.ts"
import { isSafeFileId } from "./task/identity.ts"
import type { Note, Task } from "./task/task.ts"

/** Model-written titles for one task. */
const isInsights = struct({
  version: firstVersion,
  headline: maybe(text),
  phase: maybe(text),
  notes: maybe(record),
  plan: maybe(record),
})

const isNoteInsight = struct({ title: text, summary: maybe(text) })

export type Insights = TypeOf<typeof isInsights>

export const insightsFile = (paths: Paths, taskId: string): string | undefined =>
  isSafeFileId(taskId) ? join(paths.insights, `${taskId}.json`) : undefined

export const readInsights = (paths: Paths, taskId: string): Insights | undefined => {
  const file = insightsFile(paths, taskId)
  const insights = file && readJson(file)
  return isInsights(insights) ? insights : undefined
}

/** 32-bit FNV-1a over the text with its whitespace collapsed. The file format fixes this hash. */
export const insightKey = (text: string): string =>
  new TextEncoder()
    .encode(text.replace(/\s+/g, " ").trim())
    .reduce((hash, byte) => Math.imul(hash ^ byte, 0x01000193) >>> 0, 0x811c9dc5)
    .toString(16)
    .padStart(8, "0")

const keyOfNote = ({ date, body }: Note): string => insightKey(`${date}\n${body}`)

export const insightOfNote = (insights: Insights | undefined, note: Note): string | undefined => {
  const insight = insights?.notes?.[keyOfNote(note)]
  return isNoteInsight(insight) ? insight.summary || insight.title : undefined
}

export interface NewInsights {
  /** Either may be empty, which keeps the earlier one. */
  readonly headline: string
  readonly phase: string
  readonly note?: { readonly of: Note; readonly title: string; readonly summary: string } | undefined
  readonly model: string
  readonly at: Timestamp
}

/** Entries for text that the task no longer holds are dropped. Call it under the store's lock. */
export const writeInsights = (
  paths: Paths,
  task: Task,
  { headline, phase, note, model, at }: NewInsights,
): void => {
  const [file, before] = [insightsFile(paths, task.id), readInsights(paths, task.id)]
  if (file === undefined) return
  const only = (entries: object | undefined, keys: ReadonlyArray<string>): object =>
    Object.fromEntries(Object.entries(entries ?? {}).filter(([key]) => keys.includes(key)))
  const added = note && { [keyOfNote(note.of)]: { title: note.title, summary: note.summary } }
  const insights = {
    version: 1,
    taskId: task.id,
    headline: headline || before?.headline,
    phase: phase || before?.phase,
    notes: only({ ...before?.notes, ...added }, task.notes.map(keyOfNote)),
    plan: only(before?.plan, task.plan.map(insightKey)),
    updatedAt: at,
    model,
  }
  replaceFile(file, formatJson(insights))
}

import { join } from "node:path"
import * as Schema from "effect/Schema"
import type { Paths } from "../config/home.ts"
import { readJson } from "../files.ts"
import { isSafeFileId } from "./task/identity.ts"
import type { Note } from "./task/task.ts"

/** Model-written titles for one task. */
const Insights = Schema.Struct({
  version: Schema.Literal(1),
  headline: Schema.optional(Schema.String),
  phase: Schema.optional(Schema.String),
  notes: Schema.optional(Schema.Record(Schema.String, Schema.Unknown)),
})

const NoteInsight = Schema.Struct({ title: Schema.String, summary: Schema.optional(Schema.String) })

export type Insights = typeof Insights.Type

export const insightsFile = (paths: Paths, taskId: string): string | undefined =>
  isSafeFileId(taskId) ? join(paths.insights, `${taskId}.json`) : undefined

export const readInsights = (paths: Paths, taskId: string): Insights | undefined => {
  const file = insightsFile(paths, taskId)
  const insights = file && readJson(file)
  return Schema.is(Insights)(insights) ? insights : undefined
}

/** 32-bit FNV-1a over the text with its whitespace collapsed. The file format fixes this hash. */
export const insightKey = (text: string): string =>
  new TextEncoder()
    .encode(text.replace(/\s+/g, " ").trim())
    .reduce((hash, byte) => Math.imul(hash ^ byte, 0x01000193) >>> 0, 0x811c9dc5)
    .toString(16)
    .padStart(8, "0")

export const insightOfNote = (insights: Insights | undefined, note: Note): string | undefined => {
  const insight = insights?.notes?.[insightKey(`${note.date}\n${note.body}`)]
  return Schema.is(NoteInsight)(insight) ? insight.summary || insight.title : undefined
}

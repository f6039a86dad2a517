import { join } from "node:path"
import type { Timestamp } from "../calendar.ts"
import type { Paths } from "../config/paths.ts"
import { formatJson, listFolder, readJson, readText, replaceFile } from "../files.ts"
import { type FieldsOf, firstVersion, list, maybe, soundFields, struct, text } from "../shape.ts"
import type { FileChange } from "./changes.ts"
import { checkSessionId, isSafeFileId } from "./task/identity.ts"

/** A wrongly typed list reads as empty, and a wrongly typed optional field as absent. */
const RECORD = {
  version: firstVersion,
  id: text,
  started: text,
  lastActivity: maybe(text),
  filesChanged: list(text),
  commits: list(struct({ sha: text, subject: text })),
  todosTicked: list(text),
  todosAdded: list(text),
  agent: maybe(text),
  taskId: maybe(text),
  repo: maybe(text),
  transcriptPath: maybe(text),
  ended: maybe(text),
  title: maybe(text),
  /** What the session's place and the tasks folder were like when no task was found to link. */
  unmatchedAt: maybe(text),
  summary: maybe(text),
}

export const EMPTY_LISTS = { filesChanged: [], commits: [], todosTicked: [], todosAdded: [] }

export type SessionRecord = FieldsOf<typeof RECORD> & { readonly lastActivity: Timestamp }

export type SessionPatch = Partial<Omit<SessionRecord, "version" | "id">>

export const recordFile = (paths: Paths, id: string): string =>
  join(paths.sessions, `${checkSessionId(id)}.json`)

/** The record as decoded, over any fields that this version does not know. */
export const readSession = (paths: Paths, id: string): SessionRecord | undefined => {
  const stored = isSafeFileId(id) ? readJson(recordFile(paths, id)) : undefined
  const { version, id: _, started, lastActivity, ...record } = soundFields(RECORD, stored ?? {})
  if (version === undefined || started === undefined) return undefined
  return { version, id, started, lastActivity: lastActivity ?? started, ...EMPTY_LISTS, ...record }
}

const patchedRecord = (paths: Paths, id: string, now: Timestamp, patch: SessionPatch): string => {
  const before = readSession(paths, id) ?? { version: 1, id, started: now, lastActivity: now, ...EMPTY_LISTS }
  return formatJson({ ...before, ...patch })
}

/** Creates or updates a record. Call it under the store's lock. */
export const writeSession = (paths: Paths, id: string, now: Timestamp, patch: SessionPatch): void =>
  replaceFile(recordFile(paths, id), patchedRecord(paths, id, now, patch))

/** The same, as part of a write to a task. */
export const sessionChange = (paths: Paths, id: string, now: Timestamp, patch: SessionPatch): FileChange => {
  const file = recordFile(paths, id)
  return { file, before: readText(file), after: patchedRecord(paths, id, now, patch), incidental: true }
}

export const recordedIds = (paths: Paths): Array<string> =>
  listFolder(paths.sessions).flatMap((name) => (name.endsWith(".json") ? name.slice(0, -".json".length) : []))

export const readSessions = (paths: Paths): Array<SessionRecord> =>
  recordedIds(paths).flatMap((id) => readSession(paths, id) ?? [])

type Dated = { readonly lastActivity: Timestamp }

export const latestActiveFirst = (left: Dated, right: Dated): number =>
  Date.parse(right.lastActivity) - Date.parse(left.lastActivity)

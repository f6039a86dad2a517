import { join } from "node:path"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Schema from "effect/Schema"
import type { Timestamp } from "../calendar.ts"
import type { Paths } from "../config/home.ts"
import { formatJson, listFolder, readJson, readText, replaceFile } from "../files.ts"
import type { FileChange } from "./changes.ts"
import { checkSessionId, isSafeFileId } from "./task/identity.ts"

const OptionalText = Schema.optional(Schema.String).pipe(Schema.catchDecoding(() => Effect.succeedNone))

const listOf = <S extends Schema.Codec<unknown>>(item: S): Schema.Codec<ReadonlyArray<S["Type"]>, unknown> =>
  Schema.Array(item).pipe(
    Schema.catchDecoding(() => Effect.succeedSome([])),
    Schema.withDecodingDefaultKey(Effect.succeed([])),
  )

/** A wrongly typed list reads as empty, and a wrongly typed optional field as absent. */
const SessionRecord = Schema.Struct({
  version: Schema.Literal(1),
  id: Schema.String,
  started: Schema.String,
  lastActivity: OptionalText,
  filesChanged: listOf(Schema.String),
  commits: listOf(Schema.Struct({ sha: Schema.String, subject: Schema.String })),
  todosTicked: listOf(Schema.String),
  todosAdded: listOf(Schema.String),
  agent: OptionalText,
  taskId: OptionalText,
  repo: OptionalText,
  transcriptPath: OptionalText,
  ended: OptionalText,
  title: OptionalText,
  /** What the session's place and the tasks folder were like when no task was found to link. */
  unmatchedAt: OptionalText,
  summary: OptionalText,
})

export type SessionRecord = typeof SessionRecord.Type & { readonly lastActivity: Timestamp }

export type SessionPatch = Partial<Omit<SessionRecord, "version" | "id">>

export const recordFile = (paths: Paths, id: string): string =>
  join(paths.sessions, `${checkSessionId(id)}.json`)

/** The record as decoded, over any fields that this version does not know. */
export const readSession = (paths: Paths, id: string): SessionRecord | undefined => {
  const stored = isSafeFileId(id) ? readJson(recordFile(paths, id)) : undefined
  if (!stored) return undefined
  const record = Option.getOrUndefined(Schema.decodeUnknownOption(SessionRecord)(stored))
  if (!record) return undefined
  const unknown = Object.entries(stored).filter(([key]) => !(key in SessionRecord.fields))
  return {
    ...record,
    id,
    lastActivity: record.lastActivity ?? record.started,
    ...Object.fromEntries(unknown),
  }
}

const patchedRecord = (paths: Paths, id: string, now: Timestamp, patch: SessionPatch): string => {
  const empty = { filesChanged: [], commits: [], todosTicked: [], todosAdded: [] }
  const before = readSession(paths, id) ?? { version: 1, id, started: now, lastActivity: now, ...empty }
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

export const readSessions = (paths: Paths): Array<SessionRecord> =>
  listFolder(paths.sessions)
    .filter((name) => name.endsWith(".json"))
    .flatMap((name) => readSession(paths, name.slice(0, -".json".length)) ?? [])

import * as Effect from "effect/Effect"
import { agentOfTranscript } from "../agents/identity.ts"
import { Home } from "../config/home.ts"
import type { Outcome } from "../errors.ts"
import { statIfPresent } from "../files.ts"
import { History } from "../history/history.ts"
import { findSession, newestFirst, pageOf } from "../history/sessions.ts"
import { latestActiveFirst, readSession, readSessions, type SessionRecord } from "../store/session-record.ts"
import type { TaskFields } from "../store/task/task.ts"
import type { Source } from "./pack.ts"

/** Older ones would be the first to be dropped anyway. */
const MOST_SESSIONS = 10

type Dated = Pick<Source, "id" | "lastActivity">

const lastIds = (sessions: ReadonlyArray<Dated>, limit: number): Array<string> =>
  [...new Set(sessions.toSorted(latestActiveFirst).map(({ id }) => id))].slice(0, limit)

/** The sessions that the typed ids mean, or with none the task's latest. `latest` is the task's, if there is one. */
export const sessionIdsOf: (
  task: TaskFields | undefined,
  typed: ReadonlyArray<string>,
) => Outcome<Array<string>, Home | History> = Effect.fnUntraced(function* (task, typed) {
  const records = readSessions(yield* Home)
  const history = yield* History
  const read = yield* history.ask({ task: task?.id }, (scope) =>
    newestFirst(scope).map(({ id, ended }) => ({ id, lastActivity: new Date(ended ?? 0).toISOString() })),
  )
  // A session that was linked ahead of its start, and never spoke, has nothing to hand on.
  const recorded = records.filter(
    ({ id, transcriptPath, summary }) => (transcriptPath || summary) && (task?.sessions.includes(id) ?? true),
  )
  const own = lastIds([...read, ...recorded], MOST_SESSIONS)
  if (typed.length === 0) return own
  const ids = yield* history.ask({}, (scope) =>
    typed.flatMap((start) => {
      if (start === "latest" && (task || own.length > 0)) return own.slice(0, 1)
      const [record, ...others] = records.filter(({ id }) => start !== "" && id.startsWith(start))
      const isRead = scope.sessions.values().some(({ id }) => id.startsWith(start))
      return record && (record.id === start || (others.length === 0 && !isRead))
        ? record.id
        : findSession(scope, start).id
    }),
  )
  return [...new Set(ids)]
})

/** Says why, when a transcript could not be read. What history already holds of it still serves. */
const follow = ({ id, transcriptPath: path }: SessionRecord): Effect.Effect<Array<string>, never, History> =>
  path === undefined || statIfPresent(path) === undefined
    ? Effect.succeed([])
    : History.use((history) => history.follow({ path, agent: agentOfTranscript(path) })).pipe(
        Effect.match({
          onSuccess: ({ failures }) => failures.map(({ cause }) => cause),
          onFailure: ({ message }) => [message],
        }),
        Effect.map((causes) => causes.map((cause) => `The pack may lack the end of session ${id}: ${cause}`)),
      )

const sourceOfRecord = (record: SessionRecord): Source => ({
  ...record,
  folder: record.repo,
  files: record.filesChanged,
  pulls: [],
  turns: [],
})

/** These sessions as they are now, oldest first. */
export const readSources: (
  ids: ReadonlyArray<string>,
) => Outcome<{ readonly sources: Array<Source>; readonly warnings: Array<string> }, Home | History> =
  Effect.fnUntraced(function* (ids) {
    const paths = yield* Home
    const records = ids.flatMap((id) => readSession(paths, id) ?? [])
    const warnings = (yield* Effect.forEach(records, follow)).flat()
    const sources = yield* (yield* History).ask({}, (scope) =>
      ids.flatMap((id): Source | [] => {
        const record = records.find((candidate) => candidate.id === id)
        const row = scope.sessions.values().find((candidate) => candidate.id === id)
        if (row) return { ...pageOf(scope, row), summary: record?.summary }
        return record ? sourceOfRecord(record) : []
      }),
    )
    return { sources: sources.sort((left, right) => latestActiveFirst(right, left)), warnings }
  })

import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { type Day, today } from "../calendar.ts"
import { Home } from "../config/home.ts"
import type { Paths } from "../config/paths.ts"
import type { CoreServices } from "../core.ts"
import { attempt, NotFound, type Outcome } from "../errors.ts"
import { formatJson, readJson, readText } from "../files.ts"
import { History } from "../history/history.ts"
import { boundsOf, parseRange } from "../history/range.ts"
import type { Scope, SessionRow } from "../history/scope.ts"
import { firstPromptOf, newestFirst, summaryOf } from "../history/sessions.ts"
import type { Scan } from "../scanner/pending.ts"
import { rowsOf } from "../scanner/pending-work.ts"
import { Journal } from "../store/journal.ts"
import { readSession, type SessionPatch, sessionChange } from "../store/session-record.ts"
import { Store } from "../store/store.ts"
import { openCatalog } from "../store/task/catalog.ts"
import { isSafeFileId } from "../store/task/identity.ts"
import type { Task } from "../store/task/task.ts"
import { planAdd } from "../store/task/writes.ts"
import { clip } from "../text.ts"
import { type LooseSession, type Proposal, propose } from "./propose.ts"

export const RECENT = "14d"

const REQUIREMENT_CHARACTERS = 600

const Declined = Schema.Array(Schema.String)

const readDeclined = (paths: Paths): ReadonlyArray<string> => {
  const stored = readJson(paths.declined)
  return Schema.is(Declined)(stored) ? stored : []
}

const looseSessions = (paths: Paths, scope: Scope): Array<LooseSession> => {
  const isLoose = ({ id }: SessionRow): boolean =>
    isSafeFileId(id) && scope.taskOf(id) === undefined && readSession(paths, id)?.taskId === undefined
  return newestFirst(scope)
    .filter(isLoose)
    .map((row) => ({
      ...summaryOf(scope, row),
      repository: row.repository ?? undefined,
      opening: clip(firstPromptOf(scope.database, row.n, REQUIREMENT_CHARACTERS + 1), REQUIREMENT_CHARACTERS),
    }))
}

/** Tasks for the sessions and branches that have none. `since` is a day, or as in `14d`. */
export const listProposals: (
  scan: Scan | undefined,
  since?: string,
) => Outcome<Array<Proposal>, CoreServices> = Effect.fnUntraced(function* (scan, since = RECENT) {
  const [paths, day, { tasks }] = [yield* Home, yield* today, yield* (yield* Store).list]
  const from: Day | undefined = yield* attempt(() => parseRange(since, day).from)
  const sessions = yield* (yield* History).ask({ from }, (scope) => looseSessions(paths, scope))
  const checkouts = scan ? yield* rowsOf(scan, tasks) : []
  const declined = new Set(readDeclined(paths))
  return propose(sessions, checkouts, tasks, boundsOf({ from })[0]).filter(
    ({ marks }) => !marks.some((mark) => declined.has(mark)),
  )
})

export const findProposal = (proposals: ReadonlyArray<Proposal>, id: string): Outcome<Proposal> => {
  const found = proposals.find(({ suggestion }) => suggestion.id === id)
  return found
    ? Effect.succeed(found)
    : new NotFound({ message: `There is no suggestion "${id}". \`ledge suggest\` lists them.` })
}

/** A session that no hook saw gets its record from history. */
const recordOf = ({ agent, title, folder, started, lastActivity }: LooseSession): SessionPatch => ({
  agent,
  title,
  repo: folder,
  started,
  lastActivity,
})

/** Makes the task and links its sessions in one write, which one `undo` takes back. */
export const accept: (proposal: Proposal, title?: string) => Outcome<Task, Home | Journal> =
  Effect.fnUntraced(function* ({ suggestion, sessions }, title = suggestion.title) {
    const paths = yield* Home
    return yield* (yield* Journal).commit(({ now, author }) => {
      // An agent that accepts for the person does not take the task up.
      const store = { paths, now, author: { name: author.name }, listing: openCatalog(paths).list() }
      const write = planAdd(store, { ...suggestion, title })
      const links = sessions.map((session) =>
        sessionChange(paths, session.id, now, {
          ...(readSession(paths, session.id) ? {} : recordOf(session)),
          taskId: write.result.id,
        }),
      )
      return { ...write, changes: [...write.changes, ...links] }
    })
  })

export const decline: (proposal: Proposal) => Outcome<void, Home | Journal> = Effect.fnUntraced(function* ({
  suggestion,
  marks,
}) {
  const paths = yield* Home
  yield* (yield* Journal).commit(() => {
    const file = paths.declined
    const after = formatJson([...new Set([...readDeclined(paths), ...marks])])
    const changes = [{ file, before: readText(file), after }]
    return { summary: `decline suggestion ${suggestion.id}`, changes, result: undefined }
  })
})

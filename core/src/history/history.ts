import * as Clock from "effect/Clock"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type { AgentName } from "../agents/agent.ts"
import { Config } from "../config/config.ts"
import { Home } from "../config/home.ts"
import type { Paths } from "../config/paths.ts"
import { attempt, attemptAsync, NotFound, type Outcome } from "../errors.ts"
import { statIfPresent } from "../files.ts"
import { forgetSnapshots } from "../snapshots/prune.ts"
import { latestActiveFirst, readSession } from "../store/session-record.ts"
import { Store } from "../store/store.ts"
import type { Listing } from "../store/task/catalog.ts"
import { resolveId } from "../store/task/find.ts"
import { withAuthors } from "../views/authors.ts"
import { type Access, accessTo } from "./access.ts"
import type { Rules } from "./batch.ts"
import {
  type Failure,
  type Found,
  transcriptsAt,
  transcriptsOf,
  transcriptsWith,
} from "./find-transcripts.ts"
import { addForgotten, erase, readForgotten, sessionsUnder } from "./forget.ts"
import { forgetRecords } from "./forget-records.ts"
import type { Forgetting } from "./forgotten.ts"
import { type HistoryHealth, healthOf } from "./health.ts"
import { parseQuery } from "./query.ts"
import { recordedOnly, recordedPage } from "./recorded.ts"
import type { Grouping, Hit, SessionFilter, SessionPage, SessionSummary, Stats } from "./records.ts"
import { type Scope, scopeOf } from "./scope.ts"
import { searchSessions } from "./search-sessions.ts"
import { holdsEvery, searchTasks } from "./search-tasks.ts"
import { findSession, newestFirst, pageOf, summaryOf } from "./sessions.ts"
import { statsOf } from "./stats.ts"
import { changedAmong, type SyncOptions, type SyncResult, syncTranscripts } from "./sync.ts"

/** Wherever a method takes a session's id, a unique start of one or `latest` will do. */
interface HistoryMethods {
  /** Reads these agents' transcripts and enables them. With `path`, it reads only there and enables nothing. */
  sync(
    agents: ReadonlyArray<AgentName>,
    options: SyncOptions & { readonly path?: string | undefined },
  ): Outcome<SyncResult>
  /** Reads what is new from the enabled agents. */
  catchUp(onProgress?: SyncOptions["onProgress"]): Outcome<void>
  /** Reads what is new in one session's transcript, whether or not its agent is enabled. */
  follow(transcript: Found): Outcome<SyncResult>
  sessions(filter: SessionFilter, limit?: number): Outcome<Array<SessionSummary>>
  session(id: string): Outcome<SessionPage>
  search(query: string, filter: SessionFilter, limit: number): Outcome<Array<Hit>>
  stats(filter: SessionFilter, groupBy: Grouping): Outcome<Stats>
  /** For a view that asks its own question of history. */
  ask<A>(filter: SessionFilter, question: (scope: Scope, listing: Listing) => A | Promise<A>): Outcome<A>
  /** The database itself, for a question that needs no tasks or filters. */
  read: Access["read"]
  /** Returns the ids of the sessions that lost anything, or with `isPreview` that would. */
  forget(rule: Forgetting, isPreview?: boolean): Outcome<ReadonlyArray<string>>
  readonly health: Outcome<HistoryHealth>
}

export class History extends Context.Service<History, HistoryMethods>()("ledge/core/History") {
  static readonly layer: Layer.Layer<History, never, Home | Config | Store> = Layer.effect(
    History,
    Effect.gen(function* () {
      return make(yield* Home, yield* Config, yield* Store)
    }),
  )
}

const make = (paths: Paths, config: Config["Service"], store: Store["Service"]): HistoryMethods => {
  const access = accessTo(paths)

  // A broken config.json stops all reading, since the privacy rules in it are then unknown.
  const ingest = (found: ReadonlyArray<Found>, options: SyncOptions): Outcome<SyncResult> =>
    Effect.flatMap(config.settings, ({ privacy }) =>
      access.write((database) => {
        const rules: Rules = { privacy, forgotten: readForgotten(paths.forgotten) }
        return syncTranscripts(database, found, rules, options)
      }),
    )

  /** A model's title has its home in the session's record. */
  const titled = <A extends { readonly title: string }>(id: string | undefined, labelled: A): A => {
    const record = id === undefined ? undefined : readSession(paths, id)
    return record?.summary && record.title
      ? { ...labelled, title: record.title, summary: record.summary }
      : labelled
  }

  const ask = Effect.fnUntraced(function* <A>(
    filter: SessionFilter,
    question: (scope: Scope, listing: Listing) => A | Promise<A>,
  ) {
    const [listing, { settings }] = [yield* store.list, yield* config.settingsOrDefaults]
    return yield* access.read((database) => {
      const task = filter.task === undefined ? undefined : resolveId(listing, filter.task)
      return question(scopeOf(database, { ...filter, task }, listing.tasks, settings.projects), listing)
    })
  })

  return {
    ask,
    read: access.read,
    sync: Effect.fnUntraced(function* (agents, { path, ...options }) {
      if (path === undefined) {
        const enabled = (yield* config.settings).history.agents
        const added = agents.filter((agent) => !enabled.includes(agent))
        if (added.length > 0) yield* config.set({ "history.agents": [...enabled, ...added] })
      } else if (statIfPresent(path) === undefined) {
        return yield* new NotFound({ message: `There is no ${path}.` })
      }
      const failures: Array<Failure> = []
      const found =
        path === undefined
          ? agents.flatMap((agent) => transcriptsOf(agent, failures))
          : (yield* attemptAsync(() => transcriptsAt(path, failures))).filter(({ agent }) =>
              agents.includes(agent),
            )
      const result = yield* ingest(found, options)
      return { ...result, failures: [...failures, ...result.failures] }
    }),

    catchUp: Effect.fnUntraced(function* (onProgress) {
      const { history, privacy } = yield* config.settings
      if (history.agents.length === 0) return
      const changed = yield* access.read((database) =>
        changedAmong(
          database,
          history.agents.flatMap((agent) => transcriptsOf(agent)),
          privacy,
        ),
      )
      if (changed.length > 0) yield* ingest(changed, { onProgress })
    }),

    follow: (transcript) =>
      Effect.flatMap(
        attempt(() => transcriptsWith(transcript)),
        (found) => ingest(found, {}),
      ),

    sessions: (filter, limit) =>
      ask(filter, (scope) =>
        [
          ...newestFirst(scope)
            .slice(0, limit)
            .map((row) => titled(row.id, summaryOf(scope, row))),
          ...recordedOnly(paths, scope),
        ]
          .sort(latestActiveFirst)
          .slice(0, limit),
      ),

    session: (id) =>
      ask({}, (scope) => recordedPage(paths, scope, id) ?? pageOf(scope, findSession(scope, id))).pipe(
        Effect.map((page) => titled(page.id, page)),
      ),

    search: Effect.fnUntraced(function* (query, filter, limit) {
      const [terms, now] = [parseQuery(query), yield* Clock.currentTimeMillis]
      if (terms.length === 0) return []
      const { sessions, heads, teams } = yield* ask(filter, (scope, { tasks, others, teams }) => ({
        teams,
        sessions: searchSessions(scope, terms, limit, now).map((hit) => titled(hit.sessionId, hit)),
        heads: [...tasks, ...others].filter(
          ({ id, repo = null }) =>
            !filter.agent &&
            id === (scope.filter.task ?? id) &&
            scope.covers({ folder: repo, repository: repo }),
        ),
      }))
      const tasks = yield* store.load(heads, (text, { title }) => holdsEvery(`${title}\n${text}`, terms))
      const marked = tasks.map((task) => withAuthors(task, teams))
      return [...searchTasks(marked, terms, filter, limit), ...sessions]
        .sort((left, right) => right.score - left.score)
        .slice(0, limit)
    }),

    stats: (filter, groupBy) =>
      Effect.flatMap(config.settingsOrDefaults, ({ settings }) =>
        ask(filter, (scope) => statsOf(scope, groupBy, settings.prices)),
      ),

    forget: Effect.fnUntraced(function* (rule, isPreview = false) {
      const ids = yield* access[isPreview ? "read" : "write"]((database) => {
        const found = sessionsUnder(database, rule).map(({ id }) => id)
        if (isPreview) return found
        addForgotten(paths.forgotten, rule)
        erase(database, rule)
        return found
      })
      if (isPreview) return ids
      const others = [...(yield* forgetRecords(paths, rule, ids)), ...(yield* forgetSnapshots(paths, rule))]
      return [...new Set([...ids, ...others])]
    }),

    health: access.read(healthOf),
  }
}

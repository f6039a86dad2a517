import { join } from "node:path"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { now } from "../calendar.ts"
import { placeOf } from "../capture/choose-task.ts"
import { Config } from "../config/config.ts"
import { Home } from "../config/home.ts"
import type { Paths } from "../config/paths.ts"
import { MINUTE } from "../durations.ts"
import { attempt, NotFound, type Outcome, Refused, SystemFailure } from "../errors.ts"
import { readText } from "../files.ts"
import { Author, Journal } from "../store/journal.ts"
import { holdingLock, withLock } from "../store/lock.ts"
import { Store } from "../store/store.ts"
import type { TaskEdit } from "../store/task/edits.ts"
import { findTask } from "../store/task/find.ts"
import { type Task, withStatus } from "../store/task/task.ts"
import type { NewTask } from "../store/task/writes.ts"
import { openClone } from "./clone.ts"
import { publicText, withNotesShared } from "./copy.ts"
import { copiesIn, type Exchange, type Exchanged, exchange } from "./exchange.ts"
import { identityIn, type JoinRequest, joinLedger } from "./join.ts"
import { type Left, leaveLedger } from "./leave.ts"
import { type Membership, readMemberships, teamFolder, updateMembership } from "./membership.ts"
import { STANDING } from "./merge-task.ts"
import type { Labels } from "./moves.ts"
import { type Copy, type Previewed, planOpen, planShare } from "./new-copy.ts"
import { nameOf } from "./person.ts"
import { TIMED_OUT } from "./remote.ts"
import { notShared } from "./shared-edit.ts"

export interface Sent {
  readonly task: Task
  /** Why it is still unsent, if it is. */
  readonly notices: ReadonlyArray<string>
}

interface TeamsMethods {
  readonly all: Outcome<ReadonlyArray<Membership>>
  /** The team of that name, else that of the repository around `folder`, else the only one. */
  choose(name: string | undefined, folder: string): Outcome<Membership>
  join(request: JoinRequest): Outcome<Exchanged & { readonly team: Membership }>
  /** Takes the team off this machine, which is refused while something is unsent, unless forced. */
  leave(team: Membership, isForced: boolean): Outcome<Left>
  sync(team: Membership): Outcome<Exchanged>
  /** Tries to send a task's unsent changes now. They are kept if that fails. A personal task is left alone. */
  send(task: Task): Outcome<Sent>
  /** An edit that holds only once the remote has accepted it, and otherwise leaves no trace. */
  commit(id: string, edit: TaskEdit): Outcome<Task>
  /** A new task in the pool, not yet sent. */
  open(team: Membership, task: NewTask & Labels): Outcome<Task>
  /** What `share` would publish, under which id. */
  preview(team: Membership, id: string, labels: Labels): Outcome<Copy & Previewed>
  /** Moves a personal task into the ledger, not yet sent. */
  share(team: Membership, id: string, labels: Labels, previewed: Previewed): Outcome<Task>
}

export class Teams extends Context.Service<Teams, TeamsMethods>()("ledge/core/Teams") {
  static readonly layer: Layer.Layer<Teams, never, Home | Config | Store | Journal> = Layer.effect(
    Teams,
    Effect.gen(function* () {
      return make(yield* Home, yield* Config, yield* Store, yield* Journal)
    }),
  )
}

/** After a remote has hung, an edit does not wait for it again so soon. */
const REST_MILLISECONDS = 5 * MINUTE
const LOCK_PATIENCE_MINUTES = 2

const choose = (teams: ReadonlyArray<Membership>, name: string | undefined, folder: string): Membership => {
  const here = teams.filter(({ repo }) => repo === placeOf(folder).main)
  const fitting =
    name === undefined ? (here.length > 0 ? here : teams) : teams.filter((team) => team.name === name)
  const [only] = fitting
  if (only && fitting.length === 1) return only
  if (teams.length === 0)
    throw new NotFound({ message: "You are in no team. Run `ledge team init` in a repository." })
  throw new Refused({
    message: `Name one of your teams${name === undefined ? " with --to" : ""}: ${teams.map((team) => team.name).join(", ")}.`,
  })
}

/** Tells what someone else's edit overruled in the sending. A closing or release that did not hold is a refusal. */
const conflictNotices = (before: Task, { id, status, shared }: Task): Outcome<Array<string>> => {
  const fresh = shared?.conflicts.filter((part) => !before.shared?.conflicts.includes(part)) ?? []
  if (fresh.includes(STANDING)) {
    const fate = status === "done" ? "was closed" : `went to ${nameOf(shared?.owner ?? "the pool")}`
    return new Refused({ message: `${id} ${fate} meanwhile, and that stands. Your version is in its notes.` })
  }
  return Effect.succeed(
    fresh.map((part) => `Someone changed the ${part} meanwhile. Theirs stands, and yours is in the notes.`),
  )
}

const make = (
  paths: Paths,
  config: Config["Service"],
  store: Store["Service"],
  journal: Journal["Service"],
): TeamsMethods => {
  const all = attempt(() => readMemberships(paths))
  const named = (name: string | undefined): Outcome<Membership> =>
    attempt(() => choose(readMemberships(paths), name ?? "", "."))

  const shareCapturedNotes = Effect.fnUntraced(function* (team: Membership) {
    const files = copiesIn(yield* store.list, team).flatMap(({ status, file }) =>
      status === "done" ? [] : file,
    )
    yield* journal.commit(() => ({
      summary: "share capture's notes",
      changes: files.map((file) => {
        const before = readText(file)
        return { file, before, after: before && withNotesShared(before) }
      }),
      result: undefined,
    }))
  })

  const holdingTeamLock = <A>({ name }: Membership, work: Outcome<A>): Outcome<A> =>
    holdingLock(join(teamFolder(paths, name), ".lock"), LOCK_PATIENCE_MINUTES, work)

  const recordFailure =
    ({ name }: Membership) =>
    ({ message }: { readonly message: string }): Outcome<void> =>
      Effect.flatMap(now, (at) =>
        attempt(() => updateMembership(paths, name, { failure: { at, cause: message.replace(/\.$/, "") } })),
      )

  const exchangeWith = Effect.fnUntraced(function* (
    team: Membership,
    how: Pick<Exchange, "fetchesFirst" | "intent">,
  ) {
    const settings = (yield* config.settings).team
    const work = Effect.gen(function* () {
      if (settings.shareCapturedNotes) yield* shareCapturedNotes(team)
      const clone = yield* attempt(() => openClone(paths, team, settings.timeoutSeconds))
      const result = yield* exchange({ ...how, paths, team, clone, list: store.list })
      const syncedAt = yield* now
      yield* attempt(() =>
        updateMembership(paths, team.name, {
          me: team.me,
          syncedAt,
          failure: undefined,
          problems: result.problems,
        }),
      )
      return result
    }).pipe(Effect.tapErrorTag("SystemFailure", recordFailure(team)))
    return yield* holdingTeamLock(team, work)
  })

  const failedTo =
    (what: string) =>
    <A>(work: Outcome<A>): Outcome<A> =>
      Effect.catchTag(
        work,
        "SystemFailure",
        ({ message }) => new SystemFailure({ message: `${what}: ${message}.` }),
      )

  const sync = (team: Membership): Outcome<Exchanged> =>
    attempt(() => ({ ...team, me: identityIn(team.repo) })).pipe(
      Effect.tapError(recordFailure(team)),
      Effect.flatMap((current) => exchangeWith(current, { fetchesFirst: true })),
      failedTo(`Could not sync ${team.name}`),
    )

  return {
    all,
    sync,
    choose: (name, folder) => attempt(() => choose(readMemberships(paths), name, folder)),

    join: Effect.fnUntraced(function* (request) {
      const team = yield* joinLedger(paths, request, (yield* config.settings).team.timeoutSeconds)
      return {
        team,
        ...(yield* exchangeWith(team, { fetchesFirst: false }).pipe(failedTo("Could not start the ledger"))),
      }
    }),

    leave: (team, isForced) =>
      holdingTeamLock(
        team,
        Effect.gen(function* () {
          const [listing, at] = [yield* store.list, yield* now]
          return yield* withLock(paths.lock, () => leaveLedger(paths, listing, team.name, isForced, at))
        }),
      ),

    send: Effect.fnUntraced(function* (task) {
      if (!task.shared?.isUnsent) return { task, notices: [] }
      const team = yield* named(task.shared.team)
      const { at = "", cause = "" } = team.failure ?? {}
      const isResting =
        cause.includes(TIMED_OUT) && Date.parse(yield* now) - Date.parse(at) < REST_MILLISECONDS
      const failure = isResting
        ? cause
        : yield* Effect.match(exchangeWith(team, { fetchesFirst: false }), {
            onSuccess: () => undefined,
            onFailure: ({ message }) => message,
          })
      const notices =
        failure === undefined ? [] : [`Kept, but not sent: ${failure}. \`ledge team sync\` sends it.`]
      const merged = yield* store.get(task.id)
      return { task: merged, notices: [...notices, ...(yield* conflictNotices(task, merged))] }
    }),

    commit: Effect.fnUntraced(function* (typedId, edit) {
      // The task may be one that this machine has not fetched yet.
      const fetchAll = Effect.flatMap(all, (teams) => Effect.forEach(teams, sync))
      const find = Effect.flatMap(store.list, (listing) =>
        attempt(() => ({ head: findTask(listing, typedId), current: withStatus(listing.tasks, "current") })),
      )
      const { head, current } = yield* Effect.catchTag(find, "NotFound", () => Effect.andThen(fetchAll, find))
      const { id, shared } = head
      if (shared === undefined) return yield* notShared(id)
      yield* exchangeWith(yield* named(shared.team), { fetchesFirst: false, intent: { id, edit } }).pipe(
        failedTo(`${id} is not yours, since that holds only once it is pushed`),
      )
      const { sessionId } = yield* Author
      if (sessionId) yield* store.link(id, sessionId)
      // Listing a large ledger again, only to learn its place on the desk, would slow every claim.
      const order = current.includes(head) ? head.order : (current.at(-1)?.order ?? 0) + 1
      const [task] = yield* store.load([{ ...head, order }])
      return task ?? (yield* store.get(id))
    }),

    open: (team, task) =>
      Effect.flatMap(
        store.commit((locked) => planOpen(locked, team, task)),
        ({ id }) => store.get(id),
      ),

    preview: Effect.fnUntraced(function* (team, id, labels) {
      const [listing, time, settings] = [yield* store.list, yield* now, yield* config.settings]
      return yield* attempt(() => {
        const copy = planShare(
          { paths, listing, now: time, author: { name: "you" } },
          team,
          id,
          labels,
        ).result
        return {
          ...copy,
          text: publicText(
            settings.team.shareCapturedNotes ? withNotesShared(copy.text) : copy.text,
            copy.file,
          ),
        }
      })
    }),

    share: (team, id, labels, previewed) =>
      Effect.flatMap(
        store.commit((locked) => planShare(locked, team, id, labels, previewed)),
        (copy) => store.get(copy.id),
      ),
  }
}

import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { Home } from "../config/home.ts"
import type { Paths } from "../config/paths.ts"
import { attempt, NotFound, type Outcome } from "../errors.ts"
import type { FileChange } from "./changes.ts"
import { Journal, type Write } from "./journal.ts"
import { readSession, sessionChange } from "./session-record.ts"
import { type Listing, openCatalog } from "./task/catalog.ts"
import { link, type TaskEdit } from "./task/edits.ts"
import { findTask, resolveId } from "./task/find.ts"
import { checkSessionId } from "./task/identity.ts"
import { type MergeResult, planMerge } from "./task/merge.ts"
import type { Task, TaskFields, TaskHead } from "./task/task.ts"
import { type LockedStore, type NewTask, planAdd, planDelete, planEdit } from "./task/writes.ts"

/** Wherever a method takes an id, a unique prefix will do. */
interface StoreMethods {
  /** Every task without its text, and the files that could not be read. */
  readonly list: Outcome<Listing>
  /** The listed tasks in full. `wanted` can reject a file by its raw text, which saves parsing it. */
  load(
    heads: ReadonlyArray<TaskHead>,
    wanted?: (text: string, head: TaskFields) => boolean,
  ): Outcome<Array<Task>>
  get(id: string): Outcome<Task>
  /** Where a task's file is, even a broken one. */
  locate(id: string): Outcome<string>
  /** For a write that is planned outside the store, from the tasks as they are under the lock. */
  commit<A>(plan: (store: LockedStore) => Write<A>): Outcome<A>
  add(task: NewTask): Outcome<Task>
  edit(id: string, edit: TaskEdit): Outcome<Task>
  link(id: string, sessionId: string): Outcome<Task>
  delete(id: string): Outcome<Task>
  merge(keptId: string, absorbedIds: ReadonlyArray<string>): Outcome<MergeResult>
}

export class Store extends Context.Service<Store, StoreMethods>()("ledge/core/Store") {
  static readonly layer: Layer.Layer<Store, never, Home | Journal> = Layer.effect(
    Store,
    Effect.gen(function* () {
      return make(yield* Home, yield* Journal)
    }),
  )
}

const make = (paths: Paths, journal: Journal["Service"]): StoreMethods => {
  const catalog = openCatalog(paths)

  const commit = <A>(plan: (store: LockedStore) => Write<A>): Outcome<A> =>
    journal.commit((context) => plan({ ...context, paths, listing: catalog.list() }))

  /** Makes the task the session's own, as part of the same write. */
  const claimedBy = (sessionId: string, { now }: LockedStore, write: Write<Task>): Write<Task> => {
    if (readSession(paths, sessionId)?.taskId === write.result.id) return write
    const change: FileChange = sessionChange(paths, sessionId, now, { taskId: write.result.id })
    return { ...write, changes: [...write.changes, change] }
  }

  /** An agent that works on a current task takes it up. Filing something in the backlog does not switch tasks. */
  const commitTask = (plan: (store: LockedStore) => Write<Task>): Outcome<Task> =>
    commit((store) => {
      const write = plan(store)
      const { sessionId } = store.author
      return sessionId && write.result.status === "current" ? claimedBy(sessionId, store, write) : write
    })

  const get = (id: string): Task => {
    const task = catalog.load(findTask(catalog.list(), id))
    if (task === undefined) throw new NotFound({ message: `The file of ${id} was just removed.` })
    return task
  }

  const locate = (typed: string): string => {
    const listing = catalog.list()
    const id = resolveId(listing, typed)
    return [...listing.problems, ...listing.tasks, ...listing.others].find((entry) => entry.id === id)
      ?.file as string
  }

  return {
    commit,
    list: attempt(catalog.list),
    load: (heads, wanted) => attempt(() => heads.flatMap((head) => catalog.load(head, wanted) ?? [])),
    get: (id) => attempt(() => get(id)),
    locate: (id) => attempt(() => locate(id)),
    add: (task) => commitTask((store) => planAdd(store, task)),
    edit: (id, edit) => commitTask((store) => planEdit(store, id, edit)),
    link: (id, sessionId) =>
      commit((store) => {
        const author = { ...store.author, sessionId: undefined }
        return claimedBy(
          sessionId,
          store,
          planEdit({ ...store, author }, id, link(checkSessionId(sessionId))),
        )
      }),
    delete: (id) => commit((store) => planDelete(store, id)),
    merge: (keptId, absorbedIds) => commit((store) => planMerge(store, keptId, absorbedIds)),
  }
}

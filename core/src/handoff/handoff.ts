import * as Effect from "effect/Effect"
import { now } from "../calendar.ts"
import { chooseTask, linkedTasks, placeOf } from "../capture/choose-task.ts"
import { folderOf } from "../capture/task-folder.ts"
import { Config } from "../config/config.ts"
import { Home } from "../config/home.ts"
import type { CoreServices } from "../core.ts"
import { attempt, NotFound, type Outcome, Refused } from "../errors.ts"
import { statIfPresent } from "../files.ts"
import { makePrivacy } from "../history/privacy.ts"
import { repositoryOf } from "../history/project.ts"
import { Scanner } from "../scanner/scanner.ts"
import { readSession } from "../store/session-record.ts"
import { Store } from "../store/store.ts"
import type { Task } from "../store/task/task.ts"
import { withAuthors } from "../views/authors.ts"
import { idArgument } from "../views/context.ts"
import { buildPack, type Source } from "./pack.ts"
import { type SavedPack, savePack } from "./saved.ts"
import { readSources, sessionIdsOf } from "./sources.ts"
import { estimateTokens } from "./tokens.ts"

export const DEFAULT_BUDGET = 8000

export interface HandoffRequest {
  readonly task: string | undefined
  /** Sessions, by the start of an id or as `latest`. With none, the task's own. */
  readonly from: ReadonlyArray<string>
  readonly budget: number
  /** Where the person is, which chooses the task when nothing else does. */
  readonly folder: string
  /** Asks the agent to check the work and close the task, rather than go on with it. */
  readonly isToClose?: boolean | undefined
}

export interface Handoff extends SavedPack {
  readonly pack: string
  readonly budget: number
  /** How many entries did not fit. */
  readonly omitted: number
  /** Where the work goes on. */
  readonly folder: string
  readonly warnings: ReadonlyArray<string>
}

const closingOf = ({ id }: Task): string =>
  `\n## What the user asks now\n\nClose this task. First check, in the repository, that its work is really there. If it is, run \`ledge done ${idArgument(id)} "what was done, and where"\`, naming no local path. If not, leave it open and say what is missing.\n`

const taskHere: (folder: string) => Outcome<Task, Store> = Effect.fnUntraced(function* (folder) {
  const store = yield* Store
  const choice = chooseTask((yield* store.list).tasks, {}, placeOf(folder))
  if (choice === undefined) {
    return yield* new NotFound({
      message: "No current task fits this folder. Name one, or add --from latest.",
    })
  }
  if (choice.tied.length === 0) return yield* store.get(choice.task.id)
  const ids = [choice.task, ...choice.tied].map(({ id }) => id)
  return yield* new Refused({ message: `Several tasks fit this folder. Name one of ${ids.join(", ")}.` })
})

const taskOfSessions: (sources: ReadonlyArray<Source>) => Outcome<Task | undefined, Home | Store> =
  Effect.fnUntraced(function* (sources) {
    const [paths, store] = [yield* Home, yield* Store]
    const { tasks } = yield* store.list
    const [head] = sources
      .toReversed()
      .flatMap(({ id }) => linkedTasks(tasks, { sessionId: id, taskId: readSession(paths, id)?.taskId }))
    return head && (yield* store.get(head.id))
  })

/** A task that names no branch goes on in the worktree where its last session left the uncommitted work. */
const workFolderOf = (task: Task | undefined, sources: ReadonlyArray<Source>): string | undefined => {
  const folders = sources.flatMap(({ folder }) => folder ?? [])
  const last = folders.findLast((folder) => statIfPresent(folder))
  if (task === undefined) return last ?? folders.map(repositoryOf).at(-1)
  if (task.repo === undefined) return last ?? folderOf(task)
  const isInOtherWorktree =
    last !== undefined &&
    repositoryOf(last) === repositoryOf(task.repo) &&
    placeOf(last).checkout !== placeOf(task.repo).checkout
  return task.branch === undefined && isInOtherWorktree ? last : folderOf(task)
}

/** Builds a pack from a task and its sessions as they are now, and saves it. */
export const makeHandoff: (request: HandoffRequest) => Outcome<Handoff, CoreServices> = Effect.fnUntraced(
  function* ({ task: typed, from, budget, folder: here, isToClose }) {
    const [paths, store] = [yield* Home, yield* Store]
    const privacy = makePrivacy((yield* (yield* Config).settings).privacy)
    const named =
      typed !== undefined ? yield* store.get(typed) : from.length === 0 ? yield* taskHere(here) : undefined
    const { sources: found, warnings } = yield* readSources(yield* sessionIdsOf(named, from))
    const task = named ?? (yield* taskOfSessions(found))
    const sources = found.filter(({ folder }) => !privacy.excludes(folder))
    if (task === undefined && sources.length === 0) {
      return yield* new Refused({ message: "That session is in a folder that privacy.exclude keeps out." })
    }

    const { teams } = yield* store.list
    const folder = workFolderOf(task, sources) ?? here
    const { isRepository, checkout, branch } = placeOf(folder)
    const scan = isRepository ? yield* (yield* Scanner).scanOne(folder) : undefined
    const pending = scan?.repos.find(({ repo }) => repo === checkout)
    const created = yield* now
    return yield* attempt(() => {
      const facts = { task: task && withAuthors(task, teams), sources, folder, branch, pending }
      const closing = task && isToClose ? closingOf(task) : ""
      const built = buildPack(facts, budget - estimateTokens(closing), privacy.fact)
      const [text, tokens] = [built.text + closing, built.tokens + estimateTokens(closing)]
      const label = { created, taskId: task?.id, sessions: sources.map(({ id }) => id), tokens }
      return { ...savePack(paths, label, text), budget, omitted: built.omitted, folder, warnings, pack: text }
    })
  },
)

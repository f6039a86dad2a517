import * as Effect from "effect/Effect"
import { now } from "../calendar.ts"
import { Home } from "../config/home.ts"
import { isInside } from "../config/locations.ts"
import type { Outcome } from "../errors.ts"
import { History } from "../history/history.ts"
import { writeInsights } from "../store/insights.ts"
import { Author } from "../store/journal.ts"
import { withLock } from "../store/lock.ts"
import { readSession, type SessionPatch, writeSession } from "../store/session-record.ts"
import { Store } from "../store/store.ts"
import { prose } from "../store/task/edits.ts"
import type { Task, TaskHead } from "../store/task/task.ts"
import { Summariser } from "../summariser/summariser.ts"
import { clip } from "../text.ts"
import { type Additions, additionsTo, describeAdditions, patchOf, tidy } from "./additions.ts"
import { Answer, faultIn } from "./answer.ts"
import type { Captured, CapturedSession } from "./captured.ts"
import { linkedTasks, type Place, pathResolver, placeOf } from "./choose-task.ts"
import { latestHappenings } from "./evidence.ts"
import { MODEL_MARK } from "./mark.ts"
import { INSTRUCTIONS, logOf, promptOf } from "./prompt.ts"
import type { Recorded } from "./record-facts.ts"
import { closest } from "./similarity.ts"

export interface SummaryOptions {
  readonly isOnDemand: boolean
  /** Off for old sessions in bulk, which would fill the desk with work that is long over. */
  readonly mayCreate: boolean
}

export interface Summarised extends Partial<Additions> {
  readonly taskId?: string | undefined
  readonly created: boolean
}

export type SummaryServices = Home | History | Store | Summariser

const MAX_TASKS_OFFERED = 12
const SIMILAR_TITLES = 0.5

/** The open tasks of the session's own project. No other project's are ever shown to the model. */
const tasksOf = (tasks: ReadonlyArray<TaskHead>, place: Place | undefined): Array<TaskHead> => {
  const resolve = pathResolver()
  const isHere = (repo: string, { folder, folderInMain, main, isRepository }: Place): boolean =>
    isInside(folder, repo) || isInside(folderInMain, repo) || (isRepository && isInside(repo, main))
  const rank = ({ branch, status }: TaskHead): number =>
    branch && branch === place?.branch ? 0 : status === "current" ? 1 : 2
  return tasks
    .filter(({ status, repo }) => status !== "done" && repo && place && isHere(resolve(repo), place))
    .sort((left, right) => rank(left) - rank(right))
}

/** The task that the answer is about, made if need be. */
const settleTask = Effect.fnUntraced(function* (
  answer: Answer,
  record: CapturedSession,
  place: Place | undefined,
  mayCreate: boolean,
) {
  const store = yield* Store
  const title = tidy(answer.newTask?.title, 80)
  if (answer.taskId !== null || title === "") return { id: answer.taskId ?? undefined, created: false }
  const { tasks } = yield* store.list
  const here = tasksOf(tasks, place)
  const similar =
    here[
      closest(
        title,
        here.map((task) => task.title),
        SIMILAR_TITLES,
      )
    ]
  // A task that was made for this session and then deleted or undone must stay gone.
  const hasHadOne = record.autoCreatedTask || linkedTasks(tasks, { sessionId: record.id }).length > 0
  if (similar || hasHadOne || !mayCreate) return { id: similar?.id, created: false }
  const { id } = yield* store.add({
    title,
    requirement: clip(prose(answer.newTask?.requirement ?? ""), 1000),
    repo: place?.main,
    branch: place?.checkout === place?.main ? undefined : place?.branch,
    meta: { origin: "auto" },
  })
  return { id, created: true }
})

/** The additions are worked out under the lock, against the file as the person may just have saved it. */
const addTo = Effect.fnUntraced(function* (
  id: string,
  answer: Answer,
  record: CapturedSession,
  hasNews: boolean,
) {
  const store = yield* Store
  let additions = additionsTo(yield* store.get(id), answer, record, hasNews)
  const task = yield* store.edit(id, {
    verb: `${describeAdditions(additions) || "link a session"} in`,
    apply: (current, today) => {
      additions = additionsTo(current, answer, record, hasNews)
      return patchOf(current, additions, today)
    },
  })
  return { task, additions }
})

/** A day's notes get a model's title only when a model wrote all of them. */
const noteInsightOf = ({ notes }: Task, { note }: Answer): Parameters<typeof writeInsights>[2]["note"] => {
  const latest = notes.at(-1)
  const isModels = latest?.body.split("\n\n").length === 1 && latest.body.startsWith(MODEL_MARK)
  return note && latest && isModels
    ? { of: latest, title: tidy(note.title, 60), summary: tidy(note.summary, 400) }
    : undefined
}

/** Asks the model about a session, and applies an answer that holds up. Any other changes nothing. */
export const summariseSession: (
  recorded: Recorded,
  options: SummaryOptions,
) => Outcome<Summarised, SummaryServices> = Effect.fnUntraced(function* (
  { record, row, lines },
  { isOnDemand, mayCreate },
) {
  const [paths, store] = [yield* Home, yield* Store]
  const place = record.repo === undefined ? undefined : placeOf(record.repo)
  const { tasks } = yield* store.list
  const candidates = new Set([
    ...linkedTasks(tasks, { sessionId: record.id, taskId: record.taskId }),
    ...tasksOf(tasks, place),
  ])
  const offered = yield* store.load([...candidates].slice(0, MAX_TASKS_OFFERED))
  const log = yield* (yield* History).read((database) => logOf(record, latestHappenings(database, row.n)))
  const prompt = promptOf(record, offered, log)
  const { answer, model } = yield* (yield* Summariser).ask({
    agents: [row.agent],
    system: INSTRUCTIONS,
    prompt,
    schema: Answer,
    faultIn: (given) => faultIn(given, offered, { prompt, folder: record.repo }),
    isOnDemand,
  })
  // It may have been forgotten while the model was thinking.
  if (readSession(paths, record.id) === undefined) return { created: false }

  const asCapture = Effect.provideService(Author, { name: "capture", sessionId: record.id })
  const didWork = record.filesChanged.length + record.commits.length > 0 || /^ran /m.test(log)
  const { id, created } = yield* asCapture(settleTask(answer, record, place, mayCreate && didWork))
  const hasNews = record.summarisedThrough !== record.factsThrough
  const { task, additions } = id === undefined ? {} : yield* asCapture(addTo(id, answer, record, hasNews))

  const at = yield* now
  const patch: SessionPatch & Captured = {
    title: tidy(answer.session.title, 60).replace(/[.。]$/, ""),
    summary: tidy(answer.session.summary, 400) || undefined,
    intent: answer.session.intent ?? undefined,
    model,
    capturedAt: at,
    capturedLines: lines,
    summarisedThrough: record.factsThrough,
    autoCreatedTask: created || record.autoCreatedTask,
    todosAdded: [...record.todosAdded, ...(additions?.items ?? [])],
    todosTicked: [...record.todosTicked, ...(additions?.ticked ?? [])],
    stepsAdded: [...(record.stepsAdded ?? []), ...(additions?.steps ?? [])],
    notesAdded: [...(record.notesAdded ?? []), ...(additions?.note ? [additions.note] : [])].slice(-20),
  }
  yield* withLock(paths.lock, () => {
    writeSession(paths, record.id, at, patch)
    if (task === undefined) return
    const note = additions?.note ? noteInsightOf(task, answer) : undefined
    writeInsights(paths, task, {
      headline: tidy(answer.headline, 160),
      phase: tidy(answer.phase, 160),
      note,
      model,
      at,
    })
  })
  return { taskId: id, created, ...additions }
})

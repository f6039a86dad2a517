import { existsSync } from "node:fs"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { addDays, type Day, today, weekOf } from "../calendar.ts"
import { Config } from "../config/config.ts"
import { Home } from "../config/home.ts"
import { absolutePath } from "../config/locations.ts"
import { attempt, type Outcome } from "../errors.ts"
import { History } from "../history/history.ts"
import type { OnProgress } from "../scanner/pool.ts"
import { Journal } from "../store/journal.ts"
import { withLock } from "../store/lock.ts"
import { Store } from "../store/store.ts"
import { Weeks } from "../store/week/weeks.ts"
import type { Summariser } from "../summariser/summariser.ts"
import { findBlocker } from "./blockers.ts"
import { draftOf } from "./draft.ts"
import { appendingOf, type Entry, entryOf } from "./entries.ts"
import { type Gathered, gather, placesOf, type Sources } from "./gather.ts"
import { receiptOf } from "./receipt.ts"
import type {
  LogFilter,
  NewEntry,
  Receipt,
  Report,
  ReportFormat,
  ReportRequest,
  SavedReport,
  Standup,
  Timeline,
  WorkedDay,
} from "./records.ts"
import { periodOf, periodOfTask, reportOf } from "./report.ts"
import { saveReport } from "./saved.ts"
import { STANDUP_LOOKBACK_DAYS, standupOf } from "./standup.ts"
import { timelineOf, workedDaysOf } from "./timeline.ts"

/** These read history as it is. To include new transcripts, call `History.catchUp` first. */
interface WorkLogMethods {
  timeline(filter: LogFilter, onProgress?: OnProgress): Outcome<Timeline>
  /** Oldest first: the days whose report would not be empty. */
  workedDays(filter: LogFilter): Outcome<Array<WorkedDay>>
  /** The text of a `resolved` entry is some words of the blocker that it ends. */
  add(entry: NewEntry): Outcome<Entry>
  standup(project?: string, onProgress?: OnProgress): Outcome<Standup>
  report(request: ReportRequest, onProgress?: OnProgress): Outcome<Report>
  /** The report, opened by a model's prose in the language with this tag. */
  draft(report: Report, language: string): Outcome<Report>
  /** `Refused` when the saved one was edited, unless by force. */
  save(report: Report, format: ReportFormat, force?: boolean): Outcome<SavedReport>
  receipt(taskId: string): Outcome<Receipt>
}

type Needs = Sources | Journal | Weeks | Summariser

export class WorkLog extends Context.Service<WorkLog, WorkLogMethods>()("ledge/core/WorkLog") {
  static readonly layer: Layer.Layer<WorkLog, never, Needs> = Layer.effect(
    WorkLog,
    Effect.map(Effect.context<Needs>(), (services) => make(services)),
  )
}

const gatherForStandup = (
  day: Day,
  project: string | undefined,
  onProgress?: OnProgress,
): Outcome<Gathered, Sources> =>
  gather({ from: addDays(day, -STANDUP_LOOKBACK_DAYS), to: day, project, withOldBlockers: true }, onProgress)

const resolving = Effect.fnUntraced(function* (typed: NewEntry) {
  const gathered = yield* gatherForStandup(yield* today, typed.project)
  const { text, taskId, project } = yield* attempt(() => findBlocker(gathered, typed.text))
  return { ...typed, text, task: taskId, project: project || undefined }
})

const add = Effect.fnUntraced(function* (given: NewEntry) {
  const typed = given.kind === "resolved" ? yield* resolving(given) : given
  const [paths, settings] = [yield* Home, yield* (yield* Config).settings]
  const task = typed.task === undefined ? undefined : (yield* (yield* Store).get(typed.task)).id
  const folder =
    typed.project && !Object.hasOwn(settings.projects, typed.project) && absolutePath(typed.project, ".")
  const project = folder && existsSync(folder) ? placesOf(settings.projects).projectOf(folder) : typed.project
  return yield* (yield* Journal).commit(({ now }) => {
    const entry = entryOf({ ...typed, task, project }, now, settings.log)
    return { summary: `add to the log (${entry.kind})`, changes: [appendingOf(paths, entry)], result: entry }
  })
})

const standup = Effect.fnUntraced(function* (project?: string, onProgress?: OnProgress) {
  const day = yield* today
  const gathered = yield* gatherForStandup(day, project, onProgress)
  const { week, problems } = yield* (yield* Weeks).readOrReport(weekOf(day))
  // The week list belongs to no project.
  return standupOf(
    { ...gathered, problems: [...gathered.problems, ...problems] },
    day,
    project ? undefined : week,
  )
})

const report = Effect.fnUntraced(function* (request: ReportRequest, onProgress?: OnProgress) {
  if (request.period === "task") {
    const gathered = yield* gather({ task: request.of }, onProgress)
    return reportOf({ ...request, project: undefined }, periodOfTask(gathered), gathered)
  }
  const period = yield* Effect.flatMap(today, (day) => attempt(() => periodOf(request, day)))
  return reportOf(
    request,
    period,
    yield* gather({ from: period.from, to: period.to, project: request.project }, onProgress),
  )
})

const receipt = Effect.fnUntraced(function* (task: string) {
  return receiptOf(yield* gather({ task }), yield* (yield* History).sessions({ task }))
})

const make = (services: Context.Context<Needs>): WorkLogMethods => {
  const run = <A>(work: Outcome<A, Needs>): Outcome<A> => Effect.provideContext(work, services)
  const paths = Context.get(services, Home)
  return {
    timeline: (filter, onProgress) => run(Effect.map(gather(filter, onProgress), timelineOf)),
    workedDays: (filter) => run(Effect.map(gather(filter), ({ facts }) => workedDaysOf(facts))),
    add: (entry) => run(add(entry)),
    standup: (project, onProgress) => run(standup(project, onProgress)),
    report: (request, onProgress) => run(report(request, onProgress)),
    draft: (facts, language) => run(Effect.map(draftOf(facts, language), (draft) => ({ ...facts, draft }))),
    save: (made, format, force = false) => withLock(paths.lock, () => saveReport(paths, made, format, force)),
    receipt: (task) => run(receipt(task)),
  }
}

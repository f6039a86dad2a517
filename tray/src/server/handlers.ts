import { relative } from "node:path"
import { planLaunch } from "@ledge/core/agents/launch.ts"
import { parseDay, today } from "@ledge/core/calendar.ts"
import { Config } from "@ledge/core/config/config.ts"
import { Home } from "@ledge/core/config/home.ts"
import { absolutePath } from "@ledge/core/config/locations.ts"
import type { AnswerOf, RequestName, RequestOf, SessionLine } from "@ledge/core/contract.ts"
import type { CoreServices } from "@ledge/core/core.ts"
import { attempt, NotFound, type Outcome } from "@ledge/core/errors.ts"
import { startInBackground } from "@ledge/core/install.ts"
import { snooze } from "@ledge/core/needs/snooze.ts"
import { Dismissals } from "@ledge/core/scanner/dismissals.ts"
import { describeLeftBehind } from "@ledge/core/scanner/pending-work.ts"
import { Author, Journal } from "@ledge/core/store/journal.ts"
import { readSession } from "@ledge/core/store/session-record.ts"
import { Store } from "@ledge/core/store/store.ts"
import * as Edit from "@ledge/core/store/task/edits.ts"
import { recall } from "@ledge/core/store/task/recall.ts"
import { progressOf, type Task } from "@ledge/core/store/task/task.ts"
import { rewrite, textsOf } from "@ledge/core/store/task/text-fields.ts"
import { Summariser } from "@ledge/core/summariser/summariser.ts"
import { clip } from "@ledge/core/text.ts"
import { boardRows } from "@ledge/core/views/board.ts"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import { LiveDesk } from "../live-desk.ts"
import { scanApart } from "../scan-apart.ts"
import { offerInTerminal } from "../system/terminal.ts"
import { handoffHandlers } from "./handoff-handlers.ts"
import { historyHandlers } from "./history-handlers.ts"
import { snapshotHandlers } from "./snapshot-handlers.ts"
import { teamHandlers } from "./team-handlers.ts"
import { weekHandlers } from "./week-handlers.ts"
import { workLogHandlers } from "./work-log-handlers.ts"

export type PanelServices = CoreServices | LiveDesk

export type Handlers = {
  readonly [Name in RequestName]: (request: RequestOf<Name>) => Outcome<AnswerOf<Name>, PanelServices>
}

const NOTES_FOUND = 20
const CHANGES_SEARCHED = 50

const edit = (id: string, change: Edit.TaskEdit): Outcome<Task, Store> =>
  Store.use((store) => store.edit(id, change))

/** What each of the panel's requests does. The tray's menu calls these too. */
export const handlers: Handlers = {
  task: Effect.fnUntraced(function* ({ id }) {
    const [task, paths] = [yield* (yield* Store).get(id), yield* Home]
    const live = (yield* LiveDesk).current().sessions
    const sessions = task.sessions.toReversed().map((sessionId): SessionLine => {
      const { agent, title, summary, lastActivity } = readSession(paths, sessionId) ?? {}
      const isRunning = live.some((record) => record.id === sessionId)
      return { id: sessionId, agent, title, summary, lastActivity, isRunning }
    })
    const changes = sessions.length > 0 ? yield* (yield* Journal).recent(CHANGES_SEARCHED) : []
    const captures = changes.filter(
      ({ author, undone, files }) =>
        !undone && author.startsWith("capture") && files[0] === relative(paths.root, task.file),
    )
    const { settings } = yield* (yield* Config).settingsOrDefaults
    const head = { ...task, progress: progressOf(task) }
    const [onBoard] = boardRows([head], settings.team, yield* Clock.currentTimeMillis)
    return { task, texts: textsOf(task), onBoard, sessions, captures }
  }),
  searchNotes: Effect.fnUntraced(function* ({ query }) {
    const found = yield* recall(yield* (yield* Store).list, query)
    return found.slice(0, NOTES_FOUND).map((note) => ({ ...note, body: clip(note.body, 4000) }))
  }),
  addTask: ({ repo, ...task }) =>
    Store.use((store) => store.add({ ...task, repo: repo && absolutePath(repo) })),
  start: ({ id }) => edit(id, Edit.start),
  park: ({ id, reason }) => edit(id, Edit.park(reason)),
  finish: Effect.fnUntraced(function* ({ id }) {
    const task = yield* edit(id, Edit.finish)
    const scan = (yield* LiveDesk).lastScan()
    return scan ? describeLeftBehind(task, scan) : []
  }),
  deleteTask: ({ id }) => Store.use((store) => store.delete(id)),
  merge: ({ id, into }) => Store.use((store) => store.merge(into, [id])),
  reorder: ({ id, order }) => edit(id, Edit.setDetails({ order })),
  planDay: Effect.fnUntraced(function* ({ id, day }) {
    const current = yield* today
    return yield* edit(
      id,
      Edit.setPlanned(yield* attempt(() => (day === undefined ? undefined : parseDay(day, current)))),
    )
  }),
  rewrite: ({ id, field, was, text }) => edit(id, rewrite(field, was, text)),
  addItem: ({ id, text }) => edit(id, Edit.addItem(text)),
  tickItem: ({ id, item, done }) => edit(id, Edit.changeItem(item, { done })),
  rewriteItem: ({ id, item, text }) => edit(id, Edit.changeItem(item, { text })),
  addNote: ({ id, text }) => edit(id, Edit.addNote(text)),
  link: ({ id, sessionId }) => Store.use((store) => store.link(id, sessionId)),
  launch: ({ id, isFresh }) =>
    offerInTerminal(isFresh ? ["resume", "--new"] : ["resume"], id, planLaunch(id, isFresh)),
  undo: Effect.fnUntraced(function* ({ n }) {
    return yield* (yield* Journal).undo({ n, author: (yield* Author).name })
  }),
  snooze: Effect.fnUntraced(function* ({ id, length }) {
    const { needs, snoozed } = (yield* LiveDesk).current()
    const need = [...needs, ...snoozed].find((candidate) => candidate.id === id)
    return yield* need ? snooze(need, length) : new NotFound({ message: "That no longer needs you." })
  }),
  summariser: () => Summariser.use(({ status }) => status),

  scan: () => LiveDesk.useSync((desk) => desk.rescan()),
  runConnectors: () => Home.useSync(({ root }) => startInBackground(root, ["connectors", "run"])),
  merged: () => scanApart("merged"),
  dismiss: Effect.fnUntraced(function* ({ repo, isDismissed }) {
    const status = (yield* LiveDesk).lastScan()?.repos.find((candidate) => candidate.repo === repo)
    if (status === undefined)
      return yield* new NotFound({ message: `Nothing is pending in ${repo} any more.` })
    yield* (yield* Dismissals).set(status, status.findings, isDismissed)
  }),

  ...weekHandlers,
  ...historyHandlers,
  ...handoffHandlers,
  ...snapshotHandlers,
  ...workLogHandlers,
  ...teamHandlers,

  settings: Effect.fnUntraced(function* () {
    const {
      roots,
      scan,
      ui,
      history,
      privacy: { redactSecrets, redactEmails, capturePrompts, exclude },
    } = yield* (yield* Config).settings
    const privacy = { redactSecrets, redactEmails, capturePrompts, exclude }
    return { roots, scan, ui, history, privacy, file: (yield* Home).config }
  }),
  setSetting: Effect.fnUntraced(function* ({ name, value }) {
    yield* (yield* Config).set({ [name]: value })
    if (/^(?:history|privacy)\./.test(name)) (yield* LiveDesk).catchUp()
    else if (!name.startsWith("ui.")) (yield* LiveDesk).rescan()
  }),
}

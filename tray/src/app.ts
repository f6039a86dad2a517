import { rmSync } from "node:fs"
import { Config } from "@ledge/core/config/config.ts"
import { Home } from "@ledge/core/config/home.ts"
import type { CoreServices } from "@ledge/core/core.ts"
import { attempt, type Outcome, Refused, SystemFailure } from "@ledge/core/errors.ts"
import { formatJson, replaceFile } from "@ledge/core/files.ts"
import { runProgram } from "@ledge/core/process.ts"
import { Author } from "@ledge/core/store/journal.ts"
import { tryToLock } from "@ledge/core/store/try-lock.ts"
import { type DeskView, needsAttention } from "@ledge/core/views/desk.ts"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Latch from "effect/Latch"
import * as Schedule from "effect/Schedule"
import type * as Scope from "effect/Scope"
import { type IconState, showIcon } from "./icon/icon.ts"
import { type MenuActions, menuOf, taskRoute } from "./icon/menu.ts"
import { LiveDesk } from "./live-desk.ts"
import { makeReminder } from "./reminders.ts"
import { TICK_MILLISECONDS } from "./schedule.ts"
import { handlers, type PanelServices } from "./server/handlers.ts"
import { servePanel } from "./server/server.ts"
import { notificationCommand } from "./system/notification.ts"
import { openInBrowser } from "./system/start-program.ts"
import { hasTrayHost, machineObstacle } from "./system/tray-host.ts"
import { panelWindow } from "./window/window.ts"

const WITHOUT_TRAY = "`ledge panel` serves the same page without one."
const PATIENT_SECONDS = 60

/** At login the desktop's bar may come up after us. */
const awaitTray = (isPatient: boolean): Outcome<void> => {
  const refuse = (cause: string): Refused => new Refused({ message: `${cause} ${WITHOUT_TRAY}` })
  const obstacle = machineObstacle(process)
  if (obstacle) return refuse(obstacle)
  return Effect.suspend(() => (hasTrayHost() ? Effect.void : refuse("This desktop has no tray."))).pipe(
    Effect.retry({ schedule: Schedule.spaced(1000), times: isPatient ? PATIENT_SECONDS : 0 }),
  )
}

const resident: Outcome<void, PanelServices | Scope.Scope> = Effect.gen(function* () {
  const [paths, desk, config, quitting] = [yield* Home, yield* LiveDesk, yield* Config, yield* Latch.make()]
  const fork = Effect.runForkWith(yield* Effect.context<PanelServices>())
  const run = (work: Outcome<unknown, PanelServices>): void =>
    void fork(work.pipe(Effect.provideService(Author, { name: "tray" }), Effect.catchCause(Effect.logError)))

  const open = (route?: string): void =>
    run(Effect.map(config.settingsOrDefaults, ({ settings }) => window.show(settings.ui.edge, route)))
  const quit = (): void => void quitting.openUnsafe()
  const server = yield* servePanel({
    controls: new Map([
      ["show", () => open()],
      ["quit", quit],
    ]),
  })
  const window = yield* Effect.acquireDisposable(
    Effect.sync(() => panelWindow(server.url, (url) => run(openInBrowser(url)))),
  )

  /** A menu cannot show a message, so the panel opens to do it. */
  const tell = (route: string, message: string | undefined, command = ""): void => {
    if (message) open(`${route}?${new URLSearchParams({ message, command })}`)
  }
  const act = (route: string, work: Outcome<unknown, PanelServices>): void =>
    run(Effect.catch(work, ({ message }) => Effect.sync(() => tell(route, message))))

  const actions: MenuActions = {
    open,
    quit,
    refresh: () => {
      desk.rescan()
      if (desk.current().connectors.length > 0) run(handlers.runConnectors({}))
    },
    tickNext: (task) => {
      const item = { n: task.progress.nextItem ?? 0, text: task.progress.next ?? "" }
      act(taskRoute(task), handlers.tickItem({ id: task.id, item, done: true }))
    },
    finish: (task) =>
      act(
        taskRoute(task),
        Effect.map(handlers.finish(task), (left) => tell("/pending", left.join(" "))),
      ),
    resume: (task) =>
      run(
        Effect.map(handlers.launch({ id: task.id, isFresh: false }), ({ failure, command }) =>
          tell(taskRoute(task), failure, command),
        ),
      ),
    toggle: (item) =>
      act("/week", handlers.tickWeekItem({ week: desk.current().week, item, done: !item.done })),
  }
  const stateOf = (view: DeskView): IconState => ({
    needsAttention: needsAttention(view),
    entries: menuOf(view, actions),
  })
  const icon = yield* showIcon(paths.cache, stateOf(desk.current())).pipe(
    Effect.mapError(({ message }) => new SystemFailure({ message: `${message} ${WITHOUT_TRAY}` })),
  )
  desk.subscribe((view) => icon.update(stateOf(view)))

  const dueReminders = makeReminder()
  const remind = Effect.gen(function* () {
    const { settings } = yield* config.settingsOrDefaults
    for (const { title, detail } of dueReminders(
      desk.current().needs,
      settings.ui.notifyAfterMinutes,
      yield* Clock.currentTimeMillis,
    )) {
      // Not startProgram: a detached PowerShell exits without running its script.
      run(runProgram(notificationCommand(process.platform, title, detail)))
    }
  })
  yield* Effect.forkScoped(Effect.repeat(remind, Schedule.spaced(TICK_MILLISECONDS)))

  yield* Effect.acquireRelease(
    attempt(() => replaceFile(paths.app, formatJson({ pid: process.pid, port: server.port }))),
    () => Effect.sync(() => rmSync(paths.app, { force: true })),
  )
  const iconGone = Effect.andThen(
    Effect.promise(() => icon.gone),
    new SystemFailure({ message: "The tray icon's program ended." }),
  )
  yield* Effect.raceFirst(quitting.await, iconGone)
})

/** Runs the icon, its menu and the panel until Quit. */
export const runApp: (isPatient: boolean) => Outcome<void, CoreServices> = Effect.fnUntraced(function* (
  isPatient,
) {
  yield* awaitTray(isPatient)
  const { app, appLock } = yield* Home
  // Another `ledge app` holds the lock for an instant when it asks whether one is running.
  const lock = attempt(() => tryToLock(appLock)).pipe(
    Effect.flatMap((held) =>
      held ? Effect.succeed(held) : new Refused({ message: "Ledge is already running." }),
    ),
    Effect.retry({ schedule: Schedule.spaced(20), times: 5 }),
  )
  yield* Effect.acquireRelease(lock, (held) => Effect.sync(() => held.close()))
  // What a killed app left behind would send the next `ledge app` to the wrong port.
  yield* attempt(() => rmSync(app, { force: true }))
  yield* Effect.provide(Effect.scoped(resident), LiveDesk.layer)
}, Effect.scoped)

import { today } from "@ledge/core/calendar.ts"
import { Config } from "@ledge/core/config/config.ts"
import { Home } from "@ledge/core/config/home.ts"
import type { CoreServices } from "@ledge/core/core.ts"
import { attempt, type LedgeError, type Outcome } from "@ledge/core/errors.ts"
import { attentionOf } from "@ledge/core/needs/attention.ts"
import type { Scan } from "@ledge/core/scanner/pending.ts"
import { Scanner } from "@ledge/core/scanner/scanner.ts"
import { watchStore } from "@ledge/core/store/watch.ts"
import type { DeskView } from "@ledge/core/views/desk.ts"
import * as Clock from "effect/Clock"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Latch from "effect/Latch"
import * as Layer from "effect/Layer"
import { keepConnectorsFresh } from "./connector-schedule.ts"
import { catchUpApart } from "./history-apart.ts"
import { changeTimeOf, type Exchanging, readDesk, type Scanning, type Syncing } from "./read-desk.ts"
import { keepReportsWritten } from "./report-schedule.ts"
import { scanApart } from "./scan-apart.ts"
import { isRunDue, TICK_MILLISECONDS } from "./schedule.ts"
import { teamApart } from "./team-apart.ts"
import { watchUnsent } from "./team-schedule.ts"

type Listener = (desk: DeskView) => void

interface LiveDeskMethods {
  readonly current: () => DeskView
  readonly lastScan: () => Scan | undefined
  /** Calls the listener now and after each change, and returns the way to stop. */
  readonly subscribe: (listener: Listener) => () => void
  readonly refresh: () => void
  readonly rescan: () => void
  /** Has what is new in the enabled agents' transcripts read into history. */
  readonly catchUp: () => void
  readonly syncTeams: () => void
}

/** The desk, kept up to date against the files and scanned on schedule for as long as the layer lives. */
export class LiveDesk extends Context.Service<LiveDesk, LiveDeskMethods>()("ledge/tray/LiveDesk") {
  static readonly layer: Layer.Layer<LiveDesk, LedgeError, CoreServices> = Layer.effect(
    LiveDesk,
    Effect.suspend(() => make),
  )
}

/** Long enough for the several events of one save to arrive together. */
const SETTLE_MILLISECONDS = 8

/** Runs `work` each time the latch opens. Requests that come meanwhile add up to one more run. */
const whenAsked = <R>(latch: Latch.Latch, work: Outcome<unknown, R>): Effect.Effect<never, never, R> =>
  latch.await.pipe(
    Effect.andThen(Effect.sleep(SETTLE_MILLISECONDS)),
    Effect.andThen(latch.close),
    Effect.andThen(Effect.catchCause(work, Effect.logError)),
    Effect.forever,
  )

const make = Effect.gen(function* () {
  const [paths, scanner, config] = [yield* Home, yield* Scanner, yield* Config]
  const scanning: Scanning = { scan: yield* scanner.last, isScanning: true, failure: undefined }
  const listeners = new Set<Listener>()
  const [stale, scanWanted] = [yield* Latch.make(false), yield* Latch.make(true)]
  const refresh = (): void => void stale.openUnsafe()
  const rescan = (): void => void scanWanted.openUnsafe()
  const catchUpWanted = yield* Latch.make(true)
  const catchUp = (): void => void catchUpWanted.openUnsafe()
  let syncing: Syncing = { isSyncing: false }
  const teamsWanted = yield* Latch.make(true)
  const syncTeams = (): void => void teamsWanted.openUnsafe()
  const unsent = yield* Effect.acquireDisposable(Effect.sync(() => watchUnsent(syncTeams)))
  const exchanging: Exchanging = { isSyncing: false, unsent }
  const watcher = yield* Effect.acquireDisposable(attempt(() => watchStore(paths, refresh)))
  let desk = yield* readDesk(scanning, syncing, exchanging)
  let scanStartedAt = yield* Clock.currentTimeMillis
  let teamsSyncedAt = scanStartedAt

  const publish = Effect.gen(function* () {
    // A folder that is removed and made again within a moment can raise one event, while it is still missing.
    watcher.renew()
    // A command run in a terminal may have scanned more recently than we did.
    const last = yield* scanner.last
    if (last && last.scannedAt > (scanning.scan?.scannedAt ?? "")) scanning.scan = last
    desk = yield* readDesk(scanning, syncing, exchanging)
    for (const listener of listeners) listener(desk)
  })

  const scanNow = Effect.gen(function* () {
    scanStartedAt = yield* Clock.currentTimeMillis
    scanning.isScanning = true
    refresh()
    const outcome = yield* Effect.match(scanApart("scan"), {
      onSuccess: (scan) => ({ scan, failure: undefined }),
      onFailure: ({ message }) => ({
        failure: { file: paths.config, line: 1, cause: `the scan failed: ${message}` },
      }),
    })
    Object.assign(scanning, outcome, { isScanning: false })
    refresh()
  })

  const catchUpNow = Effect.gen(function* () {
    const report = (next: Syncing): void => {
      syncing = next
      refresh()
    }
    if ((yield* config.settingsOrDefaults).settings.history.agents.length === 0)
      return report({ isSyncing: false })
    report({ ...syncing, isSyncing: true })
    const failure = yield* catchUpApart(paths.root, (percent) => {
      // A last message can arrive after its sender has ended.
      if (syncing.isSyncing) report({ ...syncing, percent })
    }).pipe(Effect.match({ onSuccess: () => undefined, onFailure: ({ message }) => message }))
    report({ isSyncing: false, failure })
  })

  const syncTeamsNow = Effect.gen(function* () {
    teamsSyncedAt = yield* Clock.currentTimeMillis
    if (desk.teams.joined.length === 0) return
    exchanging.isSyncing = true
    refresh()
    // The sync records its own failure, which the board and `doctor` show.
    yield* Effect.ignore(teamApart("team", "sync"))
    exchanging.isSyncing = false
    refresh()
  })

  const tick = Effect.gen(function* () {
    const before = yield* Clock.currentTimeMillis
    yield* Effect.sleep(TICK_MILLISECONDS)
    const now = yield* Clock.currentTimeMillis
    const { settings } = yield* config.settingsOrDefaults
    watcher.renew()
    // A meeting draws near, a snooze ends and an agent dies without any file changing.
    const { needs, snoozed, sessions } = desk
    const attention = yield* attempt(() => attentionOf(paths, desk.tasks, desk.pending, now))
    if (!Bun.deepEquals(attention, { needs, snoozed, sessions })) refresh()
    if ((yield* today) !== desk.today || changeTimeOf(paths.history) !== desk.history.changedAt) refresh()
    if (isRunDue({ now, lastTick: before, lastRun: teamsSyncedAt }, settings.team.intervalMinutes))
      syncTeams()
    if (isRunDue({ now, lastTick: before, lastRun: scanStartedAt }, settings.scan.intervalMinutes)) {
      rescan()
      catchUp()
    }
  })

  yield* Effect.forkScoped(whenAsked(stale, publish))
  yield* Effect.forkScoped(whenAsked(scanWanted, scanNow))
  yield* Effect.forkScoped(whenAsked(catchUpWanted, catchUpNow))
  yield* Effect.forkScoped(whenAsked(teamsWanted, syncTeamsNow))
  yield* Effect.forkScoped(keepConnectorsFresh)
  yield* Effect.forkScoped(keepReportsWritten)
  yield* Effect.forkScoped(Effect.forever(Effect.catchCause(tick, Effect.logError)))
  return LiveDesk.of({
    current: () => desk,
    lastScan: () => scanning.scan,
    subscribe: (listener) => {
      listeners.add(listener)
      listener(desk)
      return () => void listeners.delete(listener)
    },
    refresh,
    rescan,
    catchUp,
    syncTeams,
  })
})

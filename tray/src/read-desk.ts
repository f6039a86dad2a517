import { join } from "node:path"
import { today, weekOf } from "@ledge/core/calendar.ts"
import { Config } from "@ledge/core/config/config.ts"
import { Home } from "@ledge/core/config/home.ts"
import { userHome } from "@ledge/core/config/locations.ts"
import type { CoreServices } from "@ledge/core/core.ts"
import { attempt, type Outcome, type Problem } from "@ledge/core/errors.ts"
import { statIfPresent } from "@ledge/core/files.ts"
import { attentionOf } from "@ledge/core/needs/attention.ts"
import { agendaOn } from "@ledge/core/outside/agenda.ts"
import { readHealth, readOutside } from "@ledge/core/outside/cache.ts"
import { withPulls } from "@ledge/core/outside/outside.ts"
import type { Scan } from "@ledge/core/scanner/pending.ts"
import { rowsOf } from "@ledge/core/scanner/pending-work.ts"
import { Store } from "@ledge/core/store/store.ts"
import { Weeks } from "@ledge/core/store/week/weeks.ts"
import { type DeskView, type HistoryState, toTaskRow } from "@ledge/core/views/desk.ts"
import { itemsOn } from "@ledge/core/views/today.ts"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import type { UnsentWatch } from "./team-schedule.ts"

export interface Scanning {
  scan: Scan | undefined
  isScanning: boolean
  failure: Problem | undefined
}

export type Syncing = Omit<HistoryState, "isOn" | "changedAt">

export interface Exchanging {
  isSyncing: boolean
  readonly unsent: UnsentWatch
}

export const changeTimeOf = (file: string): number => statIfPresent(file)?.mtimeMs ?? 0

export const readDesk: (
  scanning: Scanning,
  syncing: Syncing,
  exchanging: Exchanging,
) => Outcome<DeskView, CoreServices> = Effect.fnUntraced(function* (
  { scan, isScanning, failure },
  syncing,
  exchanging,
) {
  const day = yield* today
  const paths = yield* Home
  const listing = yield* (yield* Store).list.pipe(
    Effect.catch(({ message }) =>
      Effect.succeed({
        tasks: [],
        others: [],
        teams: [],
        problems: [{ file: paths.tasks, line: 1, cause: message }],
      }),
    ),
  )
  const week = yield* (yield* Weeks).readOrReport(weekOf(day))
  const config = yield* (yield* Config).settingsOrDefaults
  exchanging.unsent.look(listing, config.settings.team.sendAfterSeconds)
  const outside = readOutside(paths)
  const pending = scan ? yield* rowsOf(scan, listing.tasks) : []
  const now = yield* Clock.currentTimeMillis
  return {
    ...(yield* attempt(() => attentionOf(paths, listing.tasks, pending, now))),
    today: day,
    week: weekOf(day),
    userHome: userHome(),
    theme: config.settings.ui.theme,
    tasks: withPulls(listing.tasks.map(toTaskRow), outside.pulls),
    agenda: agendaOn(outside.events, day),
    connectors: readHealth(paths),
    todayItems: itemsOn(week.week, day),
    problems: [...listing.problems, ...week.problems, ...config.problems, ...(failure ? [failure] : [])],
    pending,
    scan: scan && { at: scan.scannedAt, checked: scan.checked },
    isScanning,
    loggedAt: Math.max(changeTimeOf(paths.log), changeTimeOf(join(paths.log, `${day.slice(0, 7)}.md`))),
    teams: { joined: listing.teams.map(({ name, me }) => ({ name, me })), isSyncing: exchanging.isSyncing },
    history: {
      ...syncing,
      isOn: config.settings.history.agents.length > 0,
      changedAt: changeTimeOf(paths.history),
    },
  }
})

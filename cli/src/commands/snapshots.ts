import { existsSync } from "node:fs"
import { timestampAt } from "@ledge/core/calendar.ts"
import { Config } from "@ledge/core/config/config.ts"
import { Home } from "@ledge/core/config/home.ts"
import { absolutePath, withTilde } from "@ledge/core/config/locations.ts"
import type { Paths } from "@ledge/core/config/paths.ts"
import { attempt, attemptAsync, NotFound, type Outcome, Refused } from "@ledge/core/errors.ts"
import { typedRepository } from "@ledge/core/history/project.ts"
import { endOf, linesOf, type Place } from "@ledge/core/snapshots/marks.ts"
import { withShownPath } from "@ledge/core/snapshots/names.ts"
import { bytesIn, prune } from "@ledge/core/snapshots/prune.ts"
import type { Omission } from "@ledge/core/snapshots/records.ts"
import { resolveLine, restoreLine, sessionDiff } from "@ledge/core/snapshots/review.ts"
import { isExcluded, placeOf, readRules, readSwitches, setSwitch } from "@ledge/core/snapshots/rules.ts"
import { newLine, takeSnapshot } from "@ledge/core/snapshots/take.ts"
import { vaultOf } from "@ledge/core/snapshots/vault.ts"
import { count } from "@ledge/core/text.ts"
import * as Effect from "effect/Effect"
import { numberOf } from "../arguments.ts"
import { type Command, command } from "../command.ts"
import {
  describeBytes,
  describeSwitches,
  diffStat,
  diffText,
  leftOutNotices,
  lineTable,
  restorationText,
} from "../render/snapshots.ts"
import { agreeTo, YES_FLAG } from "./agreement.ts"

const REPO_FLAG = { repo: { value: "path", help: "only this repository, with its worktrees" } } as const

const repositoryAt = (typed: string | undefined): string | undefined =>
  typed === undefined ? undefined : typedRepository(typed)

const turnOf = (typed: string | undefined): Outcome<number | undefined> =>
  attempt(() => (typed === undefined ? undefined : numberOf(typed)))

const checkoutAt = (paths: Paths, typed: string): Outcome<Place> =>
  attempt(() => {
    const folder = absolutePath(typed, ".")
    const place = existsSync(folder) ? placeOf(folder) : undefined
    if (!place) throw new NotFound({ message: `${withTilde(folder)} is not in a git repository.` })
    if (isExcluded(readRules(paths), place))
      throw new Refused({ message: `privacy.exclude covers ${withTilde(place.folder)}.` })
    return place
  })

const takeNow = (
  paths: Paths,
  place: Place,
): Outcome<{ readonly id: string; readonly leftOut: ReadonlyArray<Omission> }> =>
  attemptAsync(async () => {
    const [id, mark] = [newLine("manual"), { ...place, at: Date.now(), moment: "manual" } as const]
    return { id, leftOut: (await takeSnapshot(paths, id, mark, readRules(paths))).leftOut.map(withShownPath) }
  })

const on = command({
  name: "snapshots on",
  summary: "Snapshot your files before each prompt and after each turn",
  details: "They are copies of your source, kept under the Ledge home. Your repository is never written to.",
  flags: REPO_FLAG,
  run: Effect.fnUntraced(function* ({ flags }) {
    const [paths, { snapshots }] = [yield* Home, yield* (yield* Config).settings]
    const place = flags.repo === undefined ? undefined : yield* checkoutAt(paths, flags.repo)
    const switches = yield* attempt(() => setSwitch(paths, true, place?.repository))
    // The first reads every file, which a hook may have no time for.
    const first = place && (yield* takeNow(paths, place))
    return {
      json: switches,
      text: () =>
        `${describeSwitches(switches)} They are kept for ${count(snapshots.keepDays, "day")}, without ignored files, untracked secret files or files over ${snapshots.maxFileMegabytes} MB.`,
      notices: leftOutNotices(first?.leftOut ?? []),
    }
  }),
})

const off = command({
  name: "snapshots off",
  summary: "Stop taking snapshots",
  flags: REPO_FLAG,
  run: Effect.fnUntraced(function* ({ flags }) {
    const paths = yield* Home
    const switches = yield* attempt(() => setSwitch(paths, false, repositoryAt(flags.repo)))
    return {
      json: switches,
      text: () => `${describeSwitches(switches)} \`ledge snapshots prune --all\` removes those taken.`,
    }
  }),
})

const list = command({
  name: "snapshots list",
  summary: "Show where snapshots are on, and those that are kept",
  flags: REPO_FLAG,
  run: Effect.fnUntraced(function* ({ flags }) {
    const [paths, repository] = [yield* Home, repositoryAt(flags.repo)]
    const lines = (yield* attempt(() => linesOf(paths))).toReversed().flatMap((line) => {
      const last = line.marks.findLast((mark) => mark.repository === (repository ?? mark.repository))
      if (last === undefined) return []
      const taken = line.marks.filter(({ commit }) => commit).length
      const [at, missing] = [timestampAt(endOf(line)), line.marks.length - taken]
      return [{ id: line.id, folder: last.folder, gitDir: vaultOf(paths, last), at, taken, missing }]
    })
    const [switches, bytes] = [readSwitches(paths), yield* attempt(() => bytesIn(paths.snapshots))]
    const use = `${describeBytes(bytes)} in ${withTilde(paths.snapshots)}.`
    return {
      json: { ...switches, bytes, lines },
      text: () => describeSwitches(switches) + (lines.length > 0 ? ` ${use}\n${lineTable(lines)}` : ""),
    }
  }),
})

const take = command({
  name: "snapshots take",
  summary: "Take one snapshot now",
  flags: { repo: { value: "path", help: "of this checkout, and not the one you are in" } },
  run: Effect.fnUntraced(function* ({ flags }) {
    const paths = yield* Home
    const taken = yield* takeNow(paths, yield* checkoutAt(paths, flags.repo ?? "."))
    return {
      json: taken,
      text: () => `Taken. \`ledge restore ${taken.id}\` returns to it.`,
      notices: leftOutNotices(taken.leftOut),
    }
  }),
})

const pruneNow = command({
  name: "snapshots prune",
  summary: "Remove snapshots past their age or the size limit",
  details: "Hooks have this done every hour. The limits are snapshots.keepDays and snapshots.maxMegabytes.",
  flags: { ...REPO_FLAG, all: { help: "whatever their age" }, ...YES_FLAG },
  run: Effect.fnUntraced(function* ({ flags }) {
    const [paths, { snapshots }] = [yield* Home, yield* (yield* Config).settings]
    if (flags.all && !flags.yes)
      yield* agreeTo(
        "This removes the snapshots for good, with the only copies of files that a restore replaced.",
      )
    const pruned = yield* prune(paths, snapshots, {
      repository: repositoryAt(flags.repo),
      isAll: !!flags.all,
    })
    return {
      json: pruned,
      text: () =>
        `Removed ${count(pruned.removed.length, "set")} of snapshots. The rest take ${describeBytes(pruned.bytes)}.`,
    }
  }),
})

const diff = command({
  name: "diff",
  args: "[session]",
  summary: "Show what an agent changed, in a session or one turn",
  details:
    "By default it is this checkout's latest session. What you changed between turns is left out. It needs `ledge snapshots on`.",
  flags: {
    turn: { value: "number", help: "only this turn, as `ledge sessions <id>` counts" },
    stat: { help: "only the files, and how many lines" },
  },
  run: Effect.fnUntraced(function* ({ args: [typed = "latest"], flags }) {
    const [turn, id] = [yield* turnOf(flags.turn), yield* resolveLine(typed)]
    const found = yield* sessionDiff(yield* Home, id, turn)
    const isEmpty = found.files.length === 0 && found.caveats.length === 0
    return {
      json: { sessionId: id, turn, ...found },
      text: () => (flags.stat ? diffStat : diffText)(found.files),
      notices: [...(isEmpty ? ["No file changed."] : []), ...found.caveats, ...leftOutNotices(found.leftOut)],
    }
  }),
})

const restore = command({
  name: "restore",
  args: "<session> [paths...]",
  summary: "Put files back as they were before or after a turn",
  details:
    "Without --yes it only shows what it would do. It snapshots the present first, and leaves alone any file that it can keep no copy of.",
  flags: {
    turn: { value: "number", help: "which turn, as `ledge sessions <id>` counts" },
    before: { help: "as before its prompt, which is the default" },
    after: { help: "as the turn left them" },
    changed: { help: "only the files that the turn changed, and not the whole checkout" },
    yes: { help: "do it, instead of showing what it would do" },
  },
  run: Effect.fnUntraced(function* ({ args: [typed = "", ...paths], flags }) {
    if (flags.before && flags.after)
      return yield* new Refused({ message: "Give --before or --after, not both." })
    const done = yield* restoreLine(yield* Home, {
      turn: yield* turnOf(flags.turn),
      id: yield* resolveLine(typed),
      moment: flags.after ? "after" : "before",
      isChangedOnly: !!flags.changed,
      paths,
      isPreview: !flags.yes,
    })
    const { settings } = yield* (yield* Config).settingsOrDefaults
    const kept = `What it replaced is kept for ${count(settings.snapshots.keepDays, "day")}.`
    return {
      json: done,
      text: () => restorationText(done),
      notices: [...done.caveats, ...(done.undo ? [kept] : [])],
    }
  }),
})

export const snapshotCommands: ReadonlyArray<Command> = [
  diff,
  restore,
  { ...list, name: "snapshots" },
  on,
  off,
  list,
  take,
  pruneNow,
]

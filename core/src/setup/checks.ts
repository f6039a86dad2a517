import { accessSync, constants, statfsSync } from "node:fs"
import { dirname, join } from "node:path"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import { installedAgents } from "../agents/installed.ts"
import { today, weekOf } from "../calendar.ts"
import { hookFailures } from "../capture/hook-log.ts"
import { Config } from "../config/config.ts"
import { Home } from "../config/home.ts"
import { absolutePath, withTilde } from "../config/locations.ts"
import type { Settings } from "../config/settings.ts"
import type { CoreServices } from "../core.ts"
import { DAY } from "../durations.ts"
import { attempt, describeProblem, type Outcome } from "../errors.ts"
import { statIfPresent } from "../files.ts"
import { checkConnectors } from "../outside/checks.ts"
import { runProgram } from "../process.ts"
import { checkReports } from "../reports/checks.ts"
import { Store } from "../store/store.ts"
import { Weeks } from "../store/week/weeks.ts"
import { checkSummariser } from "../summariser/health.ts"
import { checkTeams } from "../team/checks.ts"
import { count } from "../text.ts"
import { messageOf } from "../thrown.ts"
import { checkHistory } from "./history-checks.ts"

export interface Check {
  readonly subject: string
  readonly state: "ok" | "warning" | "broken"
  readonly detail: string
  readonly fix?: string
}

export type Verdict = Omit<Check, "subject">

const WEEK_MILLISECONDS = 7 * DAY
/** The first git with `ls-files --sparse`. */
const OLDEST_GIT = "2.35.0"

const ok = (detail: string): Verdict => ({ state: "ok", detail })

const checkWritable = (root: string): Verdict => {
  let existing = root
  try {
    while (statIfPresent(existing) === undefined) existing = dirname(existing)
    accessSync(join(existing, "."), constants.W_OK)
    const { blocks, bavail } = statfsSync(existing)
    return blocks > 0 && bavail === 0
      ? { state: "broken", detail: `the disk that holds ${withTilde(root)} is full`, fix: "Free some space." }
      : ok(withTilde(root))
  } catch (error) {
    return {
      state: "broken",
      detail: messageOf(error),
      fix: "Make it writable, or set LEDGE_HOME to a folder that is.",
    }
  }
}

const checkFiles: Outcome<Array<Verdict>, CoreServices> = Effect.gen(function* () {
  const listing = yield* (yield* Store).list
  const week = yield* (yield* Weeks).readOrReport(weekOf(yield* today))
  const config = yield* (yield* Config).settingsOrDefaults
  return [
    ok(count(listing.tasks.length, "task")),
    ...[...listing.problems, ...week.problems, ...config.problems].map(
      (problem): Verdict => ({
        state: "broken",
        detail: describeProblem(problem),
        fix: "Correct that line in an editor.",
      }),
    ),
  ]
})

const checkRoots = ({ roots }: Settings): Array<Verdict> =>
  roots.map((root) =>
    statIfPresent(absolutePath(root))
      ? ok(root)
      : {
          state: "warning",
          detail: `${root} does not exist`,
          fix: "Run `ledge config set roots <folder>...`.",
        },
  )

const checkGit: Outcome<Verdict> = Effect.gen(function* () {
  const fix = `Install git ${OLDEST_GIT} or later. Sparse, LFS and reftable repositories, and squash merges, need it.`
  if (Bun.which("git") === null) return { state: "warning", detail: "git is not on PATH", fix }
  const version = /\d+\.\d+\.\d+/.exec(yield* runProgram(["git", "--version"]))?.[0] ?? "0.0.0"
  return Bun.semver.order(version, OLDEST_GIT) < 0 ? { state: "warning", detail: version, fix } : ok(version)
})

/** Hooks run `ledge` by name, and it starts `bun` by name. */
export const checkPath = (): Verdict => {
  const missing = ["ledge", "bun"].find((program) => Bun.which(program) === null)
  if (missing === undefined) return ok(withTilde(Bun.which("ledge") ?? ""))
  return {
    state: "broken",
    detail: `${missing} is not on PATH, so hooks cannot run`,
    fix: "Install Bun and Ledge as the README says, and put the folder that `bun pm bin -g` prints on PATH.",
  }
}

const checkHookLog = (root: string, now: number): Verdict => {
  const failures = hookFailures(root, now - WEEK_MILLISECONDS)
  if (failures.length === 0) return ok("no failures in the last week")
  const detail = `${count(failures.length, "failure")} in the last week, the latest: ${failures.at(-1)}`
  return {
    state: "warning",
    detail,
    fix: "Once the cause is gone, delete hooks.log in the store to clear this.",
  }
}

/** A check that cannot run is itself a finding. */
const about = <R>(
  subject: string,
  check: Outcome<Verdict | Array<Verdict>, R>,
): Effect.Effect<Array<Check>, never, R> =>
  check.pipe(
    Effect.catch(({ message }) => Effect.succeed<Verdict>({ state: "broken", detail: message })),
    Effect.map((verdicts) => [verdicts].flat().map((verdict) => ({ subject, ...verdict }))),
  )

export const runChecks: Outcome<Array<Check>, CoreServices> = Effect.gen(function* () {
  const paths = yield* Home
  const { root } = paths
  const { settings } = yield* (yield* Config).settingsOrDefaults
  const now = yield* Clock.currentTimeMillis
  const agents = installedAgents(settings).map((agent) =>
    about(
      agent.label,
      Effect.map(
        agent.health(agent.program),
        ({ isWired, detail, manualFix }): Verdict =>
          isWired && !manualFix
            ? ok(detail)
            : { state: "broken", detail, fix: manualFix ?? "Run `ledge setup`." },
      ),
    ),
  )
  const noAgent: Verdict = {
    state: "warning",
    detail: "none is on PATH",
    fix: "Install one, then run `ledge setup`.",
  }
  const checks = yield* Effect.all(
    [
      about(
        "Store",
        attempt(() => checkWritable(root)),
      ),
      about("Files", checkFiles),
      about(
        "Roots",
        attempt(() => checkRoots(settings)),
      ),
      about("History", checkHistory),
      about("Model", checkSummariser),
      about(
        "Connector",
        attempt(() => checkConnectors(paths, now)),
      ),
      about(
        "Reports",
        attempt(() => checkReports(paths, settings, now)),
      ),
      about("Team", checkTeams),
      about("Git", checkGit),
      about("PATH", attempt(checkPath)),
      ...(agents.length > 0 ? agents : [about("Agents", Effect.succeed(noAgent))]),
      about(
        "Hooks",
        attempt(() => checkHookLog(root, now)),
      ),
    ],
    { concurrency: "unbounded" },
  )
  return checks.flat()
})

import { addDays, dayOf, now, type Timestamp, timestampAt } from "@ledge/core/calendar.ts"
import { Config } from "@ledge/core/config/config.ts"
import { Home } from "@ledge/core/config/home.ts"
import { attempt, type Outcome } from "@ledge/core/errors.ts"
import { makePrivacy } from "@ledge/core/history/privacy.ts"
import { readRun, writeRun } from "@ledge/core/outside/cache.ts"
import type { Connector, RunRecord } from "@ledge/core/outside/connector.ts"
import { millisecondsOf } from "@ledge/core/outside/outside.ts"
import type { Finished } from "@ledge/core/process-group.ts"
import { Store } from "@ledge/core/store/store.ts"
import { clip, oneLine } from "@ledge/core/text.ts"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import { keep, type Surroundings, trailsOf } from "./keep.ts"
import { type LocalRepo, localRepos } from "./local-repos.ts"
import type { ConnectorInput } from "./protocol.ts"
import { type Reading, readItems } from "./read-items.ts"
import { makeScrubber } from "./scrub.ts"
import { runShellCommand } from "./shell.ts"

export interface Run {
  readonly name: string
  readonly record: RunRecord
  /** These two are whole, where the record has only the gist. */
  readonly stderr: string
  readonly rejected: ReadonlyArray<string>
}

interface Attempt extends Reading {
  readonly stderr: string
  readonly error?: string | undefined
}

const DAYS_AHEAD = 7
const REJECTIONS_KEPT = 5
export const LONGEST_ERROR = 400

const inputOf = (at: Timestamp, repos: ReadonlyArray<LocalRepo>): ConnectorInput => {
  const midnight = (days: number): Timestamp => timestampAt(millisecondsOf(addDays(dayOf(at), days)))
  return {
    version: 1,
    now: at,
    from: midnight(0),
    to: midnight(DAYS_AHEAD),
    repos: repos.map(({ path, remotes: [remoteUrl], branches }) => ({ path, remoteUrl, branches })),
  }
}

/** Most programs end with the cause, but Bun and Node put it above a stack trace. */
const gistOf = (stderr: string): string => {
  const lines = stderr.trim().split("\n")
  return lines.findLast((line) => /^\w*error: /i.test(line)) ?? oneLine(lines.slice(-3).join("\n"))
}

export const exitErrorOf = (code: number, stderr: string): string =>
  [`exit ${code}`, gistOf(stderr)].filter(Boolean).join(": ")

const judge = ({ code, stdout, ...finished }: Finished, scrub: (text: string) => string): Attempt => {
  const stderr = scrub(finished.stderr).trimEnd()
  if (code !== 0)
    return {
      items: [],
      rejected: [],
      stderr,
      error: exitErrorOf(code, stderr),
    }
  const { items, rejected } = readItems(stdout)
  // An error page in place of the items must not pass for an empty list.
  const isUseless = items.length === 0 && rejected.length > 0
  return {
    items,
    rejected,
    stderr,
    error: isUseless ? `nothing usable was printed: ${rejected[0]}` : undefined,
  }
}

const runOne: (connector: Connector, stdin: string, around: Surroundings) => Outcome<Run, Home | Config> =
  Effect.fnUntraced(function* (connector, stdin, around) {
    const { name, command, timeoutSeconds } = connector
    const paths = yield* Home
    const scrub = makeScrubber(command, (yield* (yield* Config).settings).privacy.patterns)
    const { items, rejected, stderr, error } = yield* Effect.match(
      runShellCommand(command, { stdin, timeoutSeconds }),
      {
        onSuccess: (finished) => judge(finished, scrub),
        onFailure: ({ message }): Attempt => ({ items: [], rejected: [], stderr: "", error: message }),
      },
    )
    const ranAt = new Date(yield* Clock.currentTimeMillis).toISOString()
    const last = readRun(paths, connector) ?? { failures: 0, rejected: [], items: [] }
    const record: RunRecord =
      error === undefined
        ? {
            ranAt,
            goodAt: ranAt,
            failures: 0,
            rejected: rejected.slice(0, REJECTIONS_KEPT).map((text) => clip(text, LONGEST_ERROR)),
            items: items.map((item) => keep(name, item, around)),
          }
        : { ...last, ranAt, failures: last.failures + 1, error: clip(error, LONGEST_ERROR) }
    yield* attempt(() => writeRun(paths, connector, record))
    return { name, record, stderr, rejected }
  })

/** Runs them side by side. Each result is saved as it comes, so a slow connector holds up no other. */
export const runConnectors: (
  connectors: ReadonlyArray<Connector>,
  onEnded: () => void,
) => Outcome<Array<Run>, Home | Config | Store> = Effect.fnUntraced(function* (connectors, onEnded) {
  const [paths, settings] = [yield* Home, yield* (yield* Config).settings]
  const { tasks } = yield* (yield* Store).list
  const around: Surroundings = yield* attempt(() => ({
    repos: localRepos(settings, tasks),
    trails: trailsOf(paths, tasks),
    redact: makePrivacy(settings.privacy).fact,
  }))
  const stdin = `${JSON.stringify(inputOf(yield* now, around.repos))}\n`
  return yield* Effect.forEach(
    connectors,
    (connector) => Effect.tap(runOne(connector, stdin, around), () => Effect.sync(onEnded)),
    {
      concurrency: "unbounded",
    },
  )
})

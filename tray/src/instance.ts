import { closeSync, openSync, readFileSync } from "node:fs"
import { Home } from "@ledge/core/config/home.ts"
import type { Paths } from "@ledge/core/config/paths.ts"
import { attempt, type Outcome, Refused, SystemFailure } from "@ledge/core/errors.ts"
import { readJson } from "@ledge/core/files.ts"
import { installRoot, ledgeCommand } from "@ledge/core/install.ts"
import { tryToLock } from "@ledge/core/store/try-lock.ts"
import * as Effect from "effect/Effect"
import { SMALL_ENGINE } from "./system/engine-options.ts"

/** What the running app says of itself, once its icon is up. */
export interface Instance {
  readonly pid: number
  readonly port: number
}

const POLL_MILLISECONDS = 25
const PATIENCE_MILLISECONDS = 90_000

/** The lock tells, because a file can outlive its process and a pid can be reused. */
const isRunning = (paths: Paths): boolean => {
  using lock = tryToLock(paths.appLock)
  return lock === undefined
}

const waitFor: <A>(what: string, look: () => A | undefined) => Outcome<A> = Effect.fnUntraced(
  function* (what, look) {
    for (let waited = 0; waited < PATIENCE_MILLISECONDS; waited += POLL_MILLISECONDS) {
      const found = yield* attempt(look)
      if (found !== undefined) return found
      yield* Effect.sleep(POLL_MILLISECONDS)
    }
    return yield* new SystemFailure({ message: `Gave up waiting for ${what}.` })
  },
)

/** Asks the running app to show its panel or to quit. It answers `undefined` when none is running. */
export const tellApp: (control: "show" | "quit") => Outcome<Instance | undefined, Home> = Effect.fnUntraced(
  function* (control) {
    const paths = yield* Home
    const instance = yield* waitFor("the running Ledge", () =>
      isRunning(paths) ? (readJson(paths.app) as Instance | undefined) : null,
    )
    if (instance === null) return undefined
    const { token } = (readJson(paths.panel) ?? {}) as { readonly token?: string }
    const request = {
      method: "POST",
      headers: { authorization: `Bearer ${token}` },
      proxy: "",
      signal: AbortSignal.timeout(5000),
    }
    const isHeard = yield* Effect.promise(() =>
      fetch(`http://127.0.0.1:${instance.port}/app/${control}`, request).then(
        ({ ok }) => ok,
        () => false,
      ),
    )
    if (!isHeard)
      return yield* new SystemFailure({
        message: `The running Ledge does not answer. End process ${instance.pid}.`,
      })
    if (control === "quit") yield* waitFor("Ledge to stop", () => !isRunning(paths) || undefined)
    return instance
  },
)

/** Starts the app apart from this terminal, and waits until its icon is up or it has said why not. */
export const startDetached: (flags: ReadonlyArray<string>) => Outcome<Instance, Home> = Effect.fnUntraced(
  function* (flags) {
    const paths = yield* Home
    const child = yield* attempt(() => {
      const log = openSync(paths.appLog, "w", 0o600)
      const options = {
        cwd: installRoot,
        env: { ...process.env, ...SMALL_ENGINE, LEDGE_HOME: paths.root },
        detached: true,
        windowsHide: true,
      }
      const started = Bun.spawn(ledgeCommand("app", "--foreground", ...flags), {
        ...options,
        stdio: ["ignore", log, log],
      })
      closeSync(log)
      return started
    })
    return yield* waitFor("the tray icon", () => {
      const instance = readJson(paths.app) as Instance | undefined
      if (instance?.pid === child.pid) return instance
      if (child.exitCode === null && child.signalCode === null) return undefined
      // Of two starts at the same moment, one gives way to the other.
      if (isRunning(paths)) return instance
      throw new Refused({
        message: readFileSync(paths.appLog, "utf8").trim() || "Ledge stopped as it started.",
      })
    })
  },
)

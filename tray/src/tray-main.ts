import type { CoreServices } from "@ledge/core/core.ts"
import { coreLayer } from "@ledge/core/core.ts"
import type { Outcome } from "@ledge/core/errors.ts"
import * as Effect from "effect/Effect"
import { LiveDesk } from "./live-desk.ts"
import { servePanel } from "./server/server.ts"
import { openInBrowser } from "./system/start-program.ts"

export interface PanelOptions {
  readonly port: number | undefined
  readonly shouldOpen: boolean
  readonly onReady: (url: string) => void
  readonly onNotice: (message: string) => void
}

const untilSignalled: Effect.Effect<void> = Effect.callback((resume) => {
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => resume(Effect.void))
})

/** The CLI loads this module only when it needs it, so what crosses between them is plain promises. */
const runUntilSignalled = (root: string, work: Outcome<void, CoreServices>): Promise<void> =>
  Effect.runPromise(Effect.raceFirst(untilSignalled, Effect.provide(work, coreLayer(root))))

export const startApp = async (root: string, isPatient: boolean): Promise<void> => {
  const { runApp } = await import("./app.ts")
  return runUntilSignalled(root, runApp(isPatient))
}

export const startPanel = (
  root: string,
  { port, shouldOpen, onReady, onNotice }: PanelOptions,
): Promise<void> =>
  runUntilSignalled(
    root,
    Effect.gen(function* () {
      const { url } = yield* servePanel({ port })
      onReady(url)
      if (shouldOpen)
        yield* Effect.catch(openInBrowser(url), ({ message }) =>
          Effect.sync(() => onNotice(`${message} Open the address yourself.`)),
        )
      return yield* Effect.never
    }).pipe(Effect.scoped, Effect.provide(LiveDesk.layer)),
  )

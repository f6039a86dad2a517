import { Home } from "@ledge/core/config/home.ts"
import { refreshIfStale } from "@ledge/core/outside/cache.ts"
import * as Effect from "effect/Effect"
import { TICK_MILLISECONDS } from "./schedule.ts"

/** Starts each connector as it falls due, in a process of its own. The store's watcher brings in the result. */
export const keepConnectorsFresh: Effect.Effect<never, never, Home> = Home.useSync(refreshIfStale).pipe(
  Effect.catchCause(Effect.logError),
  Effect.andThen(Effect.sleep(TICK_MILLISECONDS)),
  Effect.forever,
)

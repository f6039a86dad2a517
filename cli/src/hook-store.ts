import type { HookEvent } from "@ledge/core/agents/hook-event.ts"
import { recordEvent, replyTo } from "@ledge/core/capture/hook.ts"
import { storeLayer } from "@ledge/core/store-layer.ts"
import * as Effect from "effect/Effect"

/** The part of a hook that reads and writes tasks. It is bundled apart, as most hooks have no need of it. */
export const handle = (event: HookEvent, root: string): Promise<void> =>
  Effect.gen(function* () {
    const reply = yield* replyTo(event)
    if (reply !== undefined) console.log(reply)
    yield* recordEvent(event)
  }).pipe(Effect.provide(storeLayer(root)), Effect.runPromise)

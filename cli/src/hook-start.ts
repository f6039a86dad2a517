import type { HookEvent } from "@ledge/core/agents/hook-event.ts"
import { recordStart, replyTo } from "@ledge/core/capture/hook.ts"
import { storeLayer } from "@ledge/core/store-layer.ts"
import * as Effect from "effect/Effect"

/** A session's start, which reads the tasks. It is bundled apart, so that the other hooks load none of it. */
export const handle = (event: HookEvent, root: string): Promise<void> =>
  Effect.gen(function* () {
    console.log(yield* replyTo(event))
    yield* recordStart(event)
  }).pipe(Effect.provide(storeLayer(root)), Effect.runPromise)

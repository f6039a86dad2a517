import { noteEnd, withholdsSource } from "@ledge/core/capture/note-end.ts"
import type { Source } from "@ledge/core/capture/record-facts.ts"
import { Config } from "@ledge/core/config/config.ts"
import { storeLayer } from "@ledge/core/store-layer.ts"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"

/** A session's end, and the end of a turn that may link it. It is bundled apart, so that other turns load none of it. */
export const handleEnd = (source: Source, ended: "turn" | "session", root: string): Promise<void> =>
  Effect.gen(function* () {
    if (!(yield* withholdsSource(source))) yield* noteEnd(source, ended)
  }).pipe(Effect.provide(Layer.provideMerge(Config.layer, storeLayer(root))), Effect.runPromise)

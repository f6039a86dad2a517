import { noteEnd, withholdsSource } from "@ledge/core/capture/note-end.ts"
import type { Source } from "@ledge/core/capture/record-facts.ts"
import { configuredLayer } from "@ledge/core/configured-layer.ts"
import * as Effect from "effect/Effect"

/** A session's end, and the end of a turn that may link it. It is bundled apart, so that other turns load none of it. */
export const handleEnd = (source: Source, ended: "turn" | "session", root: string): Promise<void> =>
  Effect.gen(function* () {
    if (!(yield* withholdsSource(source))) yield* noteEnd(source, ended)
  }).pipe(Effect.provide(configuredLayer(root)), Effect.runPromise)

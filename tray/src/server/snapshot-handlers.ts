import { Home } from "@ledge/core/config/home.ts"
import { restoreLine, turnDiff } from "@ledge/core/snapshots/review.ts"
import * as Effect from "effect/Effect"
import type { Handlers } from "./handlers.ts"

const PATCH_CHARACTERS = 100_000
const FILES_WITH_PATCH = 200

export const snapshotHandlers: Pick<Handlers, "turnDiff" | "restore"> = {
  turnDiff: Effect.fnUntraced(function* ({ id, turn }) {
    const diff = yield* turnDiff(yield* Home, id, turn)
    return (
      diff && {
        ...diff,
        files: diff.files.map((file, n) =>
          n < FILES_WITH_PATCH && file.patch.length <= PATCH_CHARACTERS ? file : { ...file, patch: "" },
        ),
      }
    )
  }),
  restore: (request) => Home.use((paths) => restoreLine(paths, request)),
}

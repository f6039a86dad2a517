import * as Effect from "effect/Effect"
import { Config } from "../config/config.ts"
import { Home } from "../config/home.ts"
import { attempt, type Outcome } from "../errors.ts"
import { readForgotten } from "../history/forget.ts"
import { isWithheld } from "../history/forgotten.ts"
import { excluder } from "../history/privacy.ts"
import { repositoryOf } from "../history/project.ts"

/** Whether a session was forgotten or is in an excluded folder, so that nothing of it may be kept or sent. */
export const withholds: (id: string, folder: string | null | undefined) => Outcome<boolean, Home | Config> =
  Effect.fnUntraced(function* (id, given) {
    const [paths, { privacy }, folder] = [yield* Home, yield* (yield* Config).settings, given ?? null]
    return yield* attempt(() =>
      isWithheld(excluder(privacy), readForgotten(paths.forgotten), {
        id,
        folder,
        repository: folder && repositoryOf(folder),
      }),
    )
  })

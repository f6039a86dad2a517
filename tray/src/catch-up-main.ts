// Catches up the history at the given root, and tells its parent how far it is, in steps of 5%.
import { coreLayer } from "@ledge/core/core.ts"
import { History } from "@ledge/core/history/history.ts"
import { messageOf } from "@ledge/core/thrown.ts"
import * as Effect from "effect/Effect"

let told: number | undefined

const tell = (done: number, total: number): void => {
  const percent = 5 * Math.floor((20 * done) / (total || 1))
  if (percent !== told) process.send?.(percent)
  told = percent
}

void History.use((history) => history.catchUp(tell))
  .pipe(Effect.provide(coreLayer(process.argv[2] ?? "")), Effect.runPromise)
  .catch((error: unknown) => {
    console.error(messageOf(error))
    process.exitCode = 1
  })

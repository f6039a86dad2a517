import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { Home } from "../config/home.ts"
import type { Outcome } from "../errors.ts"
import { formatJson, readText } from "../files.ts"
import { Journal } from "../store/journal.ts"
import { type Dismissed, fingerprintOf, readDismissed } from "./dismissed.ts"
import type { Finding, RepoStatus } from "./pending.ts"

interface DismissalsMethods {
  readonly all: Effect.Effect<Dismissed>
  /** Dismisses or restores some of a checkout's findings. */
  set(status: RepoStatus, findings: ReadonlyArray<Finding>, dismissed: boolean): Outcome<void>
}

export class Dismissals extends Context.Service<Dismissals, DismissalsMethods>()("ledge/core/Dismissals") {
  static readonly layer: Layer.Layer<Dismissals, never, Home | Journal> = Layer.effect(
    Dismissals,
    Effect.gen(function* () {
      return make((yield* Home).dismissed, yield* Journal)
    }),
  )
}

const make = (file: string, journal: Journal["Service"]): DismissalsMethods => {
  const read = (): Dismissed => readDismissed(file)
  return {
    all: Effect.sync(read),
    set: (status, findings, dismissed) =>
      journal.commit(() => {
        const before = readText(file)
        const { [status.repo]: earlier = [], ...others } = read()
        const chosen = findings.map(fingerprintOf)
        const kept = status.findings
          .map(fingerprintOf)
          .filter((print) => (chosen.includes(print) ? dismissed : earlier.includes(print)))
        const after = formatJson(kept.length > 0 ? { ...others, [status.repo]: kept } : others)
        const summary = `${dismissed ? "dismiss" : "restore"} findings in ${status.repo}`
        return { summary, changes: [{ file, before, after }], result: undefined }
      }),
  }
}

import { MINUTE } from "@ledge/core/durations.ts"
import type { Outcome } from "@ledge/core/errors.ts"
import { ledgeCommand } from "@ledge/core/install.ts"
import { runProgram } from "@ledge/core/process.ts"
import type { MergedBranch, Scan } from "@ledge/core/scanner/pending.ts"
import * as Effect from "effect/Effect"

interface Results {
  readonly scan: Scan
  readonly merged: ReadonlyArray<MergedBranch>
}

const TIMEOUT_MILLISECONDS = 10 * MINUTE

/** Scans in a process of its own, so that libgit2's memory, and any thread stuck in a repository, end with it. */
export const scanApart = <Kind extends keyof Results>(kind: Kind): Outcome<Results[Kind]> =>
  runProgram(ledgeCommand("scan", kind === "merged" ? "--merged" : "--raw"), {
    timeout: TIMEOUT_MILLISECONDS,
  }).pipe(Effect.map((output) => JSON.parse(output) as Results[Kind]))

import { join, sep } from "node:path"
import { userHome } from "@ledge/core/config/locations.ts"
import { MINUTE } from "@ledge/core/durations.ts"
import { attemptAsync, type Outcome, SystemFailure } from "@ledge/core/errors.ts"
import type { ExportFormat } from "@ledge/core/export/formats.ts"
import type { Exported } from "@ledge/core/export/trajectory.ts"
import { bunCommand, entryFile, ledgeCommand } from "@ledge/core/install.ts"
import { runProgram } from "@ledge/core/process.ts"
import * as Effect from "effect/Effect"

/** Forgetting waits for any sync that is under way. */
const FORGET_MILLISECONDS = 15 * MINUTE
const EXPORT_MILLISECONDS = 30 * MINUTE

/** Reads in a process of its own, so that a large history neither holds up the server nor stays in its memory. */
export const catchUpApart = (root: string, onProgress: (percent: number) => void): Outcome<void> =>
  Effect.acquireUseRelease(
    Effect.sync(() =>
      Bun.spawn([...bunCommand(entryFile("tray/src/catch-up-main.ts")), root], {
        stdio: ["ignore", "ignore", "pipe"],
        windowsHide: true,
        ipc: (percent: number) => onProgress(percent),
      }),
    ),
    (child) =>
      Effect.flatMap(
        attemptAsync(() => Promise.all([child.stderr.text(), child.exited])),
        ([complaint, code]) =>
          code === 0 ? Effect.void : new SystemFailure({ message: complaint.trim() || `exit code ${code}` }),
      ),
    (child) => Effect.sync(() => child.kill()),
  )

/** Erasing rewrites the database, which takes as long as history is large. */
export const forgetApart = (sessionId: string): Outcome<string> =>
  runProgram(ledgeCommand("forget", "--", sessionId), { timeout: FORGET_MILLISECONDS })

/** Saves a session in the Downloads folder. Its transcript may be gigabytes. */
export const exportApart = (sessionId: string, format: ExportFormat): Outcome<Exported> =>
  runProgram(
    ledgeCommand(
      "export",
      "--json",
      "--format",
      format,
      "--out",
      join(userHome(), "Downloads", sep),
      "--",
      sessionId,
    ),
    { timeout: EXPORT_MILLISECONDS },
  ).pipe(Effect.map((output) => JSON.parse(output) as Exported))

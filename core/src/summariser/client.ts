import { mkdtempSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import { withoutSession } from "../agents/identity.ts"
import { attempt, type Outcome } from "../errors.ts"
import { type Finished, runInGroup } from "../process-group.ts"
import { MAX_REPLY_BYTES, type ModelRequest } from "./provider.ts"

/** Runs an agent's own client on a prompt, outside any project and any session. */
export const runClient = (
  command: ReadonlyArray<string>,
  { prompt, timeoutSeconds }: ModelRequest,
  env: NodeJS.ProcessEnv,
): Outcome<Finished> =>
  Effect.acquireUseRelease(
    attempt(() => mkdtempSync(join(tmpdir(), "ledge-summariser-"))),
    (cwd) =>
      runInGroup(command, {
        stdin: prompt,
        env: { ...withoutSession(process.env), ...env, PWD: cwd, LEDGE_CAPTURE: "1" },
        cwd,
        timeoutSeconds,
        maxOutputBytes: MAX_REPLY_BYTES,
      }),
    (cwd) => Effect.ignore(attempt(() => rmSync(cwd, { recursive: true, force: true }))),
  )

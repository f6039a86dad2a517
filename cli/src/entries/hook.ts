import { existsSync } from "node:fs"
import { decodeHookEvent } from "@ledge/core/agents/hook-event.ts"
import { logHookFailure } from "@ledge/core/capture/hook-log.ts"
import { dueLinkCheck } from "@ledge/core/capture/link-check.ts"
import { notePresence } from "@ledge/core/capture/presence.ts"
import { startCapture } from "@ledge/core/capture/start-capture.ts"
import { ledgeHome } from "@ledge/core/config/locations.ts"
import { pathsOf } from "@ledge/core/config/paths.ts"
import { entryFile } from "@ledge/core/install.ts"
import type * as SnapshotHook from "@ledge/core/snapshots/snapshot-hook.ts"
import { messageOf } from "@ledge/core/thrown.ts"
import type * as HookEnd from "../hook-end.ts"
import type * as HookStart from "../hook-start.ts"

const DEADLINE_MILLISECONDS = 3000
/** Codex allows a closing session about a second, whatever timeout the hook declares. */
const END_DEADLINE_MILLISECONDS = 700

// The agent that Ledge itself runs to summarise must never start another capture.
if (process.env.LEDGE_CAPTURE === "1") process.exit(0)

const paths = pathsOf(ledgeHome())
let eventName = "unknown"

/** Whatever happens, the agent sees success. */
const giveUp = (error: unknown): never => {
  logHookFailure(paths.root, eventName, messageOf(error))
  process.exit(0)
}

const hook = async (): Promise<void> => {
  const event = decodeHookEvent(await Bun.stdin.text())
  eventName = event.name
  notePresence(paths.live, event, Date.now())
  if ((event.kind === "prompt" || event.kind === "turn-end") && existsSync(paths.snapshotsOn)) {
    const { snapshotAt }: typeof SnapshotHook = require(entryFile("core/src/snapshots/snapshot-hook.ts"))
    await snapshotAt(event, paths).catch((error) =>
      logHookFailure(paths.root, eventName, `no snapshot: ${messageOf(error)}`),
    )
  }
  startCapture(paths, event)
  const { kind, sessionId = "", folder, transcriptPath: transcript } = event
  if (kind === "start") {
    const { handle }: typeof HookStart = require(entryFile("cli/src/hook-start.ts"))
    await handle(event, paths.root)
  } else if (kind === "end" || (kind === "turn-end" && dueLinkCheck(paths, sessionId, folder))) {
    // Capture does the same, so running out of time here loses nothing.
    if (kind === "end") setTimeout(() => process.exit(0), END_DEADLINE_MILLISECONDS)
    const { handleEnd }: typeof HookEnd = require(entryFile("cli/src/hook-end.ts"))
    await handleEnd({ sessionId, folder, transcript }, kind === "end" ? "session" : "turn", paths.root)
  }
}

setTimeout(() => giveUp(`gave up after ${DEADLINE_MILLISECONDS} ms`), DEADLINE_MILLISECONDS)
hook().then(() => process.exit(0), giveUp)

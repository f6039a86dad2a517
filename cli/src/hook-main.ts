import { decodeHookEvent, type HookKind } from "@ledge/core/agents/hook-event.ts"
import { logHookFailure } from "@ledge/core/capture/hook-log.ts"
import { notePresence } from "@ledge/core/capture/presence.ts"
import { ledgeHome } from "@ledge/core/config/locations.ts"
import { pathsOf } from "@ledge/core/config/paths.ts"
import { entryFile } from "@ledge/core/install.ts"
import { messageOf } from "@ledge/core/thrown.ts"
import type * as HookStore from "./hook-store.ts"

const DEADLINE_MILLISECONDS = 3000
/** Codex allows a closing session about a second, whatever timeout the hook declares. */
const END_DEADLINE_MILLISECONDS = 800
/** The others come many times a turn, and only say what the session is doing. */
const NEEDS_STORE: ReadonlyArray<HookKind | undefined> = ["start", "turn-end", "compact", "end"]

// The agent that Ledge itself runs to summarise must never start another capture.
if (process.env.LEDGE_CAPTURE === "1") process.exit(0)

const paths = pathsOf(ledgeHome())
let eventName = "unknown"

/** Whatever happens, the agent sees success. */
const giveUp = (error: unknown): never => {
  logHookFailure(paths.root, eventName, messageOf(error))
  process.exit(0)
}

const giveUpAfter = (milliseconds: number): void =>
  void setTimeout(() => giveUp(`gave up after ${milliseconds} ms`), milliseconds)

const hook = async (): Promise<void> => {
  const event = decodeHookEvent(await Bun.stdin.text())
  eventName = event.name
  if (event.kind === "end") giveUpAfter(END_DEADLINE_MILLISECONDS)
  notePresence(paths.live, event, Date.now())
  if (!NEEDS_STORE.includes(event.kind)) return
  const { handle }: typeof HookStore = require(entryFile("cli/src/hook-store.ts"))
  await handle(event, paths.root)
}

giveUpAfter(DEADLINE_MILLISECONDS)
hook().then(() => process.exit(0), giveUp)

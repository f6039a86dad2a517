import { decodeHookEvent } from "@ledge/core/agents/hook-event.ts"
import { recordEvent, replyTo } from "@ledge/core/capture/hook.ts"
import { logHookFailure } from "@ledge/core/capture/hook-log.ts"
import { ledgeHome } from "@ledge/core/config/locations.ts"
import { storeLayer } from "@ledge/core/store-layer.ts"
import { messageOf } from "@ledge/core/thrown.ts"
import * as Effect from "effect/Effect"

const DEADLINE_MILLISECONDS = 3000
/** Codex allows a closing session about a second, whatever timeout the hook declares. */
const END_DEADLINE_MILLISECONDS = 800

// The agent that Ledge itself runs to summarise must never start another capture.
if (process.env.LEDGE_CAPTURE === "1") process.exit(0)

const root = ledgeHome()
let eventName = "unknown"

/** Whatever happens, the agent sees success. */
const giveUp = (error: unknown): never => {
  logHookFailure(root, eventName, messageOf(error))
  process.exit(0)
}

const giveUpAfter = (milliseconds: number): void =>
  void setTimeout(() => giveUp(`gave up after ${milliseconds} ms`), milliseconds)

const hook = Effect.gen(function* () {
  const event = yield* decodeHookEvent(yield* Effect.promise(() => Bun.stdin.text()))
  eventName = event.name
  if (event.kind === "end") giveUpAfter(END_DEADLINE_MILLISECONDS)
  const reply = yield* replyTo(event)
  if (reply !== undefined) console.log(reply)
  yield* recordEvent(event)
})

giveUpAfter(DEADLINE_MILLISECONDS)
Effect.runPromise(Effect.provide(hook, storeLayer(root))).then(() => process.exit(0), giveUp)

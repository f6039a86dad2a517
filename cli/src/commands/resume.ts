import { type Launch, planLaunch } from "@ledge/core/agents/launch.ts"
import { attempt, type Outcome } from "@ledge/core/errors.ts"
import { withoutShim } from "@ledge/core/npm-shim.ts"
import { Store } from "@ledge/core/store/store.ts"
import * as Effect from "effect/Effect"
import { type Command, command, type Reply } from "../command.ts"

/** Hands this terminal to an agent until it exits. */
export const runAgent: (launch: Launch) => Outcome<Reply, Store> = Effect.fnUntraced(function* (launch) {
  if (launch.linkTo && launch.sessionId) yield* (yield* Store).link(launch.linkTo, launch.sessionId)
  // Ctrl-C is the agent's to handle.
  process.on("SIGINT", () => {})
  const child = yield* attempt(() =>
    Bun.spawn(withoutShim(launch.command), {
      cwd: launch.folder,
      env: { ...process.env, ...launch.variables },
      stdio: ["inherit", "inherit", "inherit"],
    }),
  )
  return { json: null, text: () => "", exitCode: yield* Effect.promise(() => child.exited) }
})

export const resume: Command = command({
  name: "resume",
  args: "<id>",
  summary: "Continue a task or a session in this terminal",
  details:
    "A task's session from the last 12 hours is resumed. Otherwise Claude Code starts, briefed and linked.\nWith --json it only prints what it would run.",
  flags: { new: { help: "start a new session even if a recent one exists" } },
  run: ({ args: [id = ""], flags }) =>
    Effect.flatMap(
      planLaunch(id, flags.new === true),
      (launch): Outcome<Reply, Store> => (flags.json ? Effect.succeed({ json: launch }) : runAgent(launch)),
    ),
})

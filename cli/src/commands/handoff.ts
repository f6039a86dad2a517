import { writeFileSync } from "node:fs"
import { AGENT_NAMES } from "@ledge/core/agents/agent.ts"
import { Home } from "@ledge/core/config/home.ts"
import { absolutePath, withTilde } from "@ledge/core/config/locations.ts"
import { attempt, type Outcome } from "@ledge/core/errors.ts"
import { DEFAULT_BUDGET, makeHandoff } from "@ledge/core/handoff/handoff.ts"
import { planHandoff } from "@ledge/core/handoff/launch.ts"
import { type SavedPack, savedPacks } from "@ledge/core/handoff/saved.ts"
import { Store } from "@ledge/core/store/store.ts"
import { count } from "@ledge/core/text.ts"
import * as Effect from "effect/Effect"
import { numberOf } from "../arguments.ts"
import { type Command, command, type Reply } from "../command.ts"
import { dim, printMessage } from "../terminal/output.ts"
import { agentOf, freshHistory } from "./filters.ts"
import { runAgent } from "./resume.ts"

const sizeOf = ({ tokens, sessions }: SavedPack): string =>
  `about ${tokens} tokens, from ${count(sessions.length, "session")}`

const list: (typed: string | undefined) => Outcome<Reply, Home | Store> = Effect.fnUntraced(
  function* (typed) {
    const [paths, task] = [yield* Home, typed === undefined ? undefined : yield* (yield* Store).get(typed)]
    const packs = (yield* attempt(() => savedPacks(paths))).filter(
      ({ taskId }) => !task || taskId === task.id,
    )
    const lines = packs.map((pack) => `${withTilde(pack.file)}  ${dim(sizeOf(pack))}`)
    return { json: packs, text: () => lines.join("\n") || "No hand-off is saved." }
  },
)

export const handoff: Command = command({
  name: "handoff",
  args: "[id]",
  summary: "Continue a task in any agent, from a pack of what happened",
  details:
    "With no task, it is that of the --from session, or else this folder's. No model is called.\nWith --json nothing is started.",
  flags: {
    from: { value: "session", repeats: true, help: "use this session, or latest, instead of all the task's" },
    agent: { value: AGENT_NAMES.join("|"), help: "the agent to start; by default the first installed" },
    budget: { value: "tokens", help: `the most that the pack may take; ${DEFAULT_BUDGET} by default` },
    close: { help: "ask the agent to check the work and close the task" },
    "no-launch": { help: "print the pack and start nothing" },
    out: { value: "file", help: "also write the pack there" },
    list: { help: "list the saved packs instead" },
  },
  run: Effect.fnUntraced(function* ({ args: [task], flags }) {
    if (flags.list) return yield* list(task)
    const { agent, budget } = yield* attempt(() => ({
      agent: agentOf(flags.agent),
      budget: flags.budget === undefined ? DEFAULT_BUDGET : numberOf(flags.budget),
    }))
    yield* freshHistory
    const made = yield* makeHandoff({
      task,
      from: flags.from ?? [],
      budget,
      folder: process.cwd(),
      isToClose: flags.close,
    })
    for (const warning of made.warnings) printMessage(warning)
    const { out } = flags
    // Written in place, since it may be a pipe or a device.
    if (out !== undefined)
      yield* attempt(() => writeFileSync(absolutePath(out, "."), made.pack, { mode: 0o600 }))
    if (flags.json) return { json: made }
    printMessage(`Saved ${withTilde(made.file)}: ${sizeOf(made)}.`)
    if (flags["no-launch"]) return { json: made, text: () => (out === undefined ? made.pack.trimEnd() : "") }
    return yield* runAgent(yield* planHandoff(made, agent))
  }),
})

import { dirname } from "node:path"
import * as Effect from "effect/Effect"
import type { AgentName } from "../agents/agent.ts"
import { installedAgents, programOf } from "../agents/installed.ts"
import { checked, escapeMentions, type Launch } from "../agents/launch.ts"
import { Config } from "../config/config.ts"
import { withTilde } from "../config/locations.ts"
import { type Outcome, Refused } from "../errors.ts"
import { statIfPresent } from "../files.ts"
import type { Handoff } from "./handoff.ts"

/** Linux takes 128 KB in one argument. */
const MOST_ARGUMENT_BYTES = 100_000

type Pack = Pick<Handoff, "pack" | "file" | "folder" | "taskId">

export const launchOf = (
  platform: NodeJS.Platform,
  agent: AgentName,
  program: string,
  { pack, file, folder, taskId }: Pack,
): Launch => {
  // Windows takes 32 KB in a whole command line.
  const isInline = platform !== "win32" && Buffer.byteLength(escapeMentions(pack)) <= MOST_ARGUMENT_BYTES
  const prompt = isInline
    ? pack
    : `Read all of the hand-off in ${file} and continue the work that it describes.`
  // An empty one keeps out the task of an agent that is itself running this.
  const variables = { LEDGE_TASK: taskId ?? "" }
  switch (agent) {
    case "claude": {
      const sessionId = crypto.randomUUID()
      const command = [program, "--session-id", sessionId, isInline ? escapeMentions(prompt) : prompt]
      return { command, folder, variables, sessionId, linkTo: taskId }
    }
    case "codex":
      // A shared background server has an environment of its own, which outlives this session.
      return { command: [program, "--no-daemon", prompt], folder, variables }
    case "gemini": {
      const words = isInline
        ? ["-i", escapeMentions(prompt)]
        : ["--include-directories", dirname(file), "-i", prompt]
      return { command: [program, ...words], folder, variables }
    }
  }
}

/** How to start an agent from a pack. With none named, it is the first that is installed. */
export const planHandoff: (pack: Pack, named: AgentName | undefined) => Outcome<Launch, Config> =
  Effect.fnUntraced(function* (pack, named) {
    const settings = yield* (yield* Config).settings
    const agent = named ?? installedAgents(settings)[0]?.name ?? "claude"
    if (pack.taskId === undefined && statIfPresent(pack.folder) === undefined) {
      return yield* new Refused({
        message: `${withTilde(pack.folder)} no longer exists. Name a task to go on in its repo.`,
      })
    }
    return yield* checked(launchOf(process.platform, agent, programOf(agent, settings), pack))
  })

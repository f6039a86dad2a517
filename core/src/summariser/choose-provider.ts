import type { AgentName } from "../agents/agent.ts"
import { claudeProvider } from "../agents/claude/provider.ts"
import { programOf } from "../agents/installed.ts"
import type { Settings } from "../config/settings.ts"
import { Refused } from "../errors.ts"
import { anthropic } from "./apis/anthropic.ts"
import { ollama } from "./apis/ollama.ts"
import { openai } from "./apis/openai.ts"
import { httpProvider } from "./http.ts"
import type { Provider } from "./provider.ts"

const APIS = { anthropic, ollama, openai }

const configured = (settings: Settings, agents: ReadonlyArray<AgentName>): Provider => {
  const { provider, model } = settings.summariser
  if (provider === "none") throw new Refused({ message: "No model is called: summariser.provider is none." })
  if (provider !== "agent" && provider !== "claude") return httpProvider(APIS[provider], settings.summariser)
  const other = agents.find((agent) => agent !== "claude")
  if (provider === "agent" && other) {
    throw new Refused({ message: `No model reads ${other} sessions until you set summariser.provider.` })
  }
  const command = programOf("claude", settings)
  const program = Bun.which(command)
  if (program) return claudeProvider(program, model || undefined)
  throw new Refused({ message: `${command} is not on PATH. Install it, or set summariser.provider.` })
}

/** The provider for a prompt that draws on these agents' transcripts. Throws `Refused` when none may see it. */
export const chooseProvider = (settings: Settings, agents: ReadonlyArray<AgentName>): Provider => {
  const provider = configured(settings, agents)
  if (agents.length > 0 && !settings.privacy.capturePrompts) {
    throw new Refused({ message: "No model reads sessions while privacy.capturePrompts is off." })
  }
  const foreign = agents.find((agent) => !provider.trustedWith.includes(agent))
  if (foreign === undefined || settings.privacy.allowRemotePromptTransfer) return provider
  throw new Refused({
    message: `A ${foreign} session goes to ${provider.destination} only with privacy.allowRemotePromptTransfer.`,
  })
}

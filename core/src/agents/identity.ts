import type { AuthorIdentity } from "../store/journal.ts"
import { isSafeFileId } from "../store/task/identity.ts"
import type { AgentName } from "./agent.ts"

/** The variables through which each agent tells its shell commands their session. */
const SESSION_VARIABLES: ReadonlyArray<readonly [AgentName, string]> = [
  ["claude", "CLAUDE_CODE_SESSION_ID"],
  // In a sub-agent, only the first of these is the session at the top.
  ["codex", "CODEX_SESSION_ID"],
  ["codex", "CODEX_THREAD_ID"],
]

/** Who is running this command: an agent's session, or else the person. */
export const authorOf = (environment: NodeJS.ProcessEnv): AuthorIdentity => {
  for (const [name, variable] of SESSION_VARIABLES) {
    const sessionId = environment[variable]
    if (sessionId && isSafeFileId(sessionId)) return { name, sessionId }
  }
  return { name: environment.GEMINI_CLI === "1" ? "gemini" : "you" }
}

/** Gemini CLI tells its shell commands that they are its own, but not in which session. */
export const namesItsSession = (agent: AgentName): boolean =>
  SESSION_VARIABLES.some(([name]) => name === agent)

/** Codex runs Claude's plugin with Claude's variables, so the transcript's name is the surest sign. */
export const agentOfTranscript = (transcriptPath: string): AgentName => {
  if (/[/\\]rollout-[^/\\]*$/.test(transcriptPath)) return "codex"
  return /[/\\]chats[/\\]session-[^/\\]*$/.test(transcriptPath) ? "gemini" : "claude"
}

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

/**
 * The process of the agent that runs this hook. The hook's command line passes its shell's `$PPID`, but Git Bash
 * numbers processes its own way, so on Windows only Claude Code's word counts. Other agents may inherit that.
 */
export const agentPidOf = (
  platform: NodeJS.Platform,
  agent: AgentName | undefined,
  { LEDGE_AGENT_PID, CLAUDE_PID }: NodeJS.ProcessEnv,
): number | undefined =>
  Number(platform === "win32" ? agent === "claude" && CLAUDE_PID : LEDGE_AGENT_PID) || undefined

/** What else ties a process to the session or project that started it. */
const SESSION_TRACES = [
  "CLAUDE_PROJECT_DIR",
  "CLAUDE_ENV_FILE",
  "CLAUDE_PID",
  "GEMINI_CLI",
  "GEMINI_SESSION_ID",
]

/** The environment for a child that must not pass for the session that Ledge is running in. */
export const withoutSession = (environment: NodeJS.ProcessEnv): NodeJS.ProcessEnv => {
  const names = [...SESSION_VARIABLES.map(([, variable]) => variable), ...SESSION_TRACES]
  return Object.fromEntries(Object.entries(environment).filter(([name]) => !names.includes(name)))
}

/** Gemini CLI tells its shell commands that they are its own, but not in which session. */
export const namesItsSession = (agent: AgentName): boolean =>
  SESSION_VARIABLES.some(([name]) => name === agent)

/** Codex runs Claude's plugin with Claude's variables, so the transcript's name is the surest sign. */
export const agentOfTranscript = (transcriptPath: string): AgentName => {
  if (/[/\\]rollout-[^/\\]*$/.test(transcriptPath)) return "codex"
  return /[/\\]chats[/\\]session-[^/\\]*$/.test(transcriptPath) ? "gemini" : "claude"
}

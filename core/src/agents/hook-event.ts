import { Refused } from "../errors.ts"
import type { AgentName } from "./agent.ts"
import { agentOfTranscript } from "./identity.ts"
import { type Fields, fieldsOf, parseFields, stringOf } from "./loose.ts"

// Hooks run around every tool call, so this does without Schema, which takes longer to load than they do to run.

export type HookKind = "start" | "prompt" | "tool-end" | "wait" | "turn-end" | "compact" | "end"

/** What an agent waits for: leave to use a tool, an answer, or simply the next prompt. */
export type Wait = "permission" | "question" | "input"

export interface HookEvent {
  /** `undefined` for an event that Ledge has no use for. */
  readonly kind: HookKind | undefined
  readonly name: string
  readonly agent: AgentName | undefined
  readonly sessionId: string | undefined
  readonly folder: string
  readonly transcriptPath: string | undefined
  /** A start in the middle of a session, after compaction. */
  readonly isRestart: boolean
  readonly wait: Wait | undefined
  readonly tool: string | undefined
  /** The task that the agent was started for, as by a hand-off. */
  readonly assignedTask: string | undefined
}

const KINDS: ReadonlyMap<string, HookKind> = new Map([
  ["SessionStart", "start"],
  ["UserPromptSubmit", "prompt"],
  ["BeforeAgent", "prompt"],
  ["PostToolUse", "tool-end"],
  ["AfterTool", "tool-end"],
  ["Stop", "turn-end"],
  ["AfterAgent", "turn-end"],
  ["PreCompact", "compact"],
  ["SessionEnd", "end"],
])

const NOTIFIED_WAITS: ReadonlyMap<unknown, Wait> = new Map([
  ["permission_prompt", "permission"],
  ["ToolPermission", "permission"],
  ["elicitation_dialog", "question"],
  ["elicitation_url_dialog", "question"],
  ["idle_prompt", "input"],
])

const waitOf = ({
  hook_event_name: name,
  tool_name: tool,
  notification_type: type,
}: Fields): Wait | undefined => {
  if (name === "PermissionRequest") return tool === "AskUserQuestion" ? "question" : "permission"
  return name === "Notification" ? NOTIFIED_WAITS.get(type) : undefined
}

export const decodeHookEvent = (input: string): HookEvent => {
  const payload = fieldsOf(parseFields(input))
  const name = stringOf(payload.hook_event_name)
  // The message must not quote the payload, and with it a prompt.
  if (name === undefined)
    throw new Refused({ message: `the payload (${input.length} characters) is not a hook's JSON` })
  const [path, wait] = [stringOf(payload.transcript_path), waitOf(payload)]
  const agent = path === undefined ? undefined : agentOfTranscript(path)
  // On resuming, Gemini names a file that it is about to delete.
  const isTemporary = agent === "gemini" && payload.source === "resume"
  return {
    kind: wait ? "wait" : KINDS.get(name),
    name,
    agent,
    sessionId: stringOf(payload.session_id),
    folder: stringOf(payload.cwd) ?? process.cwd(),
    transcriptPath: isTemporary ? undefined : path,
    isRestart: payload.source === "compact",
    wait,
    tool: stringOf(payload.tool_name),
    assignedTask: process.env.LEDGE_TASK || undefined,
  }
}

/** The one form of output that reaches the model in all three agents. */
export const encodeContext = (event: HookEvent, context: string): string =>
  JSON.stringify({ hookSpecificOutput: { hookEventName: event.name, additionalContext: context } })

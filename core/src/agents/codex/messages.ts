import { type Fields, stringOf, textOfParts } from "../loose.ts"
import { beginTurn, type CodexReading, idByPlace, joinResponse, stamp } from "./state.ts"

const MADE_UP = /^\s*(?:<(?:environment_context|user_instructions|turn_aborted)>|# AGENTS\.md instructions)/
/** The editor extensions put the open tabs and the selection before the request. */
const EDITOR_CONTEXT = /^# (?:Context from my IDE|Files mentioned)[\s\S]*?## My request for Codex:/
const TASK_HEADER = /^Message Type: NEW_TASK\n[\s\S]*?Payload:/
const SUMMARY_HEADER = /^Another language model started.*\n/

export const readPrompt = (message: string, { state, emit }: CodexReading): void => {
  if (MADE_UP.test(message)) return
  const text = message.replace(EDITOR_CONTEXT, "").trim()
  beginTurn(state, text)
  if (text)
    emit({ kind: "prompt", ...stamp(state, state.turn), text, isPlanMode: state.isPlanMode || undefined })
}

/** A sub-agent's orders. Their body is usually encrypted, which leaves the task's name. */
export const readAgentMessage = (item: Fields, reading: CodexReading): void => {
  const message = textOfParts(item.content)
  if (!TASK_HEADER.test(message)) return
  readPrompt(message.replace(TASK_HEADER, "").trim() || (stringOf(item.recipient) ?? ""), reading)
}

export const readModelText = (
  kind: "reply" | "reasoning",
  text: string,
  { state, emit }: CodexReading,
): void => {
  if (text) emit({ kind, ...stamp(state, idByPlace(state, text)), response: joinResponse(state), text })
}

export const readCompaction = (compacted: Fields, { state, emit }: CodexReading): void => {
  const text = (stringOf(compacted.message) ?? "").replace(SUMMARY_HEADER, "")
  emit({ kind: "compaction", ...stamp(state, idByPlace(state, text)), text })
  // The summary was a response of its own, though no tool answered it.
  state.isAnswered = true
}

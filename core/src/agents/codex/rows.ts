import { amountOf, type Fields, fieldsOf, stringOf, textOfParts, timeOf } from "../loose.ts"
import { readCall, readCallOutput } from "./calls.ts"
import { emitSpawn, readExecution, readFileChange } from "./effects.ts"
import { readAgentMessage, readCompaction, readModelText, readPrompt } from "./messages.ts"
import { beginTurn, type CodexReading, type CodexState, stamp } from "./state.ts"
import { readTokenCount, readUsageRecord } from "./usage.ts"

const readHeader = (header: Fields, state: CodexState): void => {
  const id = stringOf(header.id) ?? state.origin
  if (state.hasHeader) {
    // An old fork copies its ancestors' headers, the oldest last, and then their rows.
    if (state.turn === "") state.origin = id
    return
  }
  const spawn = fieldsOf(fieldsOf(fieldsOf(header.source).subagent).thread_spawn)
  const parent = stringOf(header.parent_thread_id) ?? stringOf(spawn.parent_thread_id)
  const root = stringOf(header.session_id)
  const { facts } = state
  facts.sessionId = parent && root && root !== id ? root : (parent ?? id)
  facts.subagent = parent && id
  facts.folder = state.workingFolder = stringOf(header.cwd)
  facts.branch = stringOf(fieldsOf(header.git).branch)
  facts.version = stringOf(header.cli_version)
  facts.begunAt = timeOf(header.timestamp)
  state.origin = id
  state.hasHeader = true
  state.firstOwnOrdinal = amountOf(header.subagent_history_start_ordinal)
  state.isTotalInherited = state.firstOwnOrdinal > 0 || Boolean(header.history_base)
}

const readTurnContext = (context: Fields, state: CodexState): void => {
  state.model = stringOf(context.model) ?? state.model
  state.workingFolder = stringOf(context.cwd) ?? state.workingFolder
  const { mode } = fieldsOf(context.collaboration_mode)
  if (mode !== undefined) state.isPlanMode = mode === "plan"
}

const readResponseItem = (item: Fields, reading: CodexReading): void => {
  const type = String(item.type)
  if (type.endsWith("_call")) readCall(item, reading)
  else if (type.endsWith("_output")) readCallOutput(item, reading)
  else if (type === "agent_message") readAgentMessage(item, reading)
  else if (type === "message" && item.role === "assistant") {
    reading.state.isTotalInherited = false
    readModelText("reply", textOfParts(item.content), reading)
  } else if (type === "reasoning" && reading.isFull)
    readModelText("reasoning", textOfParts(item.content) || textOfParts(item.summary), reading)
}

const readCompletedItem = (item: Fields, reading: CodexReading): void => {
  const id = stringOf(item.id) ?? ""
  if (item.type === "UserMessage") readPrompt(textOfParts(item.content), reading)
  else if (item.type === "CommandExecution") readExecution(id, item, reading)
  else if (item.type === "FileChange") readFileChange(id, item, reading)
  else if (item.type === "SubAgentActivity" && item.kind === "started")
    emitSpawn(reading, id, item.agent_thread_id, item.agent_path)
  else if (item.type === "Plan")
    reading.emit({ kind: "plan", ...stamp(reading.state, id), text: stringOf(item.text) ?? "", items: [] })
}

/** Prompts come from events, because the client's own messages also have the role of the user. */
const readEvent = (event: Fields, reading: CodexReading): void => {
  const { state } = reading
  const { type } = event
  const id = stringOf(event.call_id) ?? ""
  if (type === "item_completed") readCompletedItem(fieldsOf(event.item), reading)
  else if (type === "token_count") readTokenCount(event, reading)
  else if (type === "user_message") readPrompt(stringOf(event.message) ?? "", reading)
  else if (type === "exec_command_end") readExecution(id, event, reading)
  else if (type === "patch_apply_end") readFileChange(id, event, reading)
  else if (type === "collab_agent_spawn_end") emitSpawn(reading, id, event.new_thread_id, event.prompt)
  else if (type === "thread_name_updated") state.facts.title = stringOf(event.thread_name)
  else if (type === "task_started") {
    beginTurn(state, String(event.turn_id))
    state.isPlanMode = event.collaboration_mode_kind === "plan"
  }
}

/** The oldest format: a header, then response items with no envelope. */
const readBareRow = (row: Fields, reading: CodexReading): void => {
  const { state } = reading
  if (row.type === undefined && row.id !== undefined) readHeader(row, state)
  else if (row.role !== "user") readResponseItem(row, reading)
  else {
    const text = textOfParts(row.content)
    state.workingFolder ??= /^<environment_context>[\s\S]*?<cwd>(.+)<\/cwd>/.exec(text)?.[1]
    state.facts.folder ??= state.workingFolder
    readPrompt(text, reading)
  }
}

export const readRow = (row: Fields, reading: CodexReading): void => {
  const { state } = reading
  if (typeof row.ordinal === "number" && row.ordinal < state.firstOwnOrdinal) return
  state.at = timeOf(row.timestamp) ?? state.at
  const { type } = row
  const payload = fieldsOf(row.payload)
  if (row.payload === undefined) readBareRow(row, reading)
  else if (type === "event_msg") readEvent(payload, reading)
  else if (type === "response_item" && !fieldsOf(row.metadata).compaction_output)
    readResponseItem(payload, reading)
  else if (type === "token_usage_record") readUsageRecord(payload, reading)
  else if (type === "turn_context") readTurnContext(payload, state)
  else if (type === "compacted") readCompaction(payload, reading)
  else if (type === "session_meta") readHeader(payload, state)
}

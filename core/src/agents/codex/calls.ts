import { emitCommand, targetOf } from "../evidence.ts"
import { type Fields, fieldsOf, parseFields, stringOf } from "../loose.ts"
import { todosOf } from "../todos.ts"
import { commandLine, emitEdit, emitSpawn } from "./effects.ts"
import { type ToolOutput, toolOutputOf } from "./output.ts"
import { type CodexReading, type CodexState, idByPlace, joinResponse, type OpenCall, stamp } from "./state.ts"

const SHELL_TOOLS = new Set(["shell", "shell_command", "exec_command", "local_shell", "container.exec"])
const IS_PATCH = /^apply_?patch\b/
const PATCH_TARGET = /^\*\*\* (?:Add|Update|Delete) File: (.+)$/m
const PATCH_SUMMARY = /^Success\. Updated the following files:((?:\r?\n[AMD] .+)+)/m
const FAILURE =
  /^(?:unsupported call|Script failed|apply_patch verification failed|failed to |aborted)|^.{0,40}rejected by user/

/** A custom tool takes raw text, such as a patch or code mode's JavaScript. */
const inputOf = (item: Fields): Fields => {
  if (typeof item.input === "string") return { input: item.input }
  return typeof item.arguments === "string"
    ? parseFields(item.arguments)
    : fieldsOf(item.arguments ?? item.action)
}

const openCallOf = (id: string, tool: string, input: Fields, state: CodexState): OpenCall | undefined => {
  if (SHELL_TOOLS.has(tool)) {
    const text = commandLine(input.command ?? input.cmd)
    return { kind: "shell", id, text, folder: stringOf(input.workdir ?? input.working_directory) }
  }
  if (tool === "write_stdin") return state.open[`process ${input.session_id}`]
  if (tool === "apply_patch") return { kind: "patch" }
  if (tool === "update_plan") return { kind: "plan", items: todosOf(input.plan, "step") }
  if (tool === "spawn_agent") return { kind: "spawn", text: stringOf(input.task_name ?? input.message) ?? "" }
  return undefined
}

export const readCall = (item: Fields, { state, emit }: CodexReading): void => {
  const tool = stringOf(item.name) ?? String(item.type).replace(/_call$/, "")
  const input = inputOf(item)
  const id = stringOf(item.call_id) ?? stringOf(item.id) ?? idByPlace(state, JSON.stringify(input))
  const call = openCallOf(id, tool, input, state)
  if (call) state.open[id] = call
  const subject = call && "text" in call ? call.text : (stringOf(input.input) ?? targetOf(input))
  const text = PATCH_TARGET.exec(subject)?.[1] ?? subject.trimStart().split("\n", 1)[0] ?? ""
  state.isTotalInherited = false
  emit({ kind: "tool-call", ...stamp(state, id), response: joinResponse(state), tool, text, input })
}

const emitPatched = (reading: CodexReading, id: string, output: string, folder?: string): void => {
  for (const line of PATCH_SUMMARY.exec(output)?.[1]?.trim().split(/\r?\n/) ?? [])
    emitEdit(reading, id, line.slice(2), folder)
}

const closeCall = (id: string, call: OpenCall, output: ToolOutput, reading: CodexReading): void => {
  const { state, emit } = reading
  if (call.kind === "patch") emitPatched(reading, id, output.text)
  else if (call.kind === "spawn") {
    const { agent_id, task_name } = parseFields(output.text)
    if (agent_id ?? task_name) emitSpawn(reading, id, agent_id)
  } else if (call.kind === "plan") {
    if (output.text === "Plan updated")
      emit({ kind: "plan", ...stamp(state, id), text: "", items: call.items })
  } else if (output.exitCode !== undefined || output.process !== undefined) {
    if (output.process) state.open[`process ${output.process}`] = call
    if (/\bapply_?patch\b/.test(call.text)) emitPatched(reading, id, output.text, call.folder)
    if (IS_PATCH.test(call.text)) return
    const { text, exitCode } = output
    emitCommand(emit, { kind: "command", ...stamp(state, call.id), text: call.text, exitCode, output: text })
  }
}

export const readCallOutput = (item: Fields, reading: CodexReading): void => {
  const { state, emit, isFull } = reading
  state.isAnswered = true
  const id = stringOf(item.call_id)
  const call = id !== undefined && Object.hasOwn(state.open, id) ? state.open[id] : undefined
  if (id === undefined || !(call || isFull)) return
  const output = toolOutputOf(item.output)
  if (isFull) {
    const isError = output.exitCode === undefined ? FAILURE.test(output.text) : output.exitCode !== 0
    emit({ kind: "tool-result", ...stamp(state, id), text: output.text, isError })
  }
  if (call) closeCall(id, call, output, reading)
  delete state.open[id]
}

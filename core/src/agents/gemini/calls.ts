import type { Stamp } from "../events.ts"
import { emitCommand, pathFrom, targetOf } from "../evidence.ts"
import { type Fields, fieldsOf, listOf, stringOf, textOfParts, timeOf } from "../loose.ts"
import { todosOf } from "../todos.ts"
import { folderWithHash } from "./files.ts"
import { type GeminiReading, stamp, withoutHookContext } from "./state.ts"

const FINISHED = new Set<unknown>(["success", "error", "cancelled"])
const EDIT_TOOLS = new Set(["write_file", "replace"])
const SPAWN_TOOLS = new Set(["invoke_agent", "delegate_to_agent"])
const UNTRUSTED_TAGS = /^<untrusted_context>\n|\n<\/untrusted_context>$/g
/** The lines that follow a command's output. Newer versions leave out those with nothing to say. */
const STATUS_LINES =
  /(?:\nError: \(none\))?(?:\nExit Code: (.*))?(\nSignal: .*)?(?:\nBackground PIDs: .*)?(?:\nProcess Group PGID: .*)?$/
const STATUS_LENGTH = 300
const OUTPUT_LABEL = /^(?:Command: [\s\S]*?\nDirectory: .*\n)?Output: /

const responseOf = (call: Fields): Fields =>
  fieldsOf(fieldsOf(fieldsOf(listOf(call.result)[0]).functionResponse).response)

const resultOf = (call: Fields): string => {
  const { output, error } = responseOf(call)
  const text = stringOf(output) ?? stringOf(error) ?? textOfParts(call.result)
  return withoutHookContext(text).replace(UNTRUSTED_TAGS, "")
}

/** A failed command is still a successful call. Only the text tells. */
const shellResultOf = (result: string): { output: string; exitCode: number | undefined } => {
  const label = OUTPUT_LABEL.exec(result)?.[0]
  if (label === undefined) return { output: result, exitCode: undefined }
  const [status = "", code, signal] = STATUS_LINES.exec(result.slice(-STATUS_LENGTH)) ?? []
  const output = result.slice(label.length, result.length - status.length)
  const exitCode = Number(code ?? signal ?? 0)
  return {
    output: output === "(empty)" ? "" : output,
    exitCode: Number.isNaN(exitCode) ? undefined : exitCode,
  }
}

/** Where only the project's hash is known, any absolute path inside the project gives its folder away. */
const learnFolder = (tool: string, call: Fields, { state }: GeminiReading): void => {
  if (state.facts.folder !== undefined || state.projectHash === undefined) return
  const { file_path, absolute_path, dir_path, path } = fieldsOf(call.args)
  const written = EDIT_TOOLS.has(tool) ? /^.*? file: (.+)/.exec(resultOf(call))?.[1] : undefined
  const file = written ?? stringOf(file_path ?? absolute_path ?? dir_path ?? path)
  if (file) state.facts.folder = folderWithHash(file, state.projectHash)
}

const emitEffect = (tool: string, call: Fields, mark: Stamp, { state, emit }: GeminiReading): void => {
  const args = fieldsOf(call.args)
  if (tool === "run_shell_command") {
    const text = stringOf(args.command) ?? ""
    emitCommand(emit, { kind: "command", ...mark, text, ...shellResultOf(resultOf(call)) })
  } else if (EDIT_TOOLS.has(tool)) {
    const file = stringOf(fieldsOf(call.resultDisplay).filePath) ?? stringOf(args.file_path)
    if (file) emit({ kind: "edit", ...mark, text: pathFrom(state.facts.folder, file) })
  } else if (tool === "write_todos") {
    emit({ kind: "plan", ...mark, text: "", items: todosOf(args.todos, "description") })
  } else if (SPAWN_TOOLS.has(tool) || call.agentId !== undefined) {
    const text = stringOf(args.prompt ?? args.objective ?? args.agent_name) ?? tool
    emit({ kind: "subagent", ...mark, text, child: stringOf(call.agentId) })
  } else if (tool === "enter_plan_mode" || tool === "exit_plan_mode") {
    state.isPlanMode = tool === "enter_plan_mode"
  }
}

export const readCall = (call: Fields, message: Stamp, reading: GeminiReading): void => {
  const { state, emit, isFull } = reading
  const [tool, input] = [stringOf(call.name) ?? "unknown", fieldsOf(call.args)]
  const mark = stamp(state, String(call.id), timeOf(call.timestamp) ?? message.at)
  const text =
    (targetOf(input) || (stringOf(input.absolute_path ?? input.dir_path) ?? "")).split("\n", 1)[0] ?? ""
  emit({ kind: "tool-call", ...mark, at: message.at, response: message.key, tool, text, input })
  if (!FINISHED.has(call.status)) return
  learnFolder(tool, call, reading)
  const isDone = call.status === "success" && responseOf(call).error === undefined
  if (isFull) {
    const result = resultOf(call)
    const isError = !isDone || (tool === "run_shell_command" && Boolean(shellResultOf(result).exitCode))
    emit({ kind: "tool-result", ...mark, text: result, isError })
  }
  if (isDone) emitEffect(tool, call, mark, reading)
}

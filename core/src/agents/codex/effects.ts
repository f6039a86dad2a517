import { emitCommand, pathFrom } from "../evidence.ts"
import { type Fields, fieldsOf, listOf, stringOf } from "../loose.ts"
import { type CodexReading, stamp } from "./state.ts"

const SCRIPT_FLAG = /^(?:-l?c|-Command|\/c)$/i
const PLAIN_WORD = /^[\w@%+=:,./-]+$/

/** The script that a shell was given, or else the words as one would type them. */
export const commandLine = (command: unknown): string => {
  if (typeof command === "string") return command
  const words = listOf(command).map(String)
  const isScript = words.length <= 4 && /(?:sh|shell|cmd)(?:\.exe)?$/i.test(words[0] ?? "")
  if (isScript && SCRIPT_FLAG.test(words.at(-2) ?? "")) return words.at(-1) ?? ""
  return words.map((word) => (PLAIN_WORD.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(" ")
}

export const emitEdit = ({ state, emit }: CodexReading, id: string, file: string, folder?: string): void => {
  const text = pathFrom(pathFrom(state.workingFolder, folder ?? "."), file)
  emit({ kind: "edit", ...stamp(state, `${id} ${text}`), text })
}

// Newer versions also record what a call did in structured form. In code mode there is nothing else.

export const readExecution = (id: string, execution: Fields, { state, emit }: CodexReading): void => {
  delete state.open[id]
  if (execution.status === "declined") return
  emitCommand(emit, {
    kind: "command",
    ...stamp(state, id),
    text: commandLine(execution.command),
    exitCode: typeof execution.exit_code === "number" ? execution.exit_code : undefined,
    output: stringOf(execution.aggregated_output) ?? stringOf(execution.stdout) ?? "",
  })
}

export const readFileChange = (id: string, change: Fields, reading: CodexReading): void => {
  delete reading.state.open[id]
  if (change.status !== "completed" && change.success !== true) return
  for (const [file, detail] of Object.entries(fieldsOf(change.changes))) {
    emitEdit(reading, id, file)
    const destination = stringOf(fieldsOf(detail).move_path)
    if (destination) emitEdit(reading, id, destination)
  }
}

export const emitSpawn = (
  { state, emit }: CodexReading,
  id: string,
  child: unknown,
  name?: unknown,
): void => {
  const call = Object.hasOwn(state.open, id) ? state.open[id] : undefined
  delete state.open[id]
  const text = call?.kind === "spawn" ? call.text : (stringOf(name) ?? "")
  emit({ kind: "subagent", ...stamp(state, id), text, child: stringOf(child) })
}

import type { PlanItem, Stamp } from "../events.ts"
import { emitCommand, targetOf } from "../evidence.ts"
import { type Fields, fieldsOf, listOf, stringOf, textOfParts } from "../loose.ts"
import type { ClaudeReading, PendingCall } from "./state.ts"

type Outcome = "command" | "edit" | "subagent" | "task"

/** The tools whose results matter to more than an export. */
const OUTCOMES: ReadonlyMap<string, Outcome> = new Map([
  ["Bash", "command"],
  ["PowerShell", "command"],
  ["Edit", "edit"],
  ["MultiEdit", "edit"],
  ["Write", "edit"],
  ["NotebookEdit", "edit"],
  ["Agent", "subagent"],
  ["Task", "subagent"],
  ["TaskCreate", "task"],
])
/** Plan mode's own scratch file, which is no work on the project. */
const PLAN_FILE = /[/\\]\.claude[/\\]plans[/\\][^/\\]+$/
/** Errors that mean the command never ran. */
const NOT_RUN =
  /^(?:<tool_use_error>|The user doesn't want|Permission |\[Request interrupted|Claude requested)/

/** Whether a call's outcome is in the client's own account of it, which is often most of a transcript's bytes. */
export const needsDetails = (call: PendingCall | undefined): boolean =>
  call !== undefined && OUTCOMES.get(call.tool) !== "edit"

const statusOf = (status: unknown): PlanItem["status"] =>
  status === "completed" ? "done" : status === "in_progress" ? "active" : "pending"

const emitTasks = ({ state, emit }: ClaudeReading, origin: Stamp): void =>
  emit({ kind: "plan", ...origin, text: "", items: Object.values(state.tasks) })

const readPlanning = (tool: string, input: Fields, origin: Stamp, reading: ClaudeReading): void => {
  const { state, emit } = reading
  if (tool === "ExitPlanMode" && stringOf(input.plan)) {
    emit({ kind: "plan", ...origin, text: String(input.plan), items: [] })
  } else if (tool === "TodoWrite") {
    const items = listOf(input.todos)
      .map(fieldsOf)
      .map(({ content, status }) => ({ text: stringOf(content) ?? "", status: statusOf(status) }))
    emit({ kind: "plan", ...origin, text: "", items })
  } else if (tool === "TaskUpdate" && Object.hasOwn(state.tasks, String(input.taskId))) {
    const id = String(input.taskId)
    const { text, status } = state.tasks[id] as PlanItem
    if (input.status === "deleted") delete state.tasks[id]
    else
      state.tasks[id] = {
        text: stringOf(input.subject) ?? text,
        status: input.status ? statusOf(input.status) : status,
      }
    emitTasks(reading, origin)
  }
}

export const readToolUse = (block: Fields, row: Stamp, response: string, reading: ClaudeReading): void => {
  const key = stringOf(block.id) ?? row.key
  const tool = stringOf(block.name) ?? ""
  const input = fieldsOf(block.input)
  const { at, subagent } = row
  const text = stringOf(input.notebook_path) ?? stringOf(input.subject) ?? targetOf(input)
  reading.emit({ kind: "tool-call", key, at, subagent, response, tool, text, input })
  if (OUTCOMES.has(tool)) reading.state.pending[key] = { tool, text }
  else readPlanning(tool, input, { key, at, subagent }, reading)
}

interface Result {
  readonly output: string
  readonly isError: boolean
  /** The client's own structured account, beside what the model was shown. */
  readonly details: Fields
}

const readCommand = (text: string, result: Result, origin: Stamp, { emit }: ClaudeReading): void => {
  const { output, isError, details } = result
  if (isError && NOT_RUN.test(output)) return
  const isUnfinished = details.backgroundTaskId !== undefined || details.interrupted === true
  const failedWith = isError ? Number(/^(?:Error: )?Exit code (\d+)/.exec(output)?.[1] ?? 1) : 0
  let hasCommit = false
  emitCommand(
    (event) => {
      hasCommit ||= event.kind === "commit"
      emit(event)
    },
    { kind: "command", ...origin, text, output, exitCode: isUnfinished ? undefined : failedWith },
  )
  const { sha, branch } = fieldsOf(fieldsOf(details.gitOperation).commit)
  if (hasCommit || typeof sha !== "string") return
  emit({ kind: "commit", ...origin, key: `${origin.key} ${sha}`, sha, branch: stringOf(branch), text: "" })
}

const readOutcome = (
  { tool, text }: PendingCall,
  result: Result,
  origin: Stamp,
  reading: ClaudeReading,
): void => {
  const outcome = OUTCOMES.get(tool)
  if (outcome === "command") readCommand(text, result, origin, reading)
  else if (result.isError) return
  else if (outcome === "edit" && !PLAN_FILE.test(text)) reading.emit({ kind: "edit", ...origin, text })
  else if (outcome === "subagent") {
    reading.emit({ kind: "subagent", ...origin, text, child: stringOf(result.details.agentId) })
  } else if (outcome === "task") {
    const id = Number(fieldsOf(result.details.task).id ?? /#(\d+)/.exec(result.output)?.[1])
    reading.state.tasks[id] = { text, status: "pending" }
    emitTasks(reading, origin)
  }
}

export const readToolResult = (block: Fields, details: unknown, row: Stamp, reading: ClaudeReading): void => {
  const origin = { key: stringOf(block.tool_use_id) ?? row.key, at: row.at, subagent: row.subagent }
  const result = {
    output: textOfParts(block.content),
    isError: block.is_error === true,
    details: fieldsOf(details),
  }
  const { pending } = reading.state
  if (reading.isFull)
    reading.emit({ kind: "tool-result", ...origin, text: result.output, isError: result.isError })
  if (!Object.hasOwn(pending, origin.key)) return
  const call = pending[origin.key] as PendingCall
  delete pending[origin.key]
  readOutcome(call, result, origin, reading)
}

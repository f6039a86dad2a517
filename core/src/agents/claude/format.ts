import { existsSync, readdirSync } from "node:fs"
import { basename, join } from "node:path"
import { userHome } from "../../config/locations.ts"
import { amountOf, type Fields, fieldsOf, stringOf, timeOf } from "../loose.ts"
import type { TranscriptFormat } from "../transcript.ts"
import { claudeHome } from "./home.ts"
import { readAssistant, readPrompt, readUsage, readUser } from "./messages.ts"
import type { ClaudeReading, ClaudeState, Origin } from "./state.ts"

const SESSION_FILE = /^([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})\.jsonl$/
const SUBAGENT_FILE = /^agent-(.+)\.jsonl$/
/** The row's own type and what follows it, when nothing nested comes before it. */
const ROW_TYPE = /^\{(?:"\w+":(?:"[^"]*"|null|true|false),)*?"type":"([\w-]+)",/
const IDLE_PROGRESS = /^"data":\{(?:"type":"(?:bash|hook|mcp)_progress"|"message":\{"type":"user")/
const TOOL_RESULT = /^"message":\{"role":"user","content":\[\{"tool_use_id":/
const BULKY_BOOKKEEPING = new Set([
  "api-request-blob",
  "api-request",
  "api-request-shape",
  "file-history-snapshot",
])

const originOf = (row: Fields, state: ClaudeState): Origin => {
  const { facts } = state
  facts.currentFolder = stringOf(row.cwd) ?? facts.currentFolder
  facts.folder ??= facts.currentFolder
  facts.version = stringOf(row.version) ?? facts.version
  if (row.gitBranch !== "HEAD") facts.branch = stringOf(row.gitBranch) ?? facts.branch
  state.rows++
  return {
    key: stringOf(row.uuid) ?? `${facts.sessionId} ${facts.subagent} ${state.rows}`,
    at: state.at,
    subagent:
      facts.subagent ?? (row.isSidechain === true ? (stringOf(row.agentId) ?? "sidechain") : undefined),
  }
}

/** A sub-agent's own file may be gone, and then this is the only record of its tokens. */
const readProgress = (data: Fields, reading: ClaudeReading): void => {
  const nested = fieldsOf(data.message)
  const key = stringOf(fieldsOf(nested.message).id)
  if (nested.type !== "assistant" || key === undefined) return
  const at = timeOf(nested.timestamp) ?? reading.state.at
  readUsage(nested, { key, at, subagent: stringOf(data.agentId) ?? "sidechain" }, reading)
}

const readBookkeeping = (row: Fields, { state, emit }: ClaudeReading): void => {
  const { facts, at } = state
  const url = stringOf(row.prUrl)
  if (row.type === "custom-title" && stringOf(row.customTitle)) {
    facts.title = stringOf(row.customTitle)
    state.hasCustomTitle = true
  } else if (row.type === "ai-title" && !state.hasCustomTitle) {
    facts.title = stringOf(row.aiTitle) ?? facts.title
  } else if (row.type === "summary" && !state.hasCustomTitle && state.rows > 0) {
    // Those at the top of a file describe other sessions.
    facts.title = stringOf(row.summary) ?? facts.title
  } else if (row.type === "pr-link" && url) {
    emit({ kind: "pull", key: `${facts.sessionId} ${url}`, at, text: url })
  } else if (row.type === "cost-state" && at > 0) {
    const [counter, usd] = [String(row.startTime ?? facts.sessionId), amountOf(row.totalCostUSD)]
    if (usd > 0) emit({ kind: "cost", key: `${counter} ${usd}`, at, counter, usd })
  }
}

const read = (value: unknown, reading: ClaudeReading): void => {
  const [row, { state }] = [fieldsOf(value), reading]
  if (row.type === "progress") {
    readProgress(fieldsOf(row.data), reading)
    return
  }
  const at = timeOf(row.timestamp)
  state.facts.sessionId ??= stringOf(row.sessionId)
  // A branch starts with its parent's rows, and their times.
  if (row.forkedFrom === undefined && row.sessionId !== undefined) state.facts.begunAt ??= at
  const attachment = fieldsOf(row.attachment)
  const isQueued = attachment.type === "queued_command" && attachment.commandMode !== "task-notification"
  if (row.type === "user" || row.type === "assistant" || isQueued || row.type === "pr-link")
    state.at = at ?? state.at
  if (row.type === "user") readUser(row, originOf(row, state), reading)
  else if (row.type === "assistant") readAssistant(row, originOf(row, state), reading)
  else if (isQueued) readPrompt(attachment.prompt, row, originOf(row, state), reading)
  else readBookkeeping(row, reading)
}

export const claudeFormat: TranscriptFormat<ClaudeState> = {
  agent: "claude",
  folders: () =>
    [claudeHome(), ...(process.env.CLAUDE_CONFIG_DIR ? [] : [join(userHome(), ".config", "claude")])].map(
      (home) => join(home, "projects"),
    ),
  isTranscript: (path) => path.endsWith(".jsonl"),
  recognises: (value) => {
    const row = fieldsOf(value)
    return (row.type === "user" || row.type === "assistant") && typeof row.message === "object"
  },
  companions: (path) => {
    const folder = join(path.replace(/\.jsonl$/, ""), "subagents")
    const names = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: "utf8" }) : []
    return names.filter((name) => SUBAGENT_FILE.test(basename(name))).map((name) => join(folder, name))
  },
  begin: (path) => ({
    // A file can hold rows of the session that it continues, so its name is the surer id.
    facts: {
      sessionId: SESSION_FILE.exec(basename(path))?.[1],
      subagent: SUBAGENT_FILE.exec(basename(path))?.[1],
    },
    at: 0,
    rows: 0,
    hasCustomTitle: false,
    pending: {},
    tasks: {},
  }),
  skips: (head, { state, isFull }) => {
    const [start = "", type = ""] = ROW_TYPE.exec(head) ?? []
    if (type === "progress") return IDLE_PROGRESS.test(head.slice(start.length))
    if (type !== "user") return BULKY_BOOKKEEPING.has(type)
    return !isFull && TOOL_RESULT.test(head.slice(start.length)) && Object.keys(state.pending).length === 0
  },
  read,
}

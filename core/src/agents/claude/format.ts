import { existsSync, readdirSync } from "node:fs"
import { basename, join } from "node:path"
import { userHome } from "../../config/locations.ts"
import type { Stamp } from "../events.ts"
import { amountOf, type Fields, fieldsOf, stringOf, timeOf } from "../loose.ts"
import type { Cut, TranscriptFormat } from "../transcript.ts"
import { claudeHome } from "./home.ts"
import { readAssistant, readPrompt, readUsage, readUser } from "./messages.ts"
import type { ClaudeReading, ClaudeState } from "./state.ts"
import { needsDetails } from "./tools.ts"

const SESSION_FILE = /^([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})\.jsonl$/
const SUBAGENT_FILE = /^agent-(.+)\.jsonl$/
/** A row's own type, where nothing nested comes before it. It finds a useless row, a call's result or a sub-agent's reply. */
const OPENING = new RegExp(
  String.raw`^\{(?:"\w+":(?:"[^"]*"|null|true|false),)*?"type":"(?:${[
    String.raw`(api-request|file-history-snapshot|progress","data":\{(?:"type":"(?:bash|hook|mcp)_progress"|"message":\{"type":"user"))`,
    String.raw`user","message":\{"role":"user","content":\[\{"tool_use_id":"([\w-]+)"`,
    String.raw`(progress","data":\{"message")`,
  ].join("|")})`,
)
const BEFORE_DETAILS: Cut = { before: ',"toolUseResult":', closing: "}" }
const BEFORE_REPEATED_HISTORY: Cut = { before: ',"normalizedMessages":', closing: "}}" }

const originOf = (row: Fields, state: ClaudeState): Stamp => {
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
  const row = fieldsOf(value)
  const { state } = reading
  if (row.type === "progress") {
    readProgress(fieldsOf(row.data), reading)
    return
  }
  const at = timeOf(row.timestamp)
  state.facts.sessionId ??= stringOf(row.sessionId)
  // A fork starts with its parent's rows, and their times.
  if (row.forkedFrom === undefined && row.sessionId && row.sessionId === state.facts.sessionId)
    state.facts.begunAt ??= at
  const attachment = fieldsOf(row.attachment)
  const isQueued = attachment.type === "queued_command" && attachment.commandMode !== "task-notification"
  if (row.type === "user" || row.type === "assistant" || isQueued || row.type === "pr-link")
    state.at = at ?? state.at
  if (row.type === "user") readUser(row, originOf(row, state), reading)
  else if (row.type === "assistant") readAssistant(row, originOf(row, state), reading)
  else if (isQueued) readPrompt(attachment.prompt, row, originOf(row, state), reading)
  else readBookkeeping(row, reading)
}

const isWaiting = ({ pending }: ClaudeState): boolean => Object.keys(pending).length > 0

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
  isWaiting,
  skim: (head, { state, isFull }) => {
    const { 1: useless, 2: call, 3: nested } = OPENING.exec(head) ?? []
    if (useless) return "skip"
    if (nested) return BEFORE_REPEATED_HISTORY
    if (call === undefined) return undefined
    if (!isFull && !isWaiting(state)) return "skip"
    return needsDetails(state.pending[call]) ? undefined : BEFORE_DETAILS
  },
  read,
}

import { basename, join } from "node:path"
import { fieldsOf } from "../loose.ts"
import type { TranscriptFormat } from "../transcript.ts"
import { codexHome, isRollout, relatedRollouts, threadOfPath, threadTitles } from "./files.ts"
import { readRow } from "./rows.ts"
import type { CodexState } from "./state.ts"

const ENVELOPE = String.raw`^\{"timestamp":"[^"]*",(?:"ordinal":\d+,)?"type":"`
const ITEM = 'response_item","payload":\\{"type":"'
const EVENT = 'event_msg","payload":\\{"type":"'

/** Bookkeeping, and rows that repeat one which is read. */
const USELESS = new RegExp(
  `${ENVELOPE}(?:${[
    'world_state"',
    `${ITEM}(?:additional_tools"|ghost_snapshot"|message",(?:"id":"[^"]*",)?"role":"(?:developer|user)")`,
    `${EVENT}(?:agent_message|agent_reasoning|task_complete|thread_settings_applied|mcp_tool_call_end)"`,
    `${EVENT}item_completed",[^{]*"item":\\{"type":"(?:Reasoning|AgentMessage|McpToolCall)"`,
  ].join("|")})`,
)
const REASONING = new RegExp(`${ENVELOPE}${ITEM}reasoning"`)
const OUTPUT = new RegExp(`${ENVELOPE}${ITEM}\\w+_output",(?:"id":"[^"]*",)?"call_id":"([^"]+)"`)

export const codexFormat: TranscriptFormat<CodexState> = {
  agent: "codex",
  folders: () => ["sessions", "archived_sessions"].map((folder) => join(codexHome(), folder)),
  isTranscript: isRollout,
  recognises: (row) => {
    const fields = fieldsOf(row)
    return (
      fields.type === "session_meta" || ("id" in fields && "timestamp" in fields && "instructions" in fields)
    )
  },
  companions: relatedRollouts,
  titles: threadTitles,
  begin: (path) => ({
    facts: { sessionId: threadOfPath(path) },
    origin: threadOfPath(path) ?? basename(path),
    hasHeader: false,
    firstOwnOrdinal: 0,
    at: 0,
    model: "unknown",
    isPlanMode: false,
    turn: "",
    spent: 0,
    spentBefore: 0,
    isAnswered: false,
    hasUsageRecords: false,
    isTotalInherited: false,
    open: {},
  }),
  isWaiting: ({ open }) => Object.keys(open).length > 0,
  skim: (head, { state, isFull }) => {
    if (USELESS.test(head) || (!isFull && REASONING.test(head))) return "skip"
    const call = isFull ? undefined : OUTPUT.exec(head)?.[1]
    if (call === undefined) return undefined
    // That a tool answered is all that an output nobody waits for has to say.
    state.isAnswered = true
    return state.open[call] === undefined ? "skip" : undefined
  },
  read: (row, reading) => readRow(fieldsOf(row), reading),
}

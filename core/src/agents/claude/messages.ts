import type { Stamp } from "../events.ts"
import { amountOf, type Fields, fieldsOf, listOf, stringOf } from "../loose.ts"
import type { ClaudeReading } from "./state.ts"
import { readToolResult, readToolUse } from "./tools.ts"

/** Text that the client puts in the user's mouth. */
const MADE_UP =
  /^\s*(?:<(?:local-command-\w+|bash-\w+|task-notification|user-prompt-submit-hook|teammate-message)\b|\[Request interrupted by user|Caveat:|Stop hook)/
/** Context that the client puts in front of what was typed. */
const LEADING_CONTEXT = /^(?:\s*<(system-reminder|ide_\w+)>[\s\S]*?(?:<\/\1>|$))+/
/** Built-in commands that take words, but ask nothing of the agent. */
const CLIENT_COMMAND = /^\/?(?:compact|model|rename|resume|branch|effort|add-dir|config|export|mcp|plugin)$/
const SYNTHETIC_MODEL = "<synthetic>"

/** A slash command counts as a prompt only for the words given to it. */
const slashCommandOf = (text: string): string => {
  const name = /<command-name>([^<]*)</.exec(text)?.[1]
  const words = /<command-args>([\s\S]*?)<\/command-args>/.exec(text)?.[1]?.trim()
  return words && !CLIENT_COMMAND.test(name ?? "") ? `${name ?? ""} ${words}`.trim() : ""
}

const typedPartOf = (part: string): string => {
  if (/^\s*<command-(?:name|message)>/.test(part)) return slashCommandOf(part)
  const text = part.replace(LEADING_CONTEXT, "")
  return MADE_UP.test(text) ? "" : text.trim()
}

const blocksOf = (content: unknown): ReadonlyArray<Fields> =>
  typeof content === "string" ? [{ type: "text", text: content }] : listOf(content).map(fieldsOf)

export const readPrompt = (content: unknown, row: Fields, origin: Stamp, reading: ClaudeReading): void => {
  const parts = blocksOf(content).map(({ type, text }) =>
    type === "image" ? "[image]" : typedPartOf(stringOf(text) ?? ""),
  )
  const text = parts.filter(Boolean).join("\n")
  if (text !== "")
    reading.emit({ kind: "prompt", ...origin, text, isPlanMode: row.permissionMode === "plan" })
}

export const readUser = (row: Fields, origin: Stamp, reading: ClaudeReading): void => {
  const { content } = fieldsOf(row.message)
  const blocks = blocksOf(content)
  const results = blocks.filter(({ type }) => type === "tool_result")
  for (const block of results) readToolResult(block, row.toolUseResult, origin, reading)
  if (results.length > 0 || row.isMeta === true) return
  if (row.isCompactSummary === true) {
    reading.emit({
      kind: "compaction",
      ...origin,
      text: blocks.map(({ text }) => stringOf(text) ?? "").join("\n"),
    })
    return
  }
  // A call that is still open when the person speaks again was abandoned.
  if (origin.subagent === undefined) reading.state.pending = {}
  readPrompt(content, row, origin, reading)
}

/** Every row of one response repeats its usage, under the response's id. */
export const readUsage = (row: Fields, { key, at, subagent }: Stamp, { emit }: ClaudeReading): string => {
  const message = fieldsOf(row.message)
  const response = stringOf(message.id) ?? key
  if (message.usage === undefined || message.model === SYNTHETIC_MODEL) return response
  const usage = fieldsOf(message.usage)
  const tokens = {
    input: amountOf(usage.input_tokens),
    output: amountOf(usage.output_tokens),
    cacheRead: amountOf(usage.cache_read_input_tokens),
    cacheWrite: amountOf(usage.cache_creation_input_tokens),
  }
  emit({ kind: "usage", key: response, at, subagent, model: stringOf(message.model) ?? "", tokens })
  const usd = amountOf(row.costUSD)
  if (usd > 0) emit({ kind: "cost", key: response, at, subagent, counter: response, usd })
  return response
}

export const readAssistant = (row: Fields, origin: Stamp, reading: ClaudeReading): void => {
  const response = readUsage(row, origin, reading)
  const message = fieldsOf(row.message)
  if (message.model === SYNTHETIC_MODEL || row.isApiErrorMessage === true) return
  const { at, subagent } = origin
  const blocks = blocksOf(message.content)
  for (let index = 0; index < blocks.length; index++) {
    const block = fieldsOf(blocks[index])
    const key = index === 0 ? origin.key : `${origin.key} ${index}`
    const text = stringOf(block.text ?? block.thinking)?.trim()
    if (block.type === "tool_use") readToolUse(block, { key, at, subagent }, response, reading)
    else if (text && block.type === "text") reading.emit({ kind: "reply", key, at, subagent, response, text })
    else if (text && reading.isFull) reading.emit({ kind: "reasoning", key, at, subagent, response, text })
  }
}

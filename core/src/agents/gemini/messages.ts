import type { Stamp } from "../events.ts"
import { amountOf, type Fields, fieldsOf, listOf, stringOf, textOfParts, timeOf } from "../loose.ts"
import { readCall } from "./calls.ts"
import { type GeminiReading, stamp, withoutHookContext } from "./state.ts"

const MADE_UP =
  /^(?:<session_context>|System: (?:Please continue|Potential loop)|Here is (?:the user's editor context|a summary of changes in the user's editor))/
/** The summary may follow the summariser's own notes. */
const SUMMARY =
  /^(?:<scratchpad>[\s\S]*?<\/scratchpad>\s*)?(?:```\w*\s*)?<state_snapshot>([\s\S]*)<\/state_snapshot>/
/** An `@file` in a prompt brings the file's text with it. */
const REFERENCED_FILES = /(?:(?<!\s)\s+)?--- Content from referenced files ---[\s\S]*/

const readUserMessage = (message: Fields, mark: Stamp, { state, emit }: GeminiReading): void => {
  if (listOf(message.content).some((part) => fieldsOf(part).functionResponse)) return
  const sent = textOfParts(message.content)
  // The client's own nudges carry the prompt that they follow as their `displayContent`.
  if (MADE_UP.test(sent)) return
  const typed = textOfParts(message.displayContent) || sent
  const text = withoutHookContext(typed).replace(REFERENCED_FILES, "").trim()
  const summary = SUMMARY.exec(text)?.[1]
  if (summary !== undefined) {
    emit({ kind: "compaction", ...mark, text: summary.trim() })
    state.isRepeating = true
  } else if (text && !state.isRepeating) {
    emit({ kind: "prompt", ...mark, text, isPlanMode: state.isPlanMode || undefined })
  }
}

const thoughtsOf = (message: Fields): string =>
  listOf(message.thoughts)
    .map(fieldsOf)
    .map(({ subject, description }) =>
      [subject, description].flatMap((part) => stringOf(part)?.trim() || []).join(": "),
    )
    .join("\n\n")

const emitUsage = (message: Fields, mark: Stamp, { emit }: GeminiReading): void => {
  const counts = fieldsOf(message.tokens)
  const cacheRead = amountOf(counts.cached)
  const input = Math.max(0, amountOf(counts.input) + amountOf(counts.tool) - cacheRead)
  const output = amountOf(counts.output) + amountOf(counts.thoughts)
  if (input + output + cacheRead === 0) return
  const model = stringOf(message.model) ?? "unknown"
  emit({ kind: "usage", ...mark, model, tokens: { input, output, cacheRead, cacheWrite: 0 } })
}

const readModelMessage = (message: Fields, mark: Stamp, reading: GeminiReading): void => {
  const { content } = message
  // What the client writes in the model's name comes in parts, and names no model.
  if (Array.isArray(content) && message.model === undefined) return
  reading.state.isRepeating = false
  const thoughts = reading.isFull ? thoughtsOf(message) : ""
  if (thoughts) reading.emit({ kind: "reasoning", ...mark, response: mark.key, text: thoughts })
  const text = textOfParts(
    Array.isArray(content) ? content.filter((part) => !fieldsOf(part).thought) : content,
  )
  if (text.trim()) reading.emit({ kind: "reply", ...mark, response: mark.key, text })
  emitUsage(message, mark, reading)
  for (const call of listOf(message.toolCalls)) readCall(fieldsOf(call), mark, reading)
}

/** A message is written again as it gains calls and results. Its keys stay, so the last writing wins. */
export const readMessage = (message: Fields, reading: GeminiReading): void => {
  const { state } = reading
  const at = timeOf(message.timestamp) ?? state.at
  state.at = Math.max(state.at, at)
  const mark = stamp(state, String(message.id), at)
  if (message.type === "user") readUserMessage(message, mark, reading)
  else if (message.type === "gemini") readModelMessage(message, mark, reading)
}

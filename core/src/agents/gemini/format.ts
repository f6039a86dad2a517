import { basename, join } from "node:path"
import { type Fields, fieldsOf, listOf, stringOf, timeOf } from "../loose.ts"
import type { TranscriptFormat } from "../transcript.ts"
import { folderOfChat, geminiHome, isChat, parentOfChat, relatedChats } from "./files.ts"
import { readMessage } from "./messages.ts"
import type { GeminiReading, GeminiState } from "./state.ts"

/** A tool's result sent back to the model, which repeats the one in the call, and a touch of the clock. */
const USELESS =
  /^\{(?:"id":"[^"]*","timestamp":"[^"]*","type":"user","content":\[\{"functionResponse"|"\$set":\{"lastUpdated":"[^"]*"\}\})/

const readHeader = (header: Fields, { state, path }: GeminiReading): void => {
  const parent = parentOfChat(path)
  state.chat = stringOf(header.sessionId) ?? state.chat
  state.projectHash = stringOf(header.projectHash)
  state.facts.sessionId = parent ?? state.chat
  state.facts.subagent = parent && state.chat
  state.facts.begunAt ??= timeOf(header.startTime)
}

/** A whole list restates the model's context. What was already read stands, even if it is now left out. */
const readSessionFields = (fields: Fields, reading: GeminiReading): void => {
  const { state } = reading
  // A sub-agent's summary is its answer.
  if (state.facts.subagent === undefined) state.facts.title = stringOf(fields.summary) ?? state.facts.title
  if (fields.messages === undefined) return
  const readUntil = state.at
  for (const message of listOf(fields.messages).map(fieldsOf)) {
    if ((timeOf(message.timestamp) ?? Number.POSITIVE_INFINITY) > readUntil) readMessage(message, reading)
  }
  state.isRepeating = false
}

export const geminiFormat: TranscriptFormat<GeminiState> = {
  agent: "gemini",
  folders: () => [join(geminiHome(), "tmp")],
  isTranscript: isChat,
  recognises: (row) => "sessionId" in fieldsOf(row) && "projectHash" in fieldsOf(row),
  companions: relatedChats,
  begin: (path) => ({
    facts: { folder: folderOfChat(path) },
    chat: basename(path),
    at: 0,
    isPlanMode: false,
    isRepeating: false,
  }),
  skim: (head, { state }) =>
    USELESS.test(head) || (!state.isRepeating && head.startsWith('{"$patch"')) ? "skip" : undefined,
  // `$patch` and `$rewindTo` change what the model sees, not what was done, so they take nothing back.
  read: (row, reading) => {
    const fields = fieldsOf(row)
    if (fields.id !== undefined) readMessage(fields, reading)
    else if (fields.$patch !== undefined) reading.state.isRepeating = false
    else if (fields.$set !== undefined) readSessionFields(fieldsOf(fields.$set), reading)
    else if (fields.sessionId !== undefined) {
      readHeader(fields, reading)
      readSessionFields(fields, reading)
    }
  },
}

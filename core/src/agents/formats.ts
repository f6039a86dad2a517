import type { AgentName } from "./agent.ts"
import { claudeFormat } from "./claude/format.ts"
import { codexFormat } from "./codex/format.ts"
import { geminiFormat } from "./gemini/format.ts"
import { readRows, startCursor } from "./rows.ts"
import type { TranscriptFormat } from "./transcript.ts"

export const FORMATS: Readonly<Record<AgentName, TranscriptFormat>> = {
  claude: claudeFormat,
  codex: codexFormat,
  gemini: geminiFormat,
}

const MAX_ROWS_SNIFFED = 200

/** Whose transcript this is, judging by its first rows. */
export const recogniseAgent = async (path: string): Promise<AgentName | undefined> => {
  let found: TranscriptFormat | undefined
  const cursor = startCursor()
  const read = (row: unknown): void => {
    found ??= Object.values(FORMATS).find((format) => format.recognises(row))
  }
  for await (const _ of readRows(path, { read }, cursor)) if (found || cursor.lines > MAX_ROWS_SNIFFED) break
  return found?.agent
}

import type { Stamp } from "../events.ts"
import type { ReaderState, Reading } from "../transcript.ts"

export interface GeminiState extends ReaderState {
  /** The id in this file's header. It prefixes keys, since message and call ids recur between sessions. */
  chat: string
  projectHash?: string | undefined
  /** The latest message's time. */
  at: number
  isPlanMode: boolean
  /** After a summary, the messages that it spared are written again under new ids. */
  isRepeating: boolean
}

export type GeminiReading = Reading<GeminiState>

export const stamp = ({ chat, facts }: GeminiState, id: string, at: number): Stamp => ({
  key: `${chat} ${id}`,
  at,
  subagent: facts.subagent,
})

const HOOK_CONTEXT = /(?:(?<!\s)\s+)?<hook_context>[\s\S]*?<\/hook_context>\s*/g

/** What hooks said is joined to prompts and tool results. */
export const withoutHookContext = (text: string): string => text.replace(HOOK_CONTEXT, "")

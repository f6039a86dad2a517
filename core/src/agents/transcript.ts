import type { AgentName } from "./agent.ts"
import type { SessionEvent } from "./events.ts"

/** What a transcript says of its session. A reader fills it in as it learns. */
export interface SessionFacts {
  /** For a sub-agent's file, the id of the session at the top. */
  sessionId?: string | undefined
  /** Where the session started. */
  folder?: string | undefined
  /** Where it is working now, if that can change. */
  currentFolder?: string | undefined
  /** The latest. */
  branch?: string | undefined
  title?: string | undefined
  /** The client's version. */
  version?: string | undefined
  /** Set when the whole file is a sub-agent's. */
  subagent?: string | undefined
  /** When the file was begun, if it says. Of files that share history, the oldest is taken as the original. */
  begunAt?: number | undefined
}

/**
 * All that a reader remembers between rows. It is saved as JSON so that reading can resume, and so it must
 * stay small, and hold conversation text only in properties named `text`, which are redacted on the way.
 */
export interface ReaderState {
  readonly facts: SessionFacts
}

export interface Reading<State> {
  readonly path: string
  readonly state: State
  readonly emit: (event: SessionEvent) => void
  /** Whether reasoning and tool results are wanted. History keeps neither, so it saves the work. */
  readonly isFull: boolean
}

/** A bulky property that ends all that is wanted of a row, and the brackets that are open before it. */
export interface Cut {
  readonly before: string
  readonly closing: string
}

/** Skip the line, stop parsing at a cut, or parse it all. */
export type Skim = "skip" | Cut | undefined

/** One agent's files. Nothing outside its folder under `agents/` knows more of the format than this. */
export interface TranscriptFormat<State extends ReaderState = ReaderState> {
  readonly agent: AgentName
  /** The folders under which the agent keeps transcripts, at any depth. */
  folders(): ReadonlyArray<string>
  /** Whether a file under one of those folders is a transcript. */
  isTranscript(path: string): boolean
  /** Whether a row, or a whole `.json` document, is this agent's. For files found anywhere else. */
  recognises(row: unknown): boolean
  /** Other transcripts that belong to the same session as this one, such as its sub-agents'. */
  companions?(path: string): ReadonlyArray<string>
  /** Titles that the agent keeps outside its transcripts, by session id. */
  titles?(): ReadonlyMap<string, string>
  /** The state before the first row. */
  begin(path: string): State
  /** Whether the state holds a call whose outcome is still to come. */
  isWaiting?(state: State): boolean
  /** What of a line can go unparsed, judging by its first few hundred bytes. It only saves time. */
  skim(head: string, reading: Reading<State>): Skim
  /** Takes one parsed line, or the whole document of a `.json` file. If it throws, the line counts as bad. */
  read(row: unknown, reading: Reading<State>): void
}

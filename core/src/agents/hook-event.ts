import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { type Outcome, Refused } from "../errors.ts"
import type { AgentName } from "./agent.ts"
import { agentOfTranscript } from "./identity.ts"

const OptionalText = Schema.optional(Schema.NullOr(Schema.String))

/** The fields that all three agents send. */
const Payload = Schema.fromJsonString(
  Schema.Struct({
    hook_event_name: Schema.String,
    session_id: OptionalText,
    cwd: OptionalText,
    transcript_path: OptionalText,
    source: OptionalText,
  }),
)

export interface HookEvent {
  /** `undefined` for an event that Ledge has no use for. */
  readonly kind: "start" | "turn-end" | "compact" | "end" | undefined
  readonly name: string
  readonly agent: AgentName | undefined
  readonly sessionId: string | undefined
  readonly folder: string
  readonly transcriptPath: string | undefined
  /** The task that the agent was started for, as by a hand-off. */
  readonly assignedTask: string | undefined
}

const KINDS: ReadonlyMap<string, HookEvent["kind"]> = new Map([
  ["SessionStart", "start"],
  ["Stop", "turn-end"],
  ["AfterAgent", "turn-end"],
  ["PreCompact", "compact"],
  ["SessionEnd", "end"],
])

export const decodeHookEvent = (input: string): Outcome<HookEvent> =>
  Schema.decodeEffect(Payload)(input).pipe(
    // The parser's own message could quote the payload, and with it a prompt.
    Effect.mapError(
      () => new Refused({ message: `the payload (${input.length} characters) is not a hook's JSON` }),
    ),
    Effect.map(({ hook_event_name: name, session_id, cwd, transcript_path, source }) => {
      const agent = transcript_path ? agentOfTranscript(transcript_path) : undefined
      // On resuming, Gemini names a file that it is about to delete.
      const isTemporary = agent === "gemini" && source === "resume"
      return {
        kind: KINDS.get(name),
        name,
        agent,
        sessionId: session_id ?? undefined,
        folder: cwd || process.cwd(),
        transcriptPath: (!isTemporary && transcript_path) || undefined,
        assignedTask: process.env.LEDGE_TASK || undefined,
      }
    }),
  )

/** The one form of output that reaches the model in all three agents. */
export const encodeContext = (event: HookEvent, context: string): string =>
  JSON.stringify({ hookSpecificOutput: { hookEventName: event.name, additionalContext: context } })

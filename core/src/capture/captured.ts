import * as Option from "effect/Option"
import * as Schema from "effect/Schema"
import type { SessionRecord } from "../store/session-record.ts"

const Text = Schema.optional(Schema.String)

/** What capture adds to a session's record. It is apart so that a hook, which keeps these unread, loads less. */
const Captured = Schema.suspend(() =>
  Schema.Struct({
    branch: Text,
    /** The commit that was checked out when the session was last at work. */
    head: Text,
    pulls: Schema.optional(Schema.Array(Schema.String)),
    /** Commands whose latest run failed, oldest first. */
    failing: Schema.optional(
      Schema.Array(Schema.Struct({ command: Schema.String, exitCode: Schema.Finite })),
    ),
    lastTest: Schema.optional(Schema.Struct({ command: Schema.String, passed: Schema.Boolean })),
    /** The agent's own plan in prose, and its to-do list. */
    plan: Text,
    todos: Schema.optional(Schema.Array(Schema.Struct({ text: Schema.String, status: Schema.String }))),
    lastReply: Text,
    /** The time of the latest event that these facts take in. */
    factsThrough: Schema.optional(Schema.Finite),

    // The rest is from the last time that a model summarised the session.
    model: Text,
    intent: Text,
    capturedAt: Text,
    capturedLines: Schema.optional(Schema.Finite),
    summarisedThrough: Schema.optional(Schema.Finite),
    autoCreatedTask: Schema.optional(Schema.Boolean),
    stepsAdded: Schema.optional(Schema.Array(Schema.String)),
    notesAdded: Schema.optional(Schema.Array(Schema.String)),
  }),
)

export type Captured = typeof Captured.Type
export type CapturedSession = SessionRecord & Captured

export const withCaptured = (record: SessionRecord): CapturedSession => {
  if (Schema.is(Captured)(record)) return record
  // One field of the wrong type, as a hand edit may leave, costs only itself.
  const sound = Object.entries(record).filter(([name, value]) =>
    Option.isSome(Schema.decodeUnknownOption(Captured)({ [name]: value })),
  )
  return Object.fromEntries(sound) as unknown as CapturedSession
}

/** Opens each paragraph that capture adds to a task's notes. */
export const MODEL_MARK = "(model-written)"

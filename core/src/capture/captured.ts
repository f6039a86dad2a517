import { type FieldsOf, flag, list, maybe, number, soundFields, struct, text } from "../shape.ts"
import type { SessionRecord } from "../store/session-record.ts"

/** What capture adds to a session's record. */
const CAPTURED = {
  branch: maybe(text),
  /** The commit that was checked out when the session was last at work. */
  head: maybe(text),
  pulls: maybe(list(text)),
  /** Commands whose latest run failed, oldest first. */
  failing: maybe(list(struct({ command: text, exitCode: number }))),
  lastTest: maybe(struct({ command: text, passed: flag })),
  /** The agent's own plan in prose, and its to-do list. */
  plan: maybe(text),
  todos: maybe(list(struct({ text: text, status: text }))),
  lastReply: maybe(text),
  /** The time of the latest event that these facts take in. */
  factsThrough: maybe(number),

  // The rest is from the last time that a model summarised the session.
  model: maybe(text),
  intent: maybe(text),
  capturedAt: maybe(text),
  capturedLines: maybe(number),
  summarisedThrough: maybe(number),
  autoCreatedTask: maybe(flag),
  stepsAdded: maybe(list(text)),
  notesAdded: maybe(list(text)),
}

export type Captured = FieldsOf<typeof CAPTURED>
export type CapturedSession = SessionRecord & Captured

export const withCaptured = (record: SessionRecord): CapturedSession =>
  soundFields(CAPTURED, record) as CapturedSession

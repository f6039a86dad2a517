import type { EventKind, PlanItem, SessionEvent } from "../agents/events.ts"
import { ifPossible } from "../thrown.ts"
import { type Intent, intentOf, type Phase, runsTests } from "./activity.ts"
import type { Privacy } from "./privacy.ts"

/** What only some kinds have. */
export interface Detail {
  readonly exitCode?: number | undefined
  /** The end of a command's output, kept when it failed or ran tests. */
  readonly output?: string | undefined
  readonly isTest?: boolean | undefined
  readonly branch?: string | undefined
  readonly items?: ReadonlyArray<PlanItem>
  readonly usd?: number
}

/** An event as history keeps it: redacted, shortened, and flat. */
export interface StoredEvent {
  readonly key: number
  readonly at: number
  readonly kind: EventKind
  readonly subagent: string | null
  readonly phase: Phase
  readonly intent: Intent | null
  /** The key of the usage of the response that this is part of. */
  readonly response: number | null
  /** A tool, a model, a commit's id, a sub-agent's id or a cost's counter. */
  readonly name: string | null
  readonly text: string | null
  /** A `Detail`, as JSON. */
  readonly detail: string | null
  readonly input: number
  readonly output: number
  readonly cacheRead: number
  readonly cacheWrite: number
}

export const STORED_FIELDS = [
  "key",
  "at",
  "kind",
  "text",
  "subagent",
  "phase",
  "intent",
  "response",
  "name",
  "detail",
  "input",
  "output",
  "cacheRead",
  "cacheWrite",
] as const satisfies ReadonlyArray<keyof StoredEvent>

/** The values of those fields, which cross processes and enter the database twice as fast without their names. */
export type PackedEvent = readonly [
  key: number,
  at: number,
  kind: EventKind,
  text: string | null,
  ...rest: Array<string | number | null>,
]

/** Spelled out in the order of `STORED_FIELDS`, since looking each up by name takes a tenth of a sync's reading. */
export const pack = (event: StoredEvent): PackedEvent => [
  event.key,
  event.at,
  event.kind,
  event.text,
  event.subagent,
  event.phase,
  event.intent,
  event.response,
  event.name,
  event.detail,
  event.input,
  event.output,
  event.cacheRead,
  event.cacheWrite,
]

export const unpack = (values: PackedEvent): StoredEvent =>
  Object.fromEntries(STORED_FIELDS.map((field, index) => [field, values[index]])) as unknown as StoredEvent

const PROSE_CHARACTERS = 32_000
const COMMAND_CHARACTERS = 2000
const LINE_CHARACTERS = 300
const OUTPUT_CHARACTERS = 600
const MAX_PLAN_ITEMS = 100

/** 53 bits, the most that a number holds exactly. Stored keys depend on this, so it can never change. */
export const keyOf = (agent: string, kind: EventKind, key: string): number =>
  Number(Bun.hash.xxHash3(`${agent} ${kind} ${key}`) >> 11n)

const contentOf = (
  event: SessionEvent,
  privacy: Privacy,
): readonly [text: string | null, name?: string | undefined, Detail?] => {
  switch (event.kind) {
    case "usage":
      return [null, event.model]
    case "cost":
      return [null, event.counter, { usd: event.usd }]
    case "tool-call":
      return [privacy.words(event.text, LINE_CHARACTERS), event.tool]
    case "subagent":
      return [privacy.words(event.text, LINE_CHARACTERS), event.child]
    case "edit":
    case "pull":
      return [privacy.fact(event.text, COMMAND_CHARACTERS)]
    case "commit":
      return [
        privacy.words(event.text, LINE_CHARACTERS),
        event.sha,
        { branch: event.branch && privacy.fact(event.branch, LINE_CHARACTERS) },
      ]
    case "command": {
      const { exitCode } = event
      const isTest = runsTests(event.text) || undefined
      const output = exitCode || isTest ? privacy.ending(event.output, OUTPUT_CHARACTERS) : undefined
      return [privacy.words(event.text, COMMAND_CHARACTERS), undefined, { exitCode, isTest, output }]
    }
    case "plan": {
      const items = event.items
        .slice(0, MAX_PLAN_ITEMS)
        .map(({ text, status }) => ({ text: privacy.words(text, LINE_CHARACTERS), status }))
      return [privacy.words(event.text, PROSE_CHARACTERS), undefined, { items }]
    }
    default:
      return [privacy.words(event.text, PROSE_CHARACTERS)]
  }
}

export const toStored = (agent: string, event: SessionEvent, phase: Phase, privacy: Privacy): StoredEvent => {
  const [text, name, detail] = contentOf(event, privacy)
  const tokens = event.kind === "usage" ? event.tokens : undefined
  const response = event.kind === "reply" || event.kind === "tool-call" ? event.response : undefined
  return {
    key: keyOf(agent, event.kind, event.key),
    at: Math.trunc(event.at),
    kind: event.kind,
    subagent: event.subagent ?? null,
    phase,
    intent: ((event.kind === "edit" || event.kind === "command") && intentOf(event)) || null,
    response: response === undefined ? null : keyOf(agent, "usage", response),
    name: name ?? null,
    text,
    detail: detail ? JSON.stringify(detail) : null,
    input: tokens?.input ?? 0,
    output: tokens?.output ?? 0,
    cacheRead: tokens?.cacheRead ?? 0,
    cacheWrite: tokens?.cacheWrite ?? 0,
  }
}

/** `kept`, with the largest figures of the two. Early rows of a response hold partial ones. */
export const withLargestTokens = (kept: StoredEvent, other: StoredEvent): StoredEvent => ({
  ...kept,
  input: Math.max(kept.input, other.input),
  output: Math.max(kept.output, other.output),
  cacheRead: Math.max(kept.cacheRead, other.cacheRead),
  cacheWrite: Math.max(kept.cacheWrite, other.cacheWrite),
})

/** A later version of an event in the same file, in the place of the earlier. */
export const revised = (earlier: StoredEvent, later: StoredEvent): StoredEvent =>
  withLargestTokens({ ...later, at: earlier.at, phase: earlier.phase }, earlier)

export const detailOf = ({ detail }: Pick<StoredEvent, "detail">): Detail =>
  // SQLite does not notice damage within a value.
  ifPossible(() => JSON.parse(detail ?? "{}")) ?? {}

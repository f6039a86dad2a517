import { MINUTE } from "../durations.ts"
import { Coverage } from "../history/tally.ts"
import type { LogEntry, Reference } from "./records.ts"

export type Span = readonly [start: number, end: number]

/** An entry while it is being joined to others. Times are epoch milliseconds, and lie within one local day. */
export interface Fact extends Omit<LogEntry, "start" | "end" | "precision" | "activeSeconds"> {
  readonly at: number
  readonly precision?: LogEntry["precision"] | undefined
  /** The time that it took. */
  readonly spans?: ReadonlyArray<Span> | undefined
  /** It came from `log add`. */
  readonly isLogged?: boolean | undefined
  readonly sessionId?: string | undefined
  /** For a commit or pull request, when it reached the default branch. */
  readonly landedAt?: number | undefined
  readonly isUnpushed?: boolean | undefined
  /** The part of the repository that a commit is about, and a measure of the files that it changed. */
  readonly area?: string | undefined
  readonly size?: number | undefined
  /** The pull request that a commit belongs to. */
  readonly pull?: Reference | undefined
}

/** A longer pause ends a unit of work. */
export const PAUSE_MILLISECONDS = 90 * MINUTE

export const endOf = ({ at, spans }: Fact): number => spans?.at(-1)?.[1] ?? at

export const nextMidnight = (at: number): number => new Date(at).setHours(24, 0, 0, 0)

/** Parallel work counts once. */
export const activeSecondsOf = (facts: ReadonlyArray<Fact>): number => {
  const coverage = new Coverage()
  for (const span of facts.flatMap(({ spans }) => spans ?? []).sort((left, right) => left[0] - right[0]))
    coverage.add(...span)
  return Math.round(coverage.milliseconds / 1000)
}

export const ofKind = (facts: ReadonlyArray<Fact>, kind: string): Array<Fact> =>
  facts.filter((fact) => fact.kind === kind)

export const distinct = (references: ReadonlyArray<Reference>): Array<Reference> => [
  ...new Map(references.map((reference) => [`${reference.kind} ${reference.id}`, reference])).values(),
]

export const referencesOf = (facts: ReadonlyArray<Fact>): Array<Reference> =>
  distinct(facts.flatMap(({ references, pull }) => (pull ? [...references, pull] : references)))

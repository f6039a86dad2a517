import { dayAt } from "../calendar.ts"
import { DAY } from "../durations.ts"
import { holds, plain, proseOf, snippetOf, type Term } from "./query.ts"
import type { Hit } from "./records.ts"
import type { Scope, SessionRow } from "./scope.ts"
import { labelOf } from "./sessions.ts"

/** A session's best event for one FTS5 query. */
interface Best {
  readonly session: number
  readonly event: number
  readonly strength: number
}

/** What the person said, and what a commit says, tell more of a session's subject than the rest. */
const KIND_WEIGHT =
  "CASE kind WHEN 'prompt' THEN 1.5 WHEN 'commit' THEN 1.3 WHEN 'command' THEN 0.7 ELSE 1 END"
/** What a model writes. In a prompt or a command, a star is a star. */
const MARKDOWN_KINDS = ["reply", "reasoning", "plan", "compaction"]
const TITLE_STRENGTH = 1.5
const HALF_LIFE_MILLISECONDS = 90 * DAY

/** Strengths are relative to the best of all, so that each term counts alike. */
const bestBySession = ({ database, start, end }: Scope, match: string): Map<number, Best> => {
  const rows = database
    .query(
      `SELECT session, n, max(-rank * ${KIND_WEIGHT}), count(*) FROM words JOIN events ON n = words.rowid
       WHERE words MATCH ? AND at >= ? AND at < ? GROUP BY session`,
    )
    .values(match, start, end) as Array<[session: number, event: number, relevance: number, count: number]>
  const top = rows.reduce((most, row) => Math.max(most, row[2]), Number.MIN_VALUE)
  return new Map(
    rows.map(([session, event, relevance, count]) => [
      session,
      { session, event, strength: relevance / top + Math.log10(count) / 4 },
    ]),
  )
}

const hitOf = (
  scope: Scope,
  row: SessionRow,
  best: Best | undefined,
  terms: ReadonlyArray<Term>,
  score: number,
): Hit => {
  const { id, ...label } = labelOf(scope, row)
  const event = scope.database
    .query<{ kind: string; text: string; at: number; turn: number }, [number]>(
      `SELECT kind, text, at, (SELECT count(*) FROM events WHERE session = hit.session AND at <= hit.at
         AND kind = 'prompt' AND subagent IS NULL) AS turn FROM events AS hit WHERE n = ?`,
    )
    .get(best?.event ?? 0)
  const day = dayAt(event?.at ?? row.ended ?? 0)
  const text = event?.text ?? label.title
  return {
    kind: "session",
    sessionId: id,
    ...label,
    turn: event?.turn,
    day,
    ...snippetOf(MARKDOWN_KINDS.includes(event?.kind ?? "") ? proseOf(text, terms) : text, terms),
    score,
  }
}

/** The sessions that hold every term, in any of their messages. Those with all in one message rank higher. */
export const searchSessions = (
  scope: Scope,
  terms: ReadonlyArray<Term>,
  limit: number,
  now: number,
): Array<Hit> => {
  const matches = terms.flatMap(({ match }) => match ?? [])
  if (matches.length === 0) return []
  const each = matches.map((match) => bestBySession(scope, match))
  const together = matches.length > 1 ? bestBySession(scope, matches.join(" ")) : each[0]
  return [...scope.sessions.values()]
    .flatMap((row) => {
      const title = plain(row.title ?? "")
      const strengths = terms.map(
        (term, index) =>
          (each[index]?.get(row.n)?.strength ?? 0) + (title && holds(title, term) ? TITLE_STRENGTH : 0),
      )
      if (row.started === null || strengths.includes(0)) return []
      const joint = together?.get(row.n)
      const mean = strengths.reduce((sum, strength) => sum + strength) / strengths.length
      const freshness = 0.5 ** (Math.max(0, now - (row.ended ?? 0)) / HALF_LIFE_MILLISECONDS)
      const score = (mean + (joint?.strength ?? 0)) * (0.4 + 0.1 * freshness)
      return { row, score, best: joint ?? each.map((found) => found.get(row.n)).find(Boolean) }
    })
    .sort((left, right) => right.score - left.score)
    .slice(0, limit)
    .map(({ row, best, score }) => hitOf(scope, row, best, terms, score))
}

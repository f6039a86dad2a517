import type { Paths } from "../config/paths.ts"
import { openDatabase } from "../history/database.ts"
import { isOfTurn, type Mark, marksOf } from "./marks.ts"

/** A stretch in which the agent worked. What changed between two of them is the person's doing. */
export interface Span {
  readonly from: Mark | undefined
  readonly to: Mark | undefined
  /** No hook saw it end, as after Esc, so it runs on to the next snapshot. */
  readonly isLoose: boolean
}

export interface TurnSnapshots {
  /** As `ledge sessions <id>` counts. */
  readonly turn: number
  /** Epoch milliseconds. */
  readonly startedAt: number
  /** Commit ids. */
  readonly before?: string | undefined
  readonly after?: string | undefined
  readonly opening: Mark | undefined
  readonly closing: Mark | undefined
  readonly spans: ReadonlyArray<Span>
}

/** When the person spoke and when the agent acted, in order. */
export interface Timeline {
  readonly prompts: ReadonlyArray<number>
  readonly actions: ReadonlyArray<number>
}

interface Start {
  readonly at: number
  readonly opening: Mark | undefined
}

const timelineOf = (paths: Paths, sessionId: string): Timeline => {
  using database = openDatabase(paths.history, { create: false })
  const timesOf = (kinds: string): Array<number> =>
    database
      .query<{ at: number }, [string]>(
        `SELECT at FROM events WHERE session = (SELECT n FROM sessions WHERE id = ?)
         AND kind IN (${kinds}) AND subagent IS NULL ORDER BY at`,
      )
      .all(sessionId)
      .map(({ at }) => at)
  return { prompts: timesOf("'prompt'"), actions: timesOf("'reply', 'tool-call'") }
}

const nearest = <A>(items: ReadonlyArray<A>, distanceOf: (item: A) => number): A | undefined =>
  items.toSorted((left, right) => distanceOf(left) - distanceOf(right))[0]

/**
 * Prompt hooks also fire for what history does not count as a prompt, and may run just before or just after a prompt
 * is written down. So a prompt's own is the nearest with no action of the agent in between.
 */
const startsOf = (marks: ReadonlyArray<Mark>, { prompts, actions }: Timeline): Array<Start> => {
  const pauseOf = (time: number): number => actions.findLastIndex((at) => at < time)
  const spoken = prompts.map((at) => ({ at, pause: pauseOf(at) }))
  const openings = marks
    .filter(({ moment }) => moment === "before")
    .map((mark) => {
      const pause = pauseOf(mark.at)
      const beside = spoken.filter((prompt) => prompt.pause === pause)
      return { mark, pause, prompt: nearest(beside, ({ at }) => Math.abs(at - mark.at)) }
    })
  const matched = spoken.map((prompt): Start => {
    const own = openings.filter((opening) => opening.prompt === prompt)
    return { at: prompt.at, opening: nearest(own, ({ mark }) => Math.abs(mark.at - prompt.at))?.mark }
  })
  // Claude Code dates a prompt that is queued mid-turn as it is typed, and runs its hook once the agent gets to it.
  const known: Array<Start> = []
  for (const { at, opening } of matched) {
    const since = Math.max(at, known.at(-1)?.opening?.at ?? 0)
    const [last, next] = [marks.findLast((mark) => mark.at <= since), marks.find((mark) => mark.at > since)]
    const isQueued =
      last?.moment === "before" &&
      next?.moment === "before" &&
      !matched.some((other) => other.opening === next)
    known.push({ at, opening: opening ?? (isQueued ? next : undefined) })
  }
  // Past the end of history, each hook has to count as a prompt.
  const unread = openings
    .filter(({ mark, pause }) => pause === actions.length - 1 && mark.at > (prompts.at(-1) ?? 0))
    .filter(({ mark }) => !known.some(({ opening }) => opening === mark))
  return [...known, ...unread.map(({ mark }) => ({ at: mark.at, opening: mark }))]
}

/** The turns that have any mark. Turn 0 is what came before the first prompt. */
export const turnsFrom = (marks: ReadonlyArray<Mark>, timeline: Timeline): Array<TurnSnapshots> => {
  const starts = startsOf(marks, timeline)
  const numbered = marks.map((mark, index) => ({
    mark,
    index,
    turn: starts.findLastIndex(({ at, opening }) => (opening?.at ?? at) <= mark.at) + 1,
  }))
  return [...Map.groupBy(numbered, ({ turn }) => turn)].map(([turn, own]): TurnSnapshots => {
    const [first, last] = [own[0]?.mark, own.at(-1)?.mark]
    const opening = turn === 0 && first?.moment === "before" ? first : starts[turn - 1]?.opening
    const closing = last?.moment === "after" ? last : undefined
    const spans = own.flatMap(({ mark, index }): Array<Span> => {
      const next = numbered[index + 1]
      const isClosed = next?.turn === turn && next.mark.moment === "after"
      if (mark.moment === "after" && !isClosed) return []
      return [{ from: mark, to: next && next.turn <= turn + 1 ? next.mark : undefined, isLoose: !isClosed }]
    })
    return {
      turn,
      startedAt: starts[turn - 1]?.at ?? first?.at ?? 0,
      before: opening?.commit,
      after: closing?.commit,
      opening,
      closing,
      spans: opening ? spans : [{ from: undefined, to: first, isLoose: false }, ...spans],
    }
  })
}

export const snapshotsOf = (paths: Paths, sessionId: string): ReadonlyArray<TurnSnapshots> => {
  const marks = marksOf(paths, sessionId).filter(isOfTurn)
  return marks.length === 0 ? [] : turnsFrom(marks, timelineOf(paths, sessionId))
}

import type { Database } from "bun:sqlite"

export interface TroubledFile {
  readonly path: string
  readonly badLines: number
  readonly longLines: number
  readonly failure: string | null
  /** It has rows and none was understood, which suggests that the agent changed its format. */
  readonly isBarren: 0 | 1
}

export interface HistoryHealth {
  readonly sessions: number
  readonly transcripts: number
  readonly troubled: ReadonlyArray<TroubledFile>
}

/** A session that was opened and closed unused leaves rows of bookkeeping, and rightly yields nothing. */
const MOST_IDLE_LINES = 24

export const healthOf = (database: Database): HistoryHealth => ({
  ...(database
    .query(
      "SELECT (SELECT count(started) FROM sessions) AS sessions, (SELECT count(*) FROM transcripts) AS transcripts",
    )
    .get() as Omit<HistoryHealth, "troubled">),
  troubled: database
    .query<TroubledFile, []>(
      `SELECT path, badLines, longLines, failure,
         yielded = 0 AND lines > 0 AND (lines > ${MOST_IDLE_LINES} OR NOT isUnderstood) AS isBarren
       FROM transcripts WHERE badLines OR longLines OR failure IS NOT NULL OR isBarren ORDER BY n DESC`,
    )
    .all(),
})

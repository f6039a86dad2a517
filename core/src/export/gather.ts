import type { Database } from "bun:sqlite"
import type { Paths } from "../config/paths.ts"
import type { Settings } from "../config/settings.ts"
import { Refused } from "../errors.ts"
import { statIfPresent } from "../files.ts"
import { readForgotten } from "../history/forget.ts"
import { forgottenBefore } from "../history/forgotten.ts"
import { makePrivacy } from "../history/privacy.ts"
import type { Scope, SessionRow } from "../history/scope.ts"
import { labelOf } from "../history/sessions.ts"
import { statsOf } from "../history/stats.ts"
import { snapshotsOf } from "../snapshots/turns.ts"
import { count } from "../text.ts"
import { errorCode } from "../thrown.ts"
import { buildTrajectory, isAbridged } from "./build.ts"
import { spoolHistory } from "./from-history.ts"
import { type Gaps, spoolTranscript } from "./from-transcript.ts"
import type { SessionExport } from "./trajectory.ts"

export interface Gathering {
  readonly paths: Paths
  readonly settings: Settings
  readonly spool: Database
  readonly onProgress?: ((done: number, total: number) => void) | undefined
}

const transcriptsOf = (history: Database, session: number): Array<string> =>
  history
    .query<{ path: string }, [number]>(
      "SELECT path FROM transcripts WHERE session = ? ORDER BY begunAt, path",
    )
    .all(session)
    .map(({ path }) => path)

const turnsOf = (history: Database, session: number): Map<number, number> =>
  new Map(
    history
      .query<{ key: number }, [number]>(
        "SELECT key FROM events WHERE session = ? AND kind = 'prompt' AND subagent IS NULL ORDER BY at, n",
      )
      .all(session)
      .map(({ key }, index) => [key, index + 1]),
  )

/** Reads a session from history and from the transcripts that remain. The result needs only the spool. */
export const gather = async (
  scope: Scope,
  session: SessionRow,
  { paths, settings, spool, onProgress }: Gathering,
): Promise<SessionExport> => {
  const { database: history } = scope
  const privacy = makePrivacy(settings.privacy)
  const isExcluded = ({ folder, repository }: SessionRow): boolean =>
    privacy.excludes(folder ?? undefined) || privacy.excludes(repository ?? undefined)
  if (isExcluded(session))
    throw new Refused({ message: `Session ${session.id} is in a folder that privacy.exclude names.` })
  const source = {
    history,
    session,
    privacy,
    keepsText: settings.privacy.capturePrompts,
    keptFrom: forgottenBefore(readForgotten(paths.forgotten), session),
    isShown: (n: number): boolean => {
      const row = scope.sessions.get(n)
      return row !== undefined && !isExcluded(row)
    },
  }

  // Mapped pages would count toward this process's memory, and one view of history keeps the totals true.
  history.run("PRAGMA mmap_size = 0; PRAGMA cache_size = -2000; BEGIN")
  spoolHistory(history, session.n, spool)
  const gaps: Gaps = { unreadLines: 0, hasNewer: false, hasExcluded: false }
  const failures = new Set<string>()
  for (const path of transcriptsOf(history, session.n)) {
    try {
      const file = statIfPresent(path)
      if (!file?.isFile()) continue
      await spoolTranscript(source, path, spool, gaps, (bytes) => onProgress?.(bytes, file.size))
    } catch (error) {
      const code = errorCode(error)
      if (code === undefined || code.startsWith("SQLITE")) throw error
      failures.add(code)
    }
  }
  onProgress?.(1, 1)

  const abridged = isAbridged(spool)
  const notes = [
    abridged &&
      "This export is abridged: where a transcript is gone or holds less than it did, it comes from Ledge's history, which keeps no reasoning and little of tools' arguments and output.",
    failures.size > 0 && `A transcript could not be read (${[...failures].join(", ")}).`,
    gaps.unreadLines > 0 && `${count(gaps.unreadLines, "line")} of the transcript could not be read.`,
    gaps.hasNewer && "The transcript goes on past what history has read, and that part is left out.",
    gaps.hasExcluded && "Work in an excluded folder is left out.",
    !source.keepsText && "Text is left out, because privacy.capturePrompts is off.",
  ]
  const alone = { ...scope, sessions: new Map([[session.n, session]]) }
  return {
    agent: session.agent,
    version: session.version ?? undefined,
    title: gaps.hasExcluded ? "" : privacy.words(labelOf(scope, session).title),
    folder: privacy.fact(session.folder ?? "") || undefined,
    branch: privacy.fact(session.branch ?? "") || undefined,
    usd: statsOf(alone, "agent", settings.prices).cost?.usd,
    isAbridged: abridged,
    notes: notes.filter((note) => note !== false),
    root: buildTrajectory({
      spool,
      sessionId: session.id,
      words: privacy.words,
      turns: turnsOf(history, session.n),
      snapshots: new Map(
        snapshotsOf(paths, session.id)
          .filter(({ before, after }) => before ?? after)
          .map(({ turn, before, after }) => [turn, { before, after }]),
      ),
    }),
  }
}

import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import { openingBrief } from "../capture/opening-brief.ts"
import { folderOf } from "../capture/task-folder.ts"
import { Config } from "../config/config.ts"
import { Home } from "../config/home.ts"
import { userHome, withTilde } from "../config/locations.ts"
import type { CoreServices } from "../core.ts"
import { HOUR } from "../durations.ts"
import { type Outcome, Refused } from "../errors.ts"
import { statIfPresent } from "../files.ts"
import { History } from "../history/history.ts"
import { latestActiveFirst, readSession } from "../store/session-record.ts"
import { Store } from "../store/store.ts"
import { isSafeFileId } from "../store/task/identity.ts"
import type { TaskFields } from "../store/task/task.ts"
import { programOf } from "./installed.ts"

/** Claude Code and Gemini CLI would attach any file that old output names after an @. */
export const escapeMentions = (prompt: string): string => prompt.replaceAll("@", "\\@")

/** An agent's command line, and where to run it. */
export interface Launch {
  readonly command: ReadonlyArray<string>
  readonly folder: string
  /** Absent when the agent chooses its own. */
  readonly sessionId?: string | undefined
  /** Added to the environment. */
  readonly variables?: Readonly<Record<string, string>> | undefined
  /** Set for a new session, which must be linked to this task before it starts. */
  readonly linkTo?: string | undefined
}

interface Origin {
  readonly agent?: string | undefined
  readonly repo?: string | undefined
}

/** After this long, a fresh brief serves better than an old conversation. */
const RESUMABLE_MILLISECONDS = 12 * HOUR

export const checked = (launch: Launch): Outcome<Launch> => {
  const [program = ""] = launch.command
  if (statIfPresent(launch.folder) === undefined) {
    return new Refused({
      message: `${withTilde(launch.folder)} no longer exists. Give the task another repo.`,
    })
  }
  return Bun.which(program) ? Effect.succeed(launch) : new Refused({ message: `${program} is not on PATH.` })
}

/** A session that no hook saw is known only to history. */
const originOf: (sessionId: string) => Outcome<Origin | undefined, Home | History> = Effect.fnUntraced(
  function* (sessionId) {
    const record = readSession(yield* Home, sessionId)
    if (record) return record
    const row = yield* (yield* History).ask({}, ({ sessions }) =>
      sessions.values().find(({ id }) => id === sessionId),
    )
    return row && { agent: row.agent, repo: row.folder ?? undefined }
  },
)

const resumeSession: (sessionId: string, task: TaskFields | undefined) => Outcome<Launch, CoreServices> =
  Effect.fnUntraced(function* (sessionId, task) {
    const settings = yield* (yield* Config).settings
    const record = yield* originOf(sessionId)
    const agent = record?.agent === "codex" || record?.agent === "gemini" ? record.agent : "claude"
    const flag = { claude: settings.claude.resumeFlag, codex: "resume", gemini: "--resume" }[agent]
    const folder =
      record?.repo && statIfPresent(record.repo) ? record.repo : task ? folderOf(task) : userHome()
    return yield* checked({ command: [programOf(agent, settings), flag, sessionId], folder, sessionId })
  })

/** How to continue a session by its id, or a task: its recent session if there is one, else a new, briefed one. */
export const planLaunch: (id: string, isFresh: boolean) => Outcome<Launch, CoreServices> = Effect.fnUntraced(
  function* (id, isFresh) {
    const [paths, store] = [yield* Home, yield* Store]
    const { tasks } = yield* store.list
    const owner = tasks.find(({ sessions }) => sessions.includes(id))
    const isSession =
      isSafeFileId(id) &&
      !tasks.some((task) => task.id === id) &&
      (owner ?? (yield* originOf(id))) !== undefined
    if (isSession && !isFresh) return yield* resumeSession(id, owner)

    const task = yield* store.get(isSession && owner ? owner.id : id)
    const since = (yield* Clock.currentTimeMillis) - RESUMABLE_MILLISECONDS
    // A session that never got as far as a transcript has nothing to resume.
    const [recent] = task.sessions
      .flatMap((sessionId) => readSession(paths, sessionId) ?? [])
      .filter(
        ({ lastActivity, transcriptPath }) =>
          Date.parse(lastActivity) > since && transcriptPath && statIfPresent(transcriptPath),
      )
      .sort(latestActiveFirst)
    if (recent && !isFresh) return yield* resumeSession(recent.id, task)

    const program = programOf("claude", yield* (yield* Config).settings)
    const sessionId = crypto.randomUUID()
    const brief = yield* openingBrief(task.id)
    return yield* checked({
      command: [program, "--session-id", sessionId, escapeMentions(brief)],
      folder: folderOf(task),
      sessionId,
      linkTo: task.id,
    })
  },
)

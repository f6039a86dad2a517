import type { Database } from "bun:sqlite"
import { existsSync } from "node:fs"
import type { AgentName } from "../agents/agent.ts"
import { absolutePath, canonicalPath } from "../config/locations.ts"
import type { TaskHead } from "../store/task/task.ts"
import { compareText, fold } from "../text.ts"
import { projectName } from "../views/amounts.ts"
import { isWithin, type Located, type ProjectSettings, projectFinder, typedRepository } from "./project.ts"
import { boundsOf } from "./range.ts"
import type { SessionFilter } from "./records.ts"

export interface SessionRow extends Located {
  readonly n: number
  readonly id: string
  readonly agent: AgentName
  readonly branch: string | null
  readonly title: string | null
  readonly version: string | null
  /** `null` for one in which only sub-agents did anything. */
  readonly started: number | null
  readonly ended: number | null
}

/** The part of history that a question is about, joined to tasks and projects. */
export interface Scope {
  readonly database: Database
  readonly filter: SessionFilter
  /** By `n`. */
  readonly sessions: ReadonlyMap<number, SessionRow>
  readonly start: number
  readonly end: number
  readonly projectOf: (place: Located) => string
  readonly taskOf: (sessionId: string) => string | undefined
  /** Whether something in this place, such as a task, passes the filter's `repo`. */
  readonly covers: (place: Located) => boolean
}

const placeTest = (repo: string | undefined, projects: ProjectSettings): Scope["covers"] => {
  if (repo === undefined) return () => true
  const projectOf = projectFinder(projects)
  if (Object.hasOwn(projects, repo)) return (place) => projectOf(place) === repo
  const folder = absolutePath(repo, ".")
  const paths = [folder, canonicalPath(folder), typedRepository(repo)]
  const isName = !existsSync(folder)
  return (place) =>
    paths.some((path) => isWithin(place, path)) ||
    (isName && fold(projectName(projectOf(place))) === fold(repo))
}

/** `filter.task` must be a whole id by now. */
export const scopeOf = (
  database: Database,
  filter: SessionFilter,
  tasks: ReadonlyArray<TaskHead>,
  projects: ProjectSettings,
): Scope => {
  // A session that worked on several tasks counts toward the one changed last.
  const linked = tasks
    .filter(({ id, sessions }) => sessions.length > 0 && (filter.task === undefined || id === filter.task))
    .sort((left, right) => compareText(left.updated, right.updated))
  const taskIds = new Map(linked.flatMap(({ id, sessions }) => sessions.map((session) => [session, id])))
  const taskOf = (sessionId: string): string | undefined =>
    taskIds.get(sessionId) ?? taskIds.get(sessionId.slice(0, 8))
  const [start, end] = boundsOf(filter)
  const covers = placeTest(filter.repo, projects)
  const rows = database
    .query<SessionRow, [number, number]>(
      "SELECT * FROM sessions WHERE ended >= ? AND coalesce(started, 0) < ?",
    )
    .all(start, end)
    .filter((row) => (filter.agent ?? row.agent) === row.agent && covers(row))
    .filter((row) => filter.task === undefined || taskOf(row.id) !== undefined)
  const sessions = new Map(rows.map((row) => [row.n, row]))
  return { database, filter, sessions, start, end, taskOf, covers, projectOf: projectFinder(projects) }
}

import { AGENT_NAMES } from "../agents/agent.ts"
import { noTokens } from "../agents/tokens.ts"
import { absolutePath } from "../config/locations.ts"
import type { Paths } from "../config/paths.ts"
import { listFolder } from "../files.ts"
import { readSession, type SessionRecord } from "../store/session-record.ts"
import { repositoryOf } from "./project.ts"
import type { SessionPage, SessionSummary } from "./records.ts"
import type { Scope } from "./scope.ts"

/** Most records are of sessions that history holds, and those are not opened. */
const recordsOutside = (paths: Paths, { database }: Scope, start = ""): Array<SessionRecord> => {
  const held = database.query("SELECT 1 FROM sessions WHERE id = ? AND started IS NOT NULL")
  return listFolder(paths.sessions)
    .filter((name) => name.startsWith(start) && name.endsWith(".json"))
    .map((name) => name.slice(0, -".json".length))
    .flatMap((id) => (held.get(id) ? [] : (readSession(paths, id) ?? [])))
    .filter(({ started, lastActivity }) => Date.parse(started) >= 0 && Date.parse(lastActivity) >= 0)
}

const summaryIn = (scope: Scope, record: SessionRecord): SessionSummary | undefined => {
  const { id, title = "", started, lastActivity, filesChanged: files, commits } = record
  const folder = record.repo && absolutePath(record.repo)
  const place = { folder: folder || null, repository: folder ? repositoryOf(folder) : null }
  const agent = AGENT_NAMES.find((name) => name === record.agent) ?? "claude"
  const taskId = scope.taskOf(id) ?? record.taskId
  const { filter, start, end } = scope
  if (Date.parse(lastActivity) < start || Date.parse(started) >= end || !scope.covers(place)) return undefined
  if ((filter.agent ?? agent) !== agent || (filter.task ?? taskId) !== taskId) return undefined
  const label = { id, agent, title, project: scope.projectOf(place), taskId }
  const unknown = { activeSeconds: 0, turns: 0, intent: "other" as const, tokens: noTokens(), pulls: [] }
  return { ...label, folder, started, lastActivity, files, commits, ...unknown }
}

/** Sessions that left a record under `sessions/`, and no transcript that was read. */
export const recordedOnly = (paths: Paths, scope: Scope): Array<SessionSummary> =>
  recordsOutside(paths, scope)
    // One that was opened and closed unused has nothing to show, unless its task is asked about.
    .filter(
      ({ title, filesChanged, commits }) =>
        title || filesChanged.length + commits.length > 0 || scope.filter.task,
    )
    .flatMap((record) => summaryIn(scope, record) ?? [])

/** The one such session whose id starts so, unless one in history does too. */
export const recordedPage = (paths: Paths, scope: Scope, typed: string): SessionPage | undefined => {
  if (typed === "" || scope.sessions.values().some(({ id }) => id.startsWith(typed))) return undefined
  const matches = recordsOutside(paths, scope, typed)
  const record = matches.length === 1 ? matches[0] : matches.find(({ id }) => id === typed)
  const summary = record && summaryIn(scope, record)
  return summary && { ...summary, turns: [], summary: record.summary }
}

import type { Paths } from "../config/paths.ts"
import { repositoryOf } from "../history/project.ts"
import { recordedOnly } from "../history/recorded.ts"
import type { Scope, SessionRow } from "../history/scope.ts"
import { labelOf } from "../history/sessions.ts"
import { slicesIn } from "../history/stats.ts"
import { detailOf, type StoredEvent } from "../history/stored-event.ts"
import type { KnownPull } from "../outside/outside.ts"
import { readSession } from "../store/session-record.ts"
import { shortId } from "../views/amounts.ts"
import type { Surroundings } from "./commit-facts.ts"
import { type Fact, nextMidnight, PAUSE_MILLISECONDS, type Span } from "./fact.ts"
import { commitReference, pullReference } from "./links.ts"
import { gistOf } from "./subjects.ts"

export interface SessionFacts extends Pick<Surroundings, "printed"> {
  /** Sittings, and the pull requests that they opened. */
  readonly facts: ReadonlyArray<Fact>
  readonly repositories: ReadonlyArray<string>
}

const DEFAULT_BRANCH = /^(?:main|master|trunk|HEAD)$/

const ownBranch = (branch: string | null | undefined): string | undefined =>
  branch && !DEFAULT_BRANCH.test(branch) ? branch : undefined

/** A session is cut at midnight and at long pauses. */
const sittingsOf = (spans: ReadonlyArray<Span>): Array<Array<Span>> => {
  const sittings: Array<Array<Span>> = []
  let [reach, midnight] = [0, 0]
  for (const span of spans) {
    if (span[0] >= midnight || span[0] - reach > PAUSE_MILLISECONDS) {
      sittings.push([])
      midnight = nextMidnight(span[0])
    }
    sittings.at(-1)?.push(span)
    reach = span[1]
  }
  return sittings
}

const aboutSession = (
  paths: Paths,
  id: string,
  title: string,
): Pick<Fact, "text" | "isModelWritten" | "references"> => {
  const record = readSession(paths, id)
  const modelTitle = record?.summary && record.title
  return {
    text: modelTitle || gistOf(title) || "Untitled session",
    isModelWritten: modelTitle ? true : undefined,
    references: [{ kind: "session", id, label: shortId(id) }],
  }
}

export const sessionFacts = (paths: Paths, scope: Scope, pulls: ReadonlyArray<KnownPull>): SessionFacts => {
  const outcomes = scope.database.query<StoredEvent, [number, number, number]>(
    `SELECT at, kind, name, detail, text FROM events
     WHERE session = ? AND at >= ? AND at < ? AND kind IN ('commit', 'pull') ORDER BY at`,
  )
  const facts: Array<Fact> = []
  const printed: Array<Surroundings["printed"][number]> = []
  const [repositories, opened] = [new Set<string>(), new Set<string>()]
  for (const [n, slices] of Map.groupBy(slicesIn(scope), ({ session }) => session)) {
    const row = scope.sessions.get(n) as SessionRow
    if (row.started === null) continue
    const { id, agent, title, project, taskId } = labelOf(scope, row)
    const about = aboutSession(paths, id, title)
    const common = { project, taskId, agent, sessionId: id, branch: ownBranch(row.branch) }
    if (row.repository) repositories.add(row.repository)
    for (const spans of sittingsOf(slices.map(({ start, end }) => [start, end])))
      facts.push({ ...common, ...about, kind: "session", at: spans[0]?.[0] ?? row.started, spans })
    for (const event of outcomes.all(n, scope.start, scope.end)) {
      const [at, text] = [event.at, event.text ?? ""]
      if (event.kind === "commit") {
        const branch = ownBranch(detailOf(event).branch ?? row.branch)
        const references = [commitReference(event.name ?? "")]
        const place = { repository: row.repository ?? "", branch, landedAt: branch ? undefined : at }
        printed.push({ ...common, ...place, kind: "commit", at, text: text || "Untitled commit", references })
      } else if (!opened.has(text)) {
        opened.add(text)
        const [known, reference] = [pulls.find(({ url }) => url === text), pullReference(text)]
        facts.push({
          ...common,
          kind: "pull",
          action: "opened",
          at,
          text: known?.title ?? about.text,
          branch: known?.branch ?? printed.findLast((fact) => fact.sessionId === id)?.branch ?? common.branch,
          isModelWritten: known ? undefined : about.isModelWritten,
          landedAt: known?.state === "merged" ? at : undefined,
          references: [reference],
        })
      }
    }
  }
  // A record with no transcript has no time of its own for anything, so all is dated by its last activity.
  for (const { id, agent, title, project, taskId, folder, lastActivity, commits } of recordedOnly(
    paths,
    scope,
  )) {
    const common = {
      project,
      taskId,
      agent,
      sessionId: id,
      at: Date.parse(lastActivity),
      precision: "by" as const,
    }
    const repository = folder ? repositoryOf(folder) : ""
    if (repository) repositories.add(repository)
    facts.push({ ...common, ...aboutSession(paths, id, title), kind: "session" })
    for (const { sha, subject: text } of commits)
      printed.push({
        ...common,
        repository,
        kind: "commit",
        text,
        landedAt: common.at,
        references: [commitReference(sha)],
      })
  }
  return { facts, printed, repositories: [...repositories] }
}

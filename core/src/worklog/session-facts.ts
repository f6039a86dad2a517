import type { Paths } from "../config/home.ts"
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
    const record = readSession(paths, id)
    const modelTitle = record?.summary && record.title
    const common = { project, taskId, agent, sessionId: id, branch: ownBranch(row.branch) }
    if (row.repository) repositories.add(row.repository)
    for (const spans of sittingsOf(slices.map(({ start, end }) => [start, end]))) {
      facts.push({
        ...common,
        kind: "session",
        at: spans[0]?.[0] ?? row.started,
        spans,
        text: modelTitle || gistOf(title) || "Untitled session",
        isModelWritten: modelTitle ? true : undefined,
        references: [{ kind: "session", id, label: shortId(id) }],
      })
    }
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
          text: known?.title ?? (modelTitle || gistOf(title) || "Untitled pull request"),
          branch: known?.branch ?? printed.findLast((fact) => fact.sessionId === id)?.branch ?? common.branch,
          isModelWritten: modelTitle && !known ? true : undefined,
          landedAt: known?.state === "merged" ? at : undefined,
          references: [reference],
        })
      }
    }
  }
  return { facts, printed, repositories: [...repositories] }
}

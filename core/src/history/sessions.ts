import type { Database } from "bun:sqlite"
import type { Tokens } from "../agents/events.ts"
import { timestampAt } from "../calendar.ts"
import { isInside } from "../config/locations.ts"
import { NotFound } from "../errors.ts"
import { enclosingCheckout, workingCheckout } from "../scanner/checkout.ts"
import { matchSessionId } from "../store/session-id.ts"
import { clip, compareText, oneLine } from "../text.ts"
import type { Intent } from "./activity.ts"
import type { Commit, SessionLabel, SessionPage, SessionSummary, Step, Turn } from "./records.ts"
import type { Scope, SessionRow } from "./scope.ts"
import { detailOf, type StoredEvent } from "./stored-event.ts"

const TITLE_CHARACTERS = 80
/** Signs of these are rare and telling, where any session edits a few files. */
const INTENT_WEIGHTS = "CASE intent WHEN 'incident' THEN 3 WHEN 'deploy' THEN 2 WHEN 'sql' THEN 2 ELSE 1 END"

export const intentOfSession = (database: Database, session: number): Intent => {
  const strongest = database
    .query<{ intent: Intent }, [number]>(
      `SELECT intent FROM events WHERE session = ? AND intent IS NOT NULL
       GROUP BY intent ORDER BY sum(${INTENT_WEIGHTS}) DESC, intent LIMIT 1`,
    )
    .get(session)
  if (strongest) return strongest.intent
  return database.query("SELECT 1 FROM events WHERE session = ? AND kind = 'tool-call'").get(session)
    ? "research"
    : "other"
}

export const firstPromptOf = (database: Database, session: number, characters: number): string =>
  database
    .query<{ text: string | null }, [number, number]>(
      `SELECT substr(text, 1, ?) AS text FROM events
       WHERE session = ? AND kind = 'prompt' AND subagent IS NULL ORDER BY at, n LIMIT 1`,
    )
    .get(characters, session)?.text ?? ""

export const openingOf = (database: Database, session: number): string => {
  const first = firstPromptOf(database, session, 400)
  // A plan handed to a fresh session says what it is about in its heading.
  const [, heading] = /^Implement the following plan:\s+#+ (.+)/.exec(first) ?? []
  return clip(oneLine(heading ?? first), TITLE_CHARACTERS)
}

export const labelOf = ({ database, projectOf, taskOf }: Scope, row: SessionRow): SessionLabel => ({
  id: row.id,
  agent: row.agent,
  title: row.title ?? openingOf(database, row.n),
  project: projectOf(row),
  taskId: taskOf(row.id),
})

type Evidence = Pick<StoredEvent, "kind" | "name"> & { readonly text: string }

export const summaryOf = (scope: Scope, row: SessionRow): SessionSummary => {
  const { database } = scope
  const evidence = database
    .query<Evidence, [number]>(
      `SELECT kind, name, iif(kind = 'prompt', '', text) AS text FROM events
       WHERE session = ? AND (kind IN ('edit', 'commit', 'pull') OR kind = 'prompt' AND subagent IS NULL) ORDER BY at, n`,
    )
    .all(row.n)
  const ofKind = (kind: Evidence["kind"]): Array<Evidence> => evidence.filter((event) => event.kind === kind)
  const distinct = (kind: Evidence["kind"]): Array<string> => [
    ...new Set(ofKind(kind).map(({ text }) => text)),
  ]
  const commits = new Map(
    ofKind("commit").map(({ name, text }): [unknown, Commit] => [name, { sha: name ?? "", subject: text }]),
  )
  const { active, ...tokens } = database
    .query<Tokens & { active: number }, [number]>(
      `SELECT total(end - start) AS active, total(input) AS input, total(output) AS output,
         total(cacheRead) AS cacheRead, total(cacheWrite) AS cacheWrite FROM slices WHERE session = ?`,
    )
    .get(row.n) as Tokens & { active: number }
  return {
    ...labelOf(scope, row),
    folder: row.folder ?? undefined,
    branch: row.branch ?? undefined,
    started: timestampAt(row.started ?? row.ended ?? 0),
    lastActivity: timestampAt(row.ended ?? 0),
    activeSeconds: Math.round(active / 1000),
    turns: ofKind("prompt").length,
    intent: intentOfSession(database, row.n),
    tokens,
    files: distinct("edit"),
    commits: [...commits.values()],
    pulls: distinct("pull"),
  }
}

export const newestFirst = ({ sessions }: Scope): Array<SessionRow> =>
  [...sessions.values()]
    .filter(({ started }) => started !== null)
    .sort((left, right) => (right.ended ?? 0) - (left.ended ?? 0) || compareText(left.id, right.id))

/** With agents at work in several checkouts, the one that the person stands in is the one they mean. */
const latestHere = (scope: Scope): SessionRow | undefined => {
  const [rows, here] = [newestFirst(scope), workingCheckout()]
  const isHere = ({ folder }: SessionRow): boolean =>
    !!here && !!folder && isInside(folder, here) && enclosingCheckout(folder)?.path === here
  return rows.find(isHere) ?? rows[0]
}

/** The session that an id, a unique start of one, or `latest` means. */
export const findSession = (scope: Scope, typed: string): SessionRow => {
  const byId = new Map(scope.sessions.values().map((row) => [row.id, row]))
  const found =
    typed === "latest" ? latestHere(scope) : byId.get(matchSessionId([...byId.keys()], typed) ?? "")
  if (found) return found
  throw new NotFound({ message: `There is no session "${typed}". \`ledge sessions\` lists them.` })
}

const stepOf = (event: StoredEvent): Step => {
  const { exitCode, output, isTest, items } = detailOf(event)
  const { at, text, name, subagent } = event
  const kind = event.kind as Step["kind"]
  return {
    kind,
    at,
    text: text ?? "",
    name: name ?? undefined,
    subagent: subagent ?? undefined,
    exitCode,
    output,
    isTest,
    items,
  }
}

/** Of a sub-agent's work, only what it changed or ran is shown. */
export const turnsOf = (database: Database, session: number): Array<Turn> => {
  const events = database
    .query<StoredEvent, [number]>(
      `SELECT at, kind, subagent, name, detail, text FROM events WHERE session = ? AND kind NOT IN ('usage', 'cost')
       AND (subagent IS NULL OR kind IN ('edit', 'command', 'commit', 'pull')) ORDER BY at, n`,
    )
    .all(session)
  const turns: Array<Turn & { readonly steps: Array<Step> }> = []
  for (const event of events) {
    const isPrompt = event.kind === "prompt"
    if (isPrompt || turns.length === 0) {
      const n = (turns.at(-1)?.n ?? 0) + Number(isPrompt)
      turns.push({ n, at: timestampAt(event.at), prompt: (isPrompt && event.text) || "", steps: [] })
    }
    if (!isPrompt) turns.at(-1)?.steps.push(stepOf(event))
  }
  return turns
}

export const pageOf = (scope: Scope, row: SessionRow): SessionPage => ({
  ...summaryOf(scope, row),
  turns: turnsOf(scope.database, row.n),
})

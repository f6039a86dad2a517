import { addTokens, noTokens } from "../agents/tokens.ts"
import { relativeIfInside } from "../config/locations.ts"
import type { SessionSummary } from "../history/records.ts"
import { pullOf } from "../outside/outside.ts"
import { activeSecondsOf, distinct, ofKind, referencesOf } from "./fact.ts"
import type { Gathered } from "./gather.ts"
import { pullReference } from "./links.ts"
import type { Receipt } from "./records.ts"

/** `gathered` and `sessions` are those of one task. */
export const receiptOf = (
  { facts, tasks, pulls, problems }: Gathered,
  sessions: ReadonlyArray<SessionSummary>,
): Receipt => {
  const tokens = noTokens()
  for (const session of sessions) addTokens(tokens, session.tokens)
  const files = sessions.flatMap(({ files, folder }) =>
    files.map((file) => (folder ? relativeIfInside(folder, file) : file)),
  )
  const known = [...tasks.values()].flatMap((task) => pullOf(task, pulls)?.url ?? []).map(pullReference)
  return {
    activeSeconds: activeSecondsOf(facts),
    sessions: Object.fromEntries(
      [...Map.groupBy(sessions, ({ agent }) => agent)].map(([agent, { length }]) => [agent, length]),
    ),
    tokens,
    commits: ofKind(facts, "commit").flatMap(({ references, text }) =>
      references.map((commit) => ({ ...commit, subject: text })),
    ),
    pulls: distinct([...referencesOf(facts).filter(({ kind }) => kind === "pull"), ...known]),
    files: [...new Set(files)].sort(),
    problems,
  }
}

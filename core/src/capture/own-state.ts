import { join } from "node:path"
import { fieldsOf, parseFields, timeOf } from "../agents/loose.ts"
import { readJson, statIfPresent } from "../files.ts"
import { readBytesAt } from "../read-bytes.ts"
import type { Presence } from "./presence.ts"

// No hook fires when a request is granted or refused, or a turn is interrupted, but each agent leaves a trace.

/** What a session turned to, and when. */
export type OwnState = Pick<Presence, "state" | "since">

const TAIL_BYTES = 8192

/** Claude Code keeps its status in `sessions/<pid>.json`, beside `projects/`. */
const claudeState = ({ id, pid, state }: Presence, transcript: string): OwnState | undefined => {
  const file = join(transcript, "..", "..", "..", "sessions", `${pid}.json`)
  const { sessionId, status, statusUpdatedAt: since } = fieldsOf(readJson(file))
  if (sessionId !== id || typeof since !== "number") return undefined
  if (status === "busy") return { state: "working", since }
  if (status === "idle") return { state: "idle", since }
  return status === "waiting" ? { state, since: 0 } : undefined
}

const codexState = ({ since }: Presence, transcript: string): OwnState | undefined => {
  const stats = statIfPresent(transcript)
  if (!stats?.isFile() || stats.mtimeMs <= since) return undefined
  const aborted = readBytesAt(transcript, Math.max(0, stats.size - TAIL_BYTES), TAIL_BYTES)
    .toString()
    .split("\n")
    .map(parseFields)
    .findLast(({ payload }) => fieldsOf(payload).type === "turn_aborted")
  const at = timeOf(aborted?.timestamp) ?? 0
  return at > since ? { state: "idle", since: at } : undefined
}

/** What the agent's own files say that the session is doing, which may be older than its last hook. */
export const ownStateOf = (presence: Presence): OwnState | undefined => {
  const { agent, transcriptPath } = presence
  if (transcriptPath === undefined || agent === "gemini") return undefined
  try {
    return (agent === "codex" ? codexState : claudeState)(presence, transcriptPath)
  } catch {
    // A file that cannot be read leaves what the hooks said.
    return undefined
  }
}

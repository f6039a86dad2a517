import { rmSync } from "node:fs"
import { join } from "node:path"
import type { AgentName } from "../agents/agent.ts"
import type { HookEvent, Wait } from "../agents/hook-event.ts"
import { agentPidOf } from "../agents/identity.ts"
import { DAY, HOUR, MINUTE } from "../durations.ts"
import { listFolder, readCache, statIfPresent, writeCache } from "../files.ts"
import { isRecent } from "../recent.ts"
import { isSafeFileId } from "../store/task/identity.ts"
import { errorCode } from "../thrown.ts"
import { type OwnState, ownStateOf } from "./own-state.ts"

export type SessionState = "working" | "idle" | Wait

/** A session whose start a hook saw, and whose end none has. Each is one small file, rewritten by its hooks. */
export interface Presence {
  readonly id: string
  readonly agent?: AgentName | undefined
  readonly folder: string
  readonly transcriptPath?: string | undefined
  readonly state: SessionState
  /** When it entered that state, and when it last showed life, in epoch milliseconds. */
  readonly since: number
  readonly seenAt: number
  /** The tool that it wants to use. */
  readonly tool?: string | undefined
  readonly pid?: number | undefined
  readonly tmuxPane?: string | undefined
}

export interface Presences {
  readonly live: ReadonlyArray<Presence>
  /** They died without ending, so their last work may not have been captured. */
  readonly dead: ReadonlyArray<string>
}

/** How long a session may be silent before it is taken for dead. A process id can be reused, so none is trusted for ever. */
const PATIENCE = { working: 15 * MINUTE, waiting: 2 * HOUR, withProcess: DAY }
/** The rows that lead up to a request can reach the transcript just after its hook. */
const LAG_MILLISECONDS = 3000

const fileOf = (folder: string, id: string): string => join(folder, `${id}.json`)

const read: (file: string) => Presence | undefined = readCache

export const isWaiting = (state: SessionState): state is Wait => state !== "working" && state !== "idle"

const stateAfter = (
  { kind, wait, tool, isRestart }: HookEvent,
  before: Presence | undefined,
): SessionState => {
  const state = before?.state ?? "idle"
  // The notification that follows a question calls it a permission.
  if (wait) return wait === "permission" && tool === undefined && state === "question" ? state : wait
  if (kind === "compact" || isRestart) return state
  // Another call, running beside the one that waits, can end first.
  if (kind === "tool-end" && isWaiting(state) && (before?.tool ?? tool) !== tool) return state
  return kind === "prompt" || kind === "tool-end" ? "working" : "idle"
}

export const isPresent = (folder: string, id: string): boolean => read(fileOf(folder, id)) !== undefined

export const forgetPresence = (folder: string, id: string): void =>
  rmSync(fileOf(folder, id), { force: true })

export const notePresence = (folder: string, event: HookEvent, now: number): void => {
  const { sessionId: id, kind } = event
  if (id === undefined || kind === undefined || !isSafeFileId(id)) return
  if (kind === "end") {
    forgetPresence(folder, id)
    return
  }
  const before = read(fileOf(folder, id))
  const state = stateAfter(event, before)
  // A prompt or a request is always a new one, as no hook marks the end of one that was interrupted.
  const goesOn = before?.state === state && kind !== "prompt" && !(kind === "wait" && event.tool)
  if (goesOn && kind === "tool-end" && isRecent(before.seenAt, now, MINUTE)) return
  const presence: Presence = {
    id,
    agent: event.agent ?? before?.agent,
    folder: event.folder,
    transcriptPath: event.transcriptPath ?? before?.transcriptPath,
    state,
    since: goesOn ? before.since : now,
    seenAt: now,
    tool: goesOn ? before.tool : kind === "wait" ? event.tool : undefined,
    pid: agentPidOf(process.platform, event.agent ?? before?.agent, process.env),
    tmuxPane: /^%\d+$/.exec(process.env.TMUX_PANE ?? "")?.[0],
  }
  writeCache(fileOf(folder, id), presence)
}

const isRunning = (pid: number): boolean => {
  try {
    return process.kill(pid, 0)
  } catch (error) {
    return errorCode(error) === "EPERM"
  }
}

/** The hooks' word, corrected by the agent's own. Failing that, a transcript that grows shows an answer. */
const upToDate = (presence: Presence): Presence => {
  const { state, since, seenAt, transcriptPath } = presence
  const writtenAt = (transcriptPath && statIfPresent(transcriptPath)?.mtimeMs) || 0
  const hasGrown = writtenAt > seenAt + LAG_MILLISECONDS
  const own = state === "idle" ? undefined : ownStateOf(presence)
  const wasAnswered = hasGrown && (state === "permission" || state === "question")
  const latest: OwnState | undefined =
    own ?? (wasAnswered ? { state: "working", since: writtenAt } : undefined)
  return {
    ...presence,
    ...(hasGrown && { seenAt: writtenAt }),
    ...(latest && latest.state !== state && latest.since > since && { ...latest, tool: undefined }),
  }
}

const isAlive = ({ pid, state, seenAt }: Presence, now: number): boolean =>
  pid === undefined
    ? isRecent(seenAt, now, isWaiting(state) ? PATIENCE.waiting : PATIENCE.working)
    : isRecent(seenAt, now, PATIENCE.withProcess) && isRunning(pid)

/** The latest to show life first. */
export const presencesIn = (folder: string, now: number): Presences => {
  const all = listFolder(folder)
    .flatMap((name) => (name.endsWith(".json") && read(join(folder, name))) || [])
    .map(upToDate)
    .sort((left, right) => right.seenAt - left.seenAt)
  const live = all.filter((presence) => isAlive(presence, now))
  return { live, dead: all.filter((presence) => !live.includes(presence)).map(({ id }) => id) }
}

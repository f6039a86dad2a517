import { dayAt } from "../calendar.ts"
import { linkedTasks, placeOf, soleFit } from "../capture/choose-task.ts"
import { presencesIn } from "../capture/presence.ts"
import type { Paths } from "../config/paths.ts"
import { hashText, readJson } from "../files.ts"
import { readOutside } from "../outside/cache.ts"
import type { TaskRow } from "../views/desk.ts"
import { type LiveSession, type Need, needsOf } from "../views/needs.ts"
import type { PendingRow } from "../views/pending.ts"

export interface NamedNeed extends Omit<Need, "key"> {
  /** Short enough to type. */
  readonly id: string
}

export interface Attention {
  readonly needs: ReadonlyArray<NamedNeed>
  readonly snoozed: ReadonlyArray<NamedNeed & { readonly until: string }>
  readonly sessions: ReadonlyArray<LiveSession>
}

/** The time until which each need is set aside, by its id, for those whose time has not come. */
export const readSnoozes = (file: string, now: number): Record<string, string> =>
  Object.fromEntries(Object.entries(readJson(file) ?? {}).filter(([, until]) => Date.parse(until) > now))

const liveSessions = (paths: Paths, tasks: ReadonlyArray<TaskRow>, now: number): Array<LiveSession> =>
  presencesIn(paths.live, now).live.map(({ id, agent, folder, state, tool, tmuxPane, since }) => {
    // Until its first turn ends, it is on the task that it was briefed with.
    const task = linkedTasks(tasks, { sessionId: id })[0] ?? soleFit(tasks, placeOf(folder))
    return {
      id,
      agent,
      folder,
      state,
      tool,
      tmuxPane,
      since: new Date(since).toISOString(),
      task: task && { id: task.id, title: task.title },
    }
  })

/** The one list behind `next`, `status`, the panel and the tray icon. It reads only what is already on disk. */
export const attentionOf = (
  paths: Paths,
  tasks: ReadonlyArray<TaskRow>,
  pending: ReadonlyArray<PendingRow>,
  now: number,
): Attention => {
  const [sessions, snoozes] = [liveSessions(paths, tasks, now), readSnoozes(paths.snoozed, now)]
  const all = needsOf({
    now,
    today: dayAt(now),
    tasks,
    sessions,
    pending,
    outside: readOutside(paths),
  }).map(({ key, ...need }) => ({ id: hashText(key).slice(-5), ...need }))
  return {
    needs: all.filter(({ id }) => snoozes[id] === undefined),
    snoozed: all.flatMap((need) => {
      const until = snoozes[need.id]
      return until === undefined ? [] : { ...need, until }
    }),
    sessions,
  }
}

import { utimesSync } from "node:fs"
import { chooseTask, placeOf } from "../capture/choose-task.ts"
import type { Paths } from "../config/paths.ts"
import { MINUTE } from "../durations.ts"
import { readCache, statIfPresent } from "../files.ts"
import { startInBackground } from "../install.ts"
import { refreshIfStale } from "../outside/cache.ts"
import { isRecent } from "../recent.ts"
import { readDismissed } from "../scanner/dismissed.ts"
import type { Scan } from "../scanner/pending.ts"
import { openCatalog } from "../store/task/catalog.ts"
import type { TaskHead } from "../store/task/task.ts"
import { clip, count, oneLine } from "../text.ts"
import { ifPossible } from "../thrown.ts"
import { type PendingRow, pendingRows } from "../views/pending.ts"
import { attentionOf } from "./attention.ts"

// A prompt draws this after every command, so it uses no service and waits for nothing.

export interface Status {
  /** The one that a session in this folder would get. */
  readonly task?: Pick<TaskHead, "id" | "title" | "progress"> | undefined
  readonly waiting: number
  readonly working: number
  /** All needs, waiting agents included. */
  readonly needs: number
}

const SCAN_GOOD_MILLISECONDS = 5 * MINUTE

/** From the last scan. An old one is renewed for next time. */
const lastPending = (paths: Paths, now: number): Array<PendingRow> => {
  const scan = readCache<Scan>(paths.lastScan)
  if (scan === undefined) return []
  if (!isRecent(statIfPresent(paths.lastScan)?.mtimeMs ?? now, now, SCAN_GOOD_MILLISECONDS)) {
    // Touched first, so that the prompts of ten terminals start one scan.
    // Where that cannot be done, a new scan could not be kept either.
    ifPossible(() => {
      utimesSync(paths.lastScan, now / 1000, now / 1000)
      startInBackground(paths.root, ["scan"])
    })
  }
  return pendingRows(scan, [], readDismissed(paths.dismissed))
}

export const statusOf = (
  paths: Paths,
  folder: string,
  sessionId: string | undefined,
  now: number,
): Status => {
  const { tasks } = openCatalog(paths).list()
  const { needs, sessions } = attentionOf(paths, tasks, lastPending(paths, now), now)
  const task = chooseTask(tasks, { sessionId }, placeOf(folder))?.task
  refreshIfStale(paths)
  return {
    task: task && { id: task.id, title: task.title, progress: task.progress },
    waiting: needs.filter(({ sessionId }) => sessionId).length,
    working: sessions.filter(({ state }) => state === "working").length,
    needs: needs.length,
  }
}

/** Shells and tmux expand these in a prompt, so a title gets their full-width twins. */
const safeInPrompt = (text: string): string =>
  text.replace(/[#$%`\\!]/g, (sign) => String.fromCharCode(sign.charCodeAt(0) + 0xfee0))

export const statusLine = ({ task, waiting, working, needs }: Status): string =>
  [
    task &&
      safeInPrompt(clip(oneLine(task.title), 32)) +
        (task.progress.total > 0 ? ` ${task.progress.ticked}/${task.progress.total}` : ""),
    waiting > 0 && `${count(waiting, "agent")} waiting`,
    working > 0 && `${working} working`,
    needs > waiting && `${needs - waiting} ${needs - waiting === 1 ? "needs" : "need"} you`,
  ]
    .filter(Boolean)
    .join(" · ")

import { join } from "node:path"
import type { HookEvent } from "../agents/hook-event.ts"
import { canonicalPath } from "../config/locations.ts"
import type { Paths } from "../config/paths.ts"
import { HOUR } from "../durations.ts"
import { readJson, replaceFile, statIfPresent } from "../files.ts"
import { forgottenBefore, isForgottenFile } from "../history/forgotten.ts"
import { startInBackground } from "../install.ts"
import { isRecent } from "../recent.ts"
import { isSafeFileId } from "../store/task/identity.ts"
import { OutOfTime } from "./git.ts"
import { marksOf } from "./marks.ts"
import { isExcluded, isOn, placeOf, readRules, readSwitches } from "./rules.ts"
import { takeSnapshot } from "./take.ts"

/** It leaves the rest of the hook half a second. */
const DEADLINE_MILLISECONDS = 2500
const PRUNE_EVERY_MILLISECONDS = HOUR

const pruneIfDue = (paths: Paths, now: number): void => {
  const stamp = join(paths.snapshots, "pruned")
  const last = statIfPresent(stamp)?.mtimeMs
  if (last !== undefined && isRecent(last, now, PRUNE_EVERY_MILLISECONDS)) return
  replaceFile(stamp, "")
  if (last !== undefined) startInBackground(paths.root, ["snapshots", "prune"])
}

/** Takes the snapshot before a prompt or after a turn. It is bundled apart, and loaded only where any are on. */
export const snapshotAt = async (
  { sessionId: id, kind, folder: cwd }: HookEvent,
  paths: Paths,
): Promise<void> => {
  if (id === undefined || !isSafeFileId(id)) return
  const last = kind === "turn-end" ? marksOf(paths, id).at(-1) : undefined
  // A turn ends in the checkout where it began, wherever its shell has gone.
  const place = last?.moment === "before" ? last : placeOf(cwd)
  if (place === undefined || !isOn(readSwitches(paths), place.repository)) return
  const { folder, repository } = place
  const rules = readRules(paths)
  if (isExcluded(rules, place) || isExcluded(rules, { folder: canonicalPath(cwd), repository })) return
  const forgotten = statIfPresent(paths.forgotten) ? readJson(paths.forgotten) : { version: 1, rules: [] }
  if (!isForgottenFile(forgotten)) throw new Error(`${paths.forgotten} is damaged; mend or remove it`)
  const at = Date.now()
  if (at < forgottenBefore(forgotten.rules, { id, folder, repository })) return

  const mark = { at, moment: kind === "prompt" ? "before" : "after", folder, repository } as const
  try {
    await takeSnapshot(paths, id, mark, rules, Math.round(at - performance.now() + DEADLINE_MILLISECONDS))
  } catch (error) {
    // One without a deadline reads the backlog, so that the next can finish. It belongs to no turn.
    if (error instanceof OutOfTime) startInBackground(paths.root, ["snapshots", "take", `--repo=${folder}`])
    throw error
  }
  if (kind === "turn-end") pruneIfDue(paths, at)
}

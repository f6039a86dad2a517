import type { Paths } from "../config/paths.ts"
import { MINUTE } from "../durations.ts"
import { readOutside } from "../outside/cache.ts"
import { badgeOf, pullOf } from "../outside/outside.ts"
import { latestActiveFirst, readSession } from "../store/session-record.ts"
import type { Task } from "../store/task/task.ts"
import type { Overlap, Recap } from "../views/recap.ts"
import { type CapturedSession, withCaptured } from "./captured.ts"
import { type Place, placeOf } from "./choose-task.ts"
import { presencesIn } from "./presence.ts"
import { driftFrom } from "./repository.ts"

/** A hook has time for only so many records. */
const SESSIONS_READ = 6
/** A session that is open, but has been quiet for longer, is not editing anything. */
const EDITING_MILLISECONDS = 30 * MINUTE

/** Another live session's files: all of them in this same checkout, and elsewhere those that this task touched too. */
const overlapWith = (
  other: CapturedSession,
  place: Place,
  ours: ReadonlySet<string>,
): Overlap | undefined => {
  if (other.repo === undefined || other.filesChanged.length === 0) return undefined
  const { checkout, main } = placeOf(other.repo)
  const isHere = checkout === place.checkout
  const files = other.filesChanged.filter((file) => isHere || (main === place.main && ours.has(file)))
  return files.length > 0 ? { session: other, files, isHere } : undefined
}

/** What a task's last session left, checked against the checkout at `place`, from what is recorded or cheap to read. */
export const recapOf = (
  paths: Paths,
  task: Task,
  place: Place | undefined,
  ownId: string | undefined,
  now: number,
): Recap => {
  const sessions = task.sessions
    .slice(-SESSIONS_READ)
    .flatMap((id) => readSession(paths, id) ?? [])
    .map(withCaptured)
    .sort(latestActiveFirst)
  const last = sessions.find(({ id, summary, factsThrough }) => id !== ownId && (summary || factsThrough))
  const ours = new Set(sessions.flatMap(({ filesChanged }) => filesChanged))
  const others = presencesIn(paths.live, now)
    .live.filter(({ id, seenAt }) => id !== ownId && now - seenAt < EDITING_MILLISECONDS)
    .flatMap(({ id }) => readSession(paths, id) ?? [])
  // The session that is being briefed again knows what it has done since.
  const isLatest =
    last !== undefined &&
    !sessions.some(({ id, factsThrough = 0 }) => id === ownId && factsThrough > (last.factsThrough ?? 0))
  return {
    now,
    last: isLatest ? last : undefined,
    drift: isLatest && place ? driftFrom(last, place.folder) : undefined,
    overlaps: place ? others.flatMap((other) => overlapWith(other, place, ours) ?? []) : [],
    pull: task.status === "done" ? undefined : badgeOf(pullOf(task, readOutside(paths).pulls)),
    modelWritten: new Set(
      sessions.flatMap(({ todosAdded, stepsAdded = [] }) => [...todosAdded, ...stepsAdded]),
    ),
  }
}

import { join, relative, sep } from "node:path"
import { canonicalPath, isInside } from "../config/locations.ts"
import { branchOfHead, enclosingCheckout, mainPathOf, readHead } from "../scanner/checkout.ts"
import { type TaskHead, withStatus } from "../store/task/task.ts"
import { compareText } from "../text.ts"

/** Where work is happening. */
export interface Place {
  readonly folder: string
  /** The same spot in the main checkout, which differs only inside a linked worktree. */
  readonly folderInMain: string
  /** The top of this checkout and of the main one. Outside git, both are the folder itself. */
  readonly checkout: string
  readonly main: string
  readonly isRepository: boolean
  readonly branch: string | undefined
}

type Placed = Pick<TaskHead, "repo" | "branch" | "status">

export interface Choice<T = TaskHead> {
  readonly task: T
  /** Tasks that fit just as well. With any, the choice is only a guess. */
  readonly tied: ReadonlyArray<T>
  /** The task is for a branch that is not checked out here, which also makes it a guess. */
  readonly isOffBranch: boolean
}

export const placeOf = (path: string): Place => {
  const folder = canonicalPath(path)
  const checkout = enclosingCheckout(folder)
  if (checkout === undefined) {
    return {
      folder,
      folderInMain: folder,
      checkout: folder,
      main: folder,
      isRepository: false,
      branch: undefined,
    }
  }
  const main = mainPathOf(checkout)
  const folderInMain = join(main, relative(checkout.path, folder))
  let branch: string | undefined
  try {
    branch = branchOfHead(readHead(checkout))
  } catch {
    // Without git, a reftable repository's branch is unknown. Its folder still matches.
  }
  return { folder, folderInMain, checkout: checkout.path, main, isRepository: true, branch }
}

export type Resolve = (repo: string) => string

/** Resolves each distinct repository path once, however many tasks name it. */
export const pathResolver = (): Resolve => {
  const resolved = new Map<string, string>()
  return (repo) => resolved.getOrInsertComputed(repo, canonicalPath)
}

/** How far above the place a repository is. Naming a worktree itself beats naming its main checkout. */
const distanceTo = (repo: string, { folder, folderInMain }: Place): number => {
  const levels = (from: string): number =>
    isInside(from, repo) ? from.slice(repo.length).split(sep).filter(Boolean).length : Infinity
  return Math.min(levels(folder), levels(folderInMain) + 0.5)
}

export const isOffBranch = ({ branch }: Placed, place: Place): boolean =>
  place.isRepository && branch !== undefined && branch !== place.branch

/** The tasks that fit a place best: by branch, or else by the deepest repository. Other branches' come last. */
export const matchPlace = <T extends Placed>(
  tasks: ReadonlyArray<T>,
  place: Place,
  resolve: Resolve = pathResolver(),
): Choice<T> | undefined => {
  const distances = new Map<string | undefined, number>([[undefined, Infinity]])
  const distanceOf = ({ repo }: Placed): number =>
    distances.getOrInsertComputed(repo, () => distanceTo(resolve(repo ?? ""), place))
  const isInProject = ({ repo }: Placed): boolean => repo === undefined || isInside(resolve(repo), place.main)
  const onBranch = tasks.filter(
    (task) =>
      task.branch !== undefined &&
      task.branch === place.branch &&
      (distanceOf(task) < Infinity || isInProject(task)),
  )
  const around = tasks.filter((task) => distanceOf(task) < Infinity)
  const fitting = around.filter((task) => !isOffBranch(task, place))
  const candidates = [onBranch, fitting].find((group) => group.length > 0) ?? around
  const nearest = candidates.reduce((least, task) => Math.min(least, distanceOf(task)), Infinity)
  const [task, ...tied] = candidates.filter((candidate) => distanceOf(candidate) === nearest)
  return task && { task, tied, isOffBranch: isOffBranch(task, place) }
}

/** The current task that fits a place, when that is no guess. */
export const soleFit = <T extends Placed>(tasks: ReadonlyArray<T>, place: Place): T | undefined => {
  const current = tasks.filter(({ status }) => status === "current")
  const choice = matchPlace(current, place)
  return choice?.tied.length === 0 && !choice.isOffBranch ? choice.task : undefined
}

export interface SessionLink {
  readonly sessionId?: string | undefined
  /** The task that the session's record names. */
  readonly taskId?: string | undefined
}

/** Every task that the session has been linked to, the one that it is on first. */
export const linkedTasks = <T extends Pick<TaskHead, "id" | "sessions" | "updated">>(
  tasks: ReadonlyArray<T>,
  { sessionId, taskId }: SessionLink,
): Array<T> =>
  tasks
    .filter((task) => task.id === taskId || (sessionId !== undefined && task.sessions.includes(sessionId)))
    .sort((a, b) => Number(b.id === taskId) - Number(a.id === taskId) || compareText(b.updated, a.updated))

/** A session's task: the open one that it is linked to, else the current one that fits its place. */
export const chooseTask = (
  tasks: ReadonlyArray<TaskHead>,
  link: SessionLink,
  place: Place,
): Choice | undefined => {
  // Merely touching a backlog task does not make it the session's own.
  const own = linkedTasks(tasks, link).find(
    ({ id, status }) => status === "current" || (status === "backlog" && id === link.taskId),
  )
  return own ? { task: own, tied: [], isOffBranch: false } : matchPlace(withStatus(tasks, "current"), place)
}

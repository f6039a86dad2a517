import { isOffBranch, matchPlace, type Place, pathResolver } from "../capture/choose-task.ts"
import { isInside } from "../config/locations.ts"
import type { PullBadge } from "../outside/outside.ts"
import { enclosingCheckout, mainPathOf } from "../scanner/checkout.ts"
import { type Dismissed, fingerprintOf } from "../scanner/dismissed.ts"
import { DETACHED, type Finding, type RepoStatus, type Scan } from "../scanner/pending.ts"
import { type TaskFields, type TaskHead, withStatus } from "../store/task/task.ts"
import { daysBetween } from "./time.ts"

export interface PendingRow extends RepoStatus {
  readonly task?: { readonly id: string; readonly title: string } | undefined
  /** For the branch that is checked out. */
  readonly pull?: PullBadge | undefined
  /** Untouched for longer than `scan.staleDays`. */
  readonly older?: true | undefined
  /** Findings set aside until they change. A row with nothing else is not pending. */
  readonly dismissed?: ReadonlyArray<Finding> | undefined
}

export const isPending = (row: PendingRow): boolean => row.findings.length > 0

export const pendingRows = (
  scan: Scan,
  tasks: ReadonlyArray<TaskHead>,
  dismissedByRepo: Dismissed,
): Array<PendingRow> => {
  const resolve = pathResolver()
  const open = [...withStatus(tasks, "current"), ...withStatus(tasks, "backlog")]
  const byRepo = [...Map.groupBy(open, ({ repo }) => repo && resolve(repo))]

  const taskOf = ({ repo, worktreeOf: main = repo, branch, findings }: RepoStatus): TaskHead | undefined => {
    // A task for a parent folder, such as ~/code, is not the task of every repository beneath it.
    const own = byRepo.flatMap(([path, group]) =>
      path && (isInside(path, main) || isInside(path, repo)) ? group : [],
    )
    const place: Place = {
      folder: repo,
      folderInMain: main,
      checkout: repo,
      main,
      isRepository: true,
      branch,
    }
    const fitting = own.filter((task) => !isOffBranch(task, place))
    // Another branch's task labels the checkout only when that branch has work pending in it.
    const hasWorkHere = (task: TaskHead): boolean =>
      findings.some((finding) => "branch" in finding && finding.branch === task.branch)
    return matchPlace(fitting, place, resolve)?.task ?? fitting[0] ?? own.find(hasWorkHere)
  }

  return scan.repos.map((status) => {
    const prints = dismissedByRepo[status.repo]
    const dismissed = prints
      ? status.findings.filter((finding) => prints.includes(fingerprintOf(finding)))
      : []
    const task = taskOf(status)
    return {
      ...status,
      findings: status.findings.filter((finding) => !dismissed.includes(finding)),
      task: task && { id: task.id, title: task.title },
      older: daysBetween(status.lastActivity, scan.scannedAt) > scan.staleDays || undefined,
      dismissed: dismissed.length > 0 ? dismissed : undefined,
    }
  })
}

const EXISTS_ONLY_HERE: ReadonlySet<Finding["kind"]> = new Set(["dirty", "unpushed", "stash", "unreadable"])

/** Work on a detached HEAD names no branch, and a repository that cannot be read hides them all. */
const mayBelongTo = (branch: string, finding: Finding, status: RepoStatus): boolean => {
  if (finding.kind === "unreadable" && status.worktreeOf === undefined) return true
  const own = "branch" in finding ? [finding.branch] : []
  // A submodule's branches are its own, so its commits go with the checkout that holds it.
  const holder = own.length === 0 || ("within" in finding && finding.within) ? [status.branch] : []
  return [...own, ...holder].some((name) => name === branch || name === DETACHED)
}

/** What a task would leave on this machine: on its branch when it has one, else anywhere in its repository. */
export const leftBehind = ({ repo: folder, branch }: TaskFields, scan: Scan): Array<RepoStatus> => {
  const checkout = folder ? enclosingCheckout(folder) : undefined
  if (checkout === undefined) return []
  const main = mainPathOf(checkout)
  return scan.repos
    .filter(({ repo, worktreeOf }) => [repo, worktreeOf].includes(main) || repo === checkout.path)
    .map((status) => ({
      ...status,
      findings: status.findings.filter(
        (finding) =>
          EXISTS_ONLY_HERE.has(finding.kind) &&
          (branch === undefined || mayBelongTo(branch, finding, status)),
      ),
    }))
    .filter(({ findings }) => findings.length > 0)
}

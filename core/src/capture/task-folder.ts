import { userHome } from "../config/locations.ts"
import { branchOfHead, enclosingCheckout, readHead } from "../scanner/checkout.ts"
import { linkedWorktrees } from "../scanner/discover.ts"
import type { TaskFields } from "../store/task/task.ts"

/** The worktree that has the task's branch checked out, else its repository. */
export const folderOf = ({ repo, branch }: TaskFields): string => {
  if (repo === undefined) return userHome()
  const checkout = branch === undefined ? undefined : enclosingCheckout(repo)
  const worktrees = checkout ? linkedWorktrees(checkout.commonDir) : []
  return (
    worktrees.find((worktree) => worktree.isPresent && branchOfHead(readHead(worktree)) === branch)?.path ??
    repo
  )
}

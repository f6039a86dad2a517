import { absolutePath } from "@ledge/core/config/locations.ts"
import type { Settings } from "@ledge/core/config/settings.ts"
import { type Checkout, enclosingCheckout } from "@ledge/core/scanner/checkout.ts"
import { discover } from "@ledge/core/scanner/discover.ts"
import { runGit } from "@ledge/core/scanner/git/run.ts"
import { foldersOf } from "@ledge/core/scanner/pending-work.ts"
import type { TaskHead } from "@ledge/core/store/task/task.ts"
import { isSameRemote, withoutCredentials } from "./remotes.ts"

export interface LocalRepo {
  readonly path: string
  readonly commonDir: string
  /** Origin first. */
  readonly remotes: ReadonlyArray<string>
  readonly branches: ReadonlyArray<string>
  /** Its worktrees, and the folders in it as tasks spell them. */
  readonly folders: ReadonlyArray<string>
}

const MOST_BRANCHES = 100

const gitLines = (checkout: Checkout, ...args: ReadonlyArray<string>): Array<string> => {
  try {
    return runGit(checkout, args, { timeoutMilliseconds: 2000 }).split("\n").filter(Boolean)
  } catch {
    // The scan reports a repository that cannot be read.
    return []
  }
}

const remotesOf = (checkout: Checkout): Array<string> =>
  gitLines(checkout, "remote", "-v")
    .sort((left, right) => Number(right.startsWith("origin\t")) - Number(left.startsWith("origin\t")))
    .flatMap((line) => /\t(.+) \((?:fetch|push)\)/.exec(line)?.[1] ?? [])
    .map(withoutCredentials)

const branchesOf = (checkout: Checkout): Array<string> =>
  gitLines(
    checkout,
    "for-each-ref",
    "--sort=-committerdate",
    `--count=${MOST_BRANCHES}`,
    "--format=%(refname:lstrip=2)",
    "refs/heads",
  )

/** The repositories that a scan would look at. */
export const localRepos = ({ roots, scan }: Settings, tasks: ReadonlyArray<TaskHead>): Array<LocalRepo> => {
  const taskFolders = [...new Set(foldersOf(tasks))]
  const byRepository = Map.groupBy(taskFolders, (folder) => enclosingCheckout(folder)?.commonDir)
  return discover(roots, taskFolders, scan).repositories.map(({ main, worktrees }) => {
    const own = byRepository.get(main.commonDir) ?? []
    const inHand = tasks.flatMap(({ repo = "", branch, status }) =>
      branch && status !== "done" && own.includes(repo) ? branch : [],
    )
    return {
      path: main.path,
      commonDir: main.commonDir,
      remotes: [...new Set(remotesOf(main))],
      branches: [...new Set([...inHand, ...branchesOf(main)])],
      folders: [...new Set([...worktrees.map(({ path }) => path), ...own])],
    }
  })
}

/** Every clone that a pull request's `repo` may mean, those that have its branch first. */
export const reposNamed = (
  named: string,
  branch: string,
  repos: ReadonlyArray<LocalRepo>,
): Array<LocalRepo> => {
  const isPath = /^(?:[~/\\]|[a-z]:[/\\])/i.test(named)
  const place = isPath ? enclosingCheckout(absolutePath(named))?.commonDir : undefined
  return repos
    .filter(
      ({ commonDir, remotes }) => commonDir === place || remotes.some((url) => isSameRemote(named, url)),
    )
    .sort((left, right) => Number(right.branches.includes(branch)) - Number(left.branches.includes(branch)))
}

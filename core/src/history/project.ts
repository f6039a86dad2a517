import { existsSync } from "node:fs"
import { absolutePath, canonicalPath, isInside } from "../config/locations.ts"
import { enclosingCheckout, mainPathOf } from "../scanner/checkout.ts"

/** Where agents and people usually put worktrees, for one that has since been removed. */
const WORKTREE_PART = /[/\\](?:\.claude[/\\]worktrees|\.worktrees)[/\\].*$/

/** The main checkout of the repository that a folder is in, or else the folder. */
export const repositoryOf = (folder: string): string => {
  const checkout = enclosingCheckout(folder)
  return checkout ? mainPathOf(checkout) : canonicalPath(folder).replace(WORKTREE_PART, "")
}

/** What `--repo` names. A path that is not there may be gone or mistyped, so it never means the repository around it. */
export const typedRepository = (typed: string): string => {
  const folder = absolutePath(typed, ".")
  return existsSync(folder) ? repositoryOf(folder) : canonicalPath(folder)
}

export interface Located {
  readonly folder: string | null
  readonly repository: string | null
}

export const isWithin = ({ folder, repository }: Located, path: string): boolean =>
  (folder !== null && isInside(folder, path)) || (repository !== null && isInside(repository, path))

export type ProjectSettings = Readonly<Record<string, string | ReadonlyArray<string>>>

/** Finds the configured project with the deepest folder around a session. Any other goes by its repository. */
export const projectFinder = (projects: ProjectSettings): ((place: Located) => string) => {
  const named = Object.entries(projects)
    .flatMap(([name, folders]) =>
      [folders].flat().map((folder) => ({ name, path: canonicalPath(absolutePath(folder)) })),
    )
    .sort((left, right) => right.path.length - left.path.length)
  return (place) => named.find(({ path }) => isWithin(place, path))?.name ?? place.repository ?? ""
}

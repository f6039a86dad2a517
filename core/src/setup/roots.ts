import { join } from "node:path"
import { absolutePath, canonicalPath, isInside, userHome, withTilde } from "../config/locations.ts"
import type { Settings } from "../config/settings.ts"
import { discover } from "../scanner/discover.ts"
import { capitalised } from "../text.ts"

const USUAL_FOLDERS = [
  "code",
  "src",
  "dev",
  "projects",
  "repos",
  "work",
  "workspace",
  "git",
  "github",
  "Developer",
  "Sites",
  "source/repos",
  "go/src",
  "Documents/GitHub",
]

export interface LikelyRoot {
  readonly root: string
  readonly repositories: number
}

/** The usual homes of code that hold repositories and that no configured root covers. */
export const likelyRoots = ({ roots, scan }: Settings): Array<LikelyRoot> => {
  const covered = roots.map((root) => canonicalPath(absolutePath(root)))
  return USUAL_FOLDERS.flatMap((name) => [name, capitalised(name)]).flatMap((name) => {
    const folder = join(userHome(), name)
    const real = canonicalPath(folder)
    if (covered.some((root) => isInside(real, root))) return []
    covered.push(real)
    const repositories = discover([folder], [], scan).repositories.length
    return repositories > 0 ? { root: withTilde(folder), repositories } : []
  })
}

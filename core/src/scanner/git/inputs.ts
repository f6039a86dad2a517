import { readdirSync } from "node:fs"
import { dirname, join } from "node:path"
import { Config } from "@napi-rs/simple-git"
import { absolutePath, userHome } from "../../config/locations.ts"
import { hashText } from "../../files.ts"
import { entryFile } from "../../install.ts"
import { type Checkout, readGitFile } from "../checkout.ts"
import type { Repository } from "../discover.ts"
import type { Slot } from "../memo.ts"
import { type GitSettings, personalFile, personalFolder } from "./libgit2.ts"

let surroundings: string | undefined

/** An answer holds for one version of Ledge, and for the user's and the system's git config. */
export const slotFor = (file: string | undefined, subject: unknown): Slot | undefined => {
  if (file === undefined) return undefined
  surroundings ??= hashText(
    JSON.stringify([
      entryFile("core/src/scanner/scan-worker.ts"),
      userHome(),
      personalFolder(),
      Config.openDefault().entries(),
    ]),
  )
  return { file, key: hashText(JSON.stringify([surroundings, subject])) }
}

/** Libgit2 does not say which file named an include, so a relative one is watched in each place it could be. */
const configFiles = ({ gitDir, commonDir }: Checkout, settings: GitSettings): Array<string> => {
  const files = new Set([join(commonDir, "config"), join(gitDir, "config.worktree")])
  for (const include of settings.includes) {
    const folders = [userHome(), personalFolder(), "/etc", ...[...files].map((file) => dirname(file))]
    for (const folder of folders) files.add(absolutePath(include, folder))
  }
  return [...files]
}

/** HEAD, and each ref on its way to a commit. Libgit2 follows five at most. */
const headFiles = (checkout: Checkout, file: string, hopsLeft = 5): Array<string> => {
  const next = /^ref: (.+)/.exec(readGitFile(file) ?? "")?.[1]
  return [
    file,
    ...(next && hopsLeft > 0 ? headFiles(checkout, join(checkout.commonDir, next), hopsLeft - 1) : []),
  ]
}

/** What a status depends on, besides the working folder. */
export const statusInputs = (checkout: Checkout, settings: GitSettings): Array<string> => [
  ...configFiles(checkout, settings),
  ...headFiles(checkout, join(checkout.gitDir, "HEAD")),
  join(checkout.gitDir, "index"),
  ...["packed-refs", "info/exclude", "info/attributes"].map((name) => join(checkout.commonDir, name)),
  personalFile(settings, "ignore", checkout),
  personalFile(settings, "attributes", checkout),
  "/etc/gitattributes",
]

export const historyInputs = ({ main, worktrees }: Repository, settings: GitSettings): Array<string> => {
  const refs = readdirSync(join(main.commonDir, "refs"), { recursive: true, encoding: "utf8" })
    .filter((name) => /^(?:heads|remotes|stash)\b/.test(name))
    .map((name) => join("refs", name))
  const shared = ["refs", ...refs, "packed-refs", "logs/refs/stash", "shallow", "info/grafts"]
  return [
    ...configFiles(main, settings),
    ...shared.map((name) => join(main.commonDir, name)),
    ...worktrees.map(({ gitDir }) => join(gitDir, "HEAD")),
  ]
}

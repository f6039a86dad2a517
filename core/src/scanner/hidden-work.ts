import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs"
import { join } from "node:path"
import { blobId } from "../blob-id.ts"
import { type Checkout, isGitFolder } from "./checkout.ts"
import type { TimeLeft } from "./git/history.ts"
import { type IndexEntry, indexEntries } from "./submodules.ts"

const holdsRepository = (folder: string, isTop: boolean): boolean =>
  readdirSync(folder, { withFileTypes: true }).some((entry) => {
    if (entry.name === ".git") return !isTop
    if (entry.name === "HEAD" && isGitFolder(folder)) return true
    return entry.isDirectory() && holdsRepository(join(folder, entry.name), false)
  })

/** The bytes are compared as they are, so a file that a filter would change counts as edited. */
const isEdited = (checkout: Checkout, { tag, blob, path }: IndexEntry): boolean => {
  const file = join(checkout.path, path)
  const stats = lstatSync(file, { throwIfNoEntry: false })
  // A sparse checkout leaves its skipped files out.
  if (stats === undefined) return tag.toUpperCase() !== "S"
  if (!stats.isFile() && !stats.isSymbolicLink()) return true
  const content = stats.isFile() ? readFileSync(file) : readlinkSync(file, "buffer")
  return blobId(content, blob.length === 40 ? "sha1" : "sha256") !== blob
}

/**
 * Whether removing a clean worktree would destroy what `git status` does not show: another repository,
 * or an edit to a file marked assume-unchanged or skip-worktree.
 */
export const holdsHiddenWork = (checkout: Checkout, timeLeft: TimeLeft): boolean =>
  indexEntries(checkout, timeLeft).some((entry) => entry.tag !== "H" && isEdited(checkout, entry)) ||
  holdsRepository(checkout.path, true)

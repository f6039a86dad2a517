import {
  chmodSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmdirSync,
  rmSync,
  symlinkSync,
  unlinkSync,
  writeFileSync,
} from "node:fs"
import { blobId } from "../blob-id.ts"
import { Refused } from "../errors.ts"
import { rename } from "../rename.ts"
import { errorCode, messageOf } from "../thrown.ts"
import type { Change } from "./changes.ts"
import { onDisk, parentsOf, shown } from "./names.ts"
import type { Omission } from "./records.ts"
import { lookAt, usualMode } from "./tree.ts"
import { inVault, type Notes } from "./vault.ts"

// The only code that writes in a user's checkout.

const SYMLINK = "120000"
const EXECUTABLE = "100755"
const BLOBS_AT_ONCE = 32

const childrenOf = (folder: string, name: string): Array<string> =>
  readdirSync(onDisk(folder, name), "latin1").map((child) => `${name}/${child}`)

/** What stands where a new file belongs, once the files in `going` have gone. Empty folders give way. */
export const obstacleTo = (folder: string, name: string, going: ReadonlySet<string>): string | undefined => {
  const remainder = (path: string): string | undefined => {
    const stats = lookAt(folder, path)
    if (stats === undefined || going.has(path)) return undefined
    return stats.isDirectory() ? childrenOf(folder, path).map(remainder).find(Boolean) : path
  }
  const found = remainder(parentsOf(name).find((parent) => !lookAt(folder, parent)?.isDirectory()) ?? name)
  if (found === undefined) return undefined
  return found === name ? "no snapshot holds the file that is there now" : `${shown(found)} is in the way`
}

/** By content and at the last moment, since an index goes by times, and an editor may have saved since. */
const isHeld = (folder: string, { path, old }: Change): boolean => {
  if (!parentsOf(path).every((parent) => lookAt(folder, parent)?.isDirectory())) return false
  const file = onDisk(folder, path)
  const bytes = lookAt(folder, path)?.isSymbolicLink() ? readlinkSync(file, "buffer") : readFileSync(file)
  return blobId(bytes, "sha1") === old.blob
}

const removeEmptyFolders = (folder: string, name: string): void => {
  for (const child of childrenOf(folder, name)) removeEmptyFolders(folder, child)
  rmdirSync(onDisk(folder, name))
}

const remove = (folder: string, name: string): void => {
  unlinkSync(onDisk(folder, name))
  try {
    for (const parent of parentsOf(name).reverse()) rmdirSync(onDisk(folder, parent))
  } catch {
    // The folder holds something else.
  }
}

const write = (folder: string, { path, new: { mode } }: Change, bytes: Buffer, { modes }: Notes): void => {
  const parent = parentsOf(path).at(-1) ?? "."
  const temporary = onDisk(folder, `${parent}/.ledge-${crypto.randomUUID()}`)
  mkdirSync(onDisk(folder, parent), { recursive: true })
  try {
    if (mode === SYMLINK) symlinkSync(bytes, temporary)
    else {
      writeFileSync(temporary, bytes, { flag: "wx", mode: 0o600 })
      chmodSync(temporary, (Object.hasOwn(modes, path) && modes[path]) || usualMode(mode === EXECUTABLE))
    }
    if (lookAt(folder, path)?.isDirectory()) removeEmptyFolders(folder, path)
    rename(temporary, onDisk(folder, path))
  } finally {
    rmSync(temporary, { force: true })
  }
}

const blobsOf = async (vault: string, changes: ReadonlyArray<Change>): Promise<Array<Buffer>> => {
  const input = changes.map((change) => `${change.new.blob}\n`).join("")
  const output = await inVault(vault, ["cat-file", "--batch=%(objectsize)"], { input })
  let offset = 0
  return changes.map(({ path }) => {
    const start = output.indexOf("\n", offset) + 1
    const size = Number(output.slice(offset, start))
    if (Number.isNaN(size)) throw new Refused({ message: `The snapshot of ${shown(path)} is damaged.` })
    offset = start + size + 1
    return Buffer.from(output.slice(start, start + size), "latin1")
  })
}

/** Carries out the changes, each whole or not at all, and returns those that it could not. */
export const putBack = async (
  vault: string,
  folder: string,
  changes: ReadonlyArray<Change>,
  notes: Notes,
): Promise<Array<Omission>> => {
  const skipped: Array<Omission> = []
  const guarded = (change: Change, work: () => void): void => {
    const { path, kind } = change
    try {
      const reason =
        kind === "added"
          ? obstacleTo(folder, path, new Set())
          : !isHeld(folder, change) && "it changed during the restore"
      if (reason) skipped.push({ path, reason })
      else work()
    } catch (error) {
      skipped.push({ path, reason: errorCode(error) === "EACCES" ? "permission denied" : messageOf(error) })
    }
  }
  // Deleting comes first, as a file may make way for a folder.
  for (const change of changes.filter(({ kind }) => kind === "deleted"))
    guarded(change, () => remove(folder, change.path))
  const writes = changes.filter(({ kind }) => kind !== "deleted")
  for (let start = 0; start < writes.length; start += BLOBS_AT_ONCE) {
    const batch = writes.slice(start, start + BLOBS_AT_ONCE)
    try {
      const blobs = await blobsOf(vault, batch)
      for (const [n, change] of batch.entries())
        guarded(change, () => write(folder, change, blobs[n] as Buffer, notes))
    } catch (error) {
      skipped.push(...batch.map(({ path }) => ({ path, reason: messageOf(error) })))
    }
  }
  return skipped
}

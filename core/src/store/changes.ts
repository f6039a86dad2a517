import { existsSync, rmSync, symlinkSync } from "node:fs"
import { dirname } from "node:path"
import { Refused, Unreadable } from "../errors.ts"
import { ensureFolder, MAX_FILE_BYTES, readText, type StagedFile, stageFile } from "../files.ts"
import { rename } from "../rename.ts"

/** One file's step in a write. `undefined` text means that the file is absent. */
export interface FileChange {
  readonly file: string
  readonly before: string | undefined
  readonly after: string | undefined
  readonly moveTo?: string | undefined
  /** Makes the file a symlink to this path, which already holds `after`. */
  readonly linkTo?: string | undefined
  /** Upkeep such as renumbering, which gives way to anyone else's edit. */
  readonly incidental?: boolean | undefined
  /** It could be fetched again, so it need not wait for the disk. */
  readonly isReplaceable?: boolean | undefined
}

export const changesSomething = ({ before, after, moveTo }: FileChange): boolean =>
  before !== after || moveTo !== undefined

const isAsExpected = ({ file, before, moveTo }: FileChange): boolean => {
  try {
    return readText(file) === before && !(moveTo !== undefined && existsSync(moveTo))
  } catch (error) {
    if (error instanceof Unreadable) return false
    throw error
  }
}

const stage = ({ file, after, linkTo, incidental, isReplaceable }: FileChange): StagedFile | undefined => {
  if (after === undefined || linkTo !== undefined) return undefined
  if (Buffer.byteLength(after) > MAX_FILE_BYTES) {
    throw new Refused({ message: `That would take ${file} past the 5 MB limit. Nothing was changed.` })
  }
  return stageFile(file, after, { flush: !(incidental || isReplaceable) })
}

const publish = ({ file, moveTo, linkTo }: FileChange, staged: StagedFile | undefined): void => {
  if (staged) staged.publish()
  else rmSync(file, { force: true })
  if (linkTo !== undefined) {
    ensureFolder(dirname(file))
    symlinkSync(linkTo, file)
  }
  // Moving last means that a kill never leaves the task in two folders.
  if (moveTo !== undefined) {
    ensureFolder(dirname(moveTo))
    rename(file, moveTo)
  }
}

/**
 * Applies the changes in order. Editors ignore our lock, so each file is compared with what was read,
 * as late as possible, and a difference returns false. `onAbandon` runs when no file was touched.
 */
export const applyChanges = (changes: ReadonlyArray<FileChange>, onAbandon: () => void): boolean => {
  const unpublished = new Map<FileChange, StagedFile | undefined>()
  let hasBegun = false
  try {
    for (const change of changes) unpublished.set(change, stage(change))
    if (!changes.every((change) => change.incidental || isAsExpected(change))) return false
    hasBegun = true
    for (const [change, staged] of unpublished) {
      if (change.incidental && !isAsExpected(change)) continue
      publish(change, staged)
      unpublished.delete(change)
    }
    return true
  } finally {
    for (const staged of unpublished.values()) staged?.discard()
    if (!hasBegun) onAbandon()
  }
}

import { lstatSync, readdirSync, rmSync, type Stats, statSync } from "node:fs"
import { join } from "node:path"
import { userHome } from "../config/locations.ts"
import { listFolder, readCache, writeCache } from "../files.ts"
import { ifPossible } from "../thrown.ts"

/** Where one answer is kept between scans. */
export interface Slot {
  readonly file: string
  /** A hash of what the answer depends on besides files. */
  readonly key: string
}

interface Memo<A> {
  /** Git's own files, which need not exist. */
  readonly files: ReadonlyArray<string>
  /** A working folder, and the paths in it. A folder's times stand for the names that it holds. */
  readonly top: string
  readonly paths: ReadonlyArray<string>
  readonly print: string
  readonly value: A
}

/** A file this fresh could change again without a new time, as in git's rule for a racy index. */
const RACY_MILLISECONDS = 2000

let homeDevice: number | undefined

type Stat = (path: string) => Stats | undefined

const followingLinks: Stat = (path) => statSync(path, { throwIfNoEntry: false })
const under =
  (top: string): Stat =>
  (path) =>
    lstatSync(top + path)

/** Hashes the stat data that git itself goes by. It throws if that data cannot be trusted. */
const fingerprint = (paths: ReadonlyArray<string>, stat: Stat, settledBefore = Infinity): string => {
  homeDevice ??= statSync(userHome()).dev
  const numbers = new Float64Array(4 * paths.length)
  for (let index = 0; index < paths.length; index++) {
    const stats = stat(paths[index] as string)
    if (stats === undefined) continue
    if (stats.ctimeMs >= settledBefore) throw new Error("it changed a moment ago")
    // FAT and some mounts do not date a folder when a file is added. The disk that holds a home folder does.
    if (stats.dev !== homeDevice && stats.isDirectory()) throw new Error("it is on another file system")
    numbers[4 * index] = stats.ctimeMs
    numbers[4 * index + 1] = stats.mtimeMs
    numbers[4 * index + 2] = stats.size
    numbers[4 * index + 3] = stats.ino
  }
  return Bun.hash(numbers).toString(36)
}

// A path may be too fresh, closed to us, just gone or not UTF-8. Then there is no memo, which costs only speed.

/** The answer in the slot, if nothing that it came from has changed. */
export const recall = <A>(slot: Slot | undefined): A | undefined =>
  slot &&
  ifPossible(() => {
    const { files, top, paths, print, value } = readCache(slot.file) as Memo<A>
    const start = `${slot.key} ${fingerprint(files, followingLinks)} `
    return print.startsWith(start) && print === start + fingerprint(paths, under(top)) ? value : undefined
  })

interface Tree {
  readonly folder: string
  readonly ignored: ReadonlyArray<string>
}

/** Every file and folder except for what is ignored. An ignored folder itself is listed. */
const pathsIn = ({ folder: top, ignored }: Tree): Array<string> => {
  const [skipped, paths] = [new Set(ignored), [""]]
  const visit = (folder: string): void => {
    for (const entry of readdirSync(`${top}/${folder}`, { withFileTypes: true })) {
      const path = folder + entry.name
      if (path === ".git") continue
      // An ignored .gitignore or .gitattributes still applies.
      if (!skipped.has(path) || entry.name.startsWith(".git")) paths.push(path)
      if (entry.isDirectory() && !skipped.has(`${path}/`)) visit(`${path}/`)
    }
  }
  visit("")
  return paths
}

export type Keep<A> = (value: A, tree?: Tree) => void

/**
 * Call this before the work, and what it returns after. An answer is kept only if everything that it came from
 * is older than the work, so that the fingerprint describes what the work saw.
 */
export const startMemo = <A>(
  slot: Slot | undefined,
  listFiles: () => ReadonlyArray<string>,
): Keep<A> | undefined =>
  slot &&
  ifPossible((): Keep<A> => {
    const [settledBefore, files] = [Date.now() - RACY_MILLISECONDS, listFiles()]
    const start = `${slot.key} ${fingerprint(files, followingLinks, settledBefore)} `
    return (value, tree) =>
      ifPossible(() => {
        const [top, paths] = tree ? [`${tree.folder}/`, pathsIn(tree)] : ["", []]
        const print = start + fingerprint(paths, under(top), settledBefore)
        writeCache(slot.file, { files, top, paths, print, value } satisfies Memo<A>)
      })
  })

/** Worktrees come and go, and their memos must not pile up. */
export const forgetOthers = (folder: string, kept: ReadonlySet<string | undefined>): void =>
  ifPossible(() => {
    for (const file of listFolder(folder).map((name) => join(folder, name)))
      if (!kept.has(file)) rmSync(file, { force: true })
  })

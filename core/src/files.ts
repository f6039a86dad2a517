import {
  appendFileSync,
  chmodSync,
  closeSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from "node:fs"
import { dirname } from "node:path"
import { Unreadable } from "./errors.ts"
import { rename } from "./rename.ts"
import { errorCode, ifPossible, messageOf } from "./thrown.ts"

export const MAX_FILE_BYTES = 5 * 1024 * 1024

const MAX_LOG_BYTES = 1024 * 1024

export const strictUtf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true })

export const statIfPresent = (path: string): Stats | undefined => statSync(path, { throwIfNoEntry: false })

export const ensureFolder = (path: string): void => void mkdirSync(path, { recursive: true, mode: 0o700 })

export const listFolder = (path: string): Array<string> => {
  try {
    return readdirSync(path).sort()
  } catch (error) {
    if (errorCode(error) === "ENOENT") return []
    throw error
  }
}

export const lineAt = (text: string, offset: number): number => text.slice(0, offset).split("\n").length

/** A file that a person may have edited, BOM included, or `undefined` when there is none. */
export const readText = (file: string): string | undefined => {
  const unreadable = (cause: string, line = 1): Unreadable => Unreadable.at({ file, line, cause })
  let bytes: Buffer
  try {
    const stats = statIfPresent(file)
    if (stats === undefined) return undefined
    if (!stats.isFile()) throw unreadable("this is not a regular file")
    if (stats.size > MAX_FILE_BYTES) throw unreadable("the file is over the 5 MB limit; move some text out")
    bytes = readFileSync(file)
  } catch (error) {
    if (errorCode(error) === "ENOENT") return undefined
    throw error instanceof Unreadable ? error : unreadable(messageOf(error))
  }
  try {
    return strictUtf8.decode(bytes)
  } catch {
    const lossy = bytes.toString()
    throw unreadable("the file is not UTF-8; save it as UTF-8", lineAt(lossy, lossy.indexOf("\ufffd")))
  }
}

/** For files that only Ledge writes, where a damaged one counts as absent. */
export const readJson = (file: string): unknown => ifPossible(() => JSON.parse(readFileSync(file, "utf8")))

export const formatJson = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`

export const hashText = (text: string): string => Bun.hash(text).toString(36)

export interface StagedFile {
  readonly publish: () => void
  readonly discard: () => void
}

/** Writes beside the file, so that one rename replaces it whole. A symlink and the mode are kept. */
export const stageFile = (
  file: string,
  text: string | Iterable<string>,
  options: { readonly flush: boolean },
): StagedFile => {
  const existing = statIfPresent(file)
  const target = existing ? realpathSync(file) : file
  const temporary = `${target}.${process.pid}.tmp`
  const discard = (): void => ifPossible(() => rmSync(temporary))
  if (!existing) ensureFolder(dirname(file))
  try {
    const descriptor = openSync(temporary, "w", 0o600)
    try {
      for (const piece of typeof text === "string" ? [text] : text) writeFileSync(descriptor, piece)
      if (options.flush) fsyncSync(descriptor)
    } finally {
      closeSync(descriptor)
    }
    if (existing) chmodSync(temporary, existing.mode)
  } catch (error) {
    discard()
    throw error
  }
  const publish = (): void => {
    try {
      rename(temporary, target)
    } catch (error) {
      discard()
      throw error
    }
  }
  return { publish, discard }
}

export const replaceFile = (file: string, text: string): void =>
  stageFile(file, text, { flush: false }).publish()

const SEAL_BYTES = 20

const sealOf = (json: string | Buffer): string => `["${Bun.hash(json).toString(16).padStart(16, "0")}",`

/** JSON behind its checksum, so that a reader gets exactly what was written or nothing, and need check no shape. */
export const sealed = (value: unknown): string => {
  const json = JSON.stringify(value)
  return `${sealOf(json)}${json}]`
}

export const readCache = <A>(file: string): A | undefined =>
  ifPossible(() => {
    const bytes = readFileSync(file)
    const json = bytes.subarray(SEAL_BYTES, -1)
    return bytes.toString("latin1", 0, SEAL_BYTES) === sealOf(json) ? JSON.parse(json.toString()) : undefined
  })

export const writeCache = (file: string, value: unknown): void => {
  try {
    const staged = stageFile(file, sealed(value), { flush: false })
    // Renaming over a file makes ext4 write it out at once, which a cache can do without.
    rmSync(file, { force: true })
    staged.publish()
  } catch {
    // A cache that cannot be written costs speed and nothing else.
  }
}

/** A full disk can cut a log anywhere, even within a character. */
export const readLogLines = (file: string): Array<string> =>
  ifPossible(() => readFileSync(file, "utf8").split("\n")) ?? []

/** Appends one line, keeping at most one older generation of the log. */
export const appendLog = (file: string, line: string): void => {
  ensureFolder(dirname(file))
  if ((statIfPresent(file)?.size ?? 0) > MAX_LOG_BYTES) rename(file, `${file}.1`)
  appendFileSync(file, `${line}\n`, { mode: 0o600 })
}

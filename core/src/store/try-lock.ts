import { Database } from "bun:sqlite"
import { truncateSync } from "node:fs"
import { dirname } from "node:path"
import { ensureFolder } from "../files.ts"
import { errorCode, isCorruption } from "../thrown.ts"

// Apart from lock.ts so that hooks, which do without Effect, need not load it.

/**
 * The lock is a write transaction on an empty SQLite file. The operating system holds it, so it ends
 * with its process and can never be stale.
 */
export const tryToLock = (file: string): Database | undefined => {
  ensureFolder(dirname(file))
  const database = new Database(file)
  try {
    database.run("PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE")
    return database
  } catch (error) {
    database.close()
    if (errorCode(error) === "SQLITE_BUSY") return undefined
    if (!isCorruption(error)) throw error
    // Something else wrote to the file. Nobody can hold it as it is.
    truncateSync(file)
    return tryToLock(file)
  }
}

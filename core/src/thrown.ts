// Apart from errors.ts so that workers, which do without Effect, need not load it.

export const errorCode = (error: unknown): string | undefined =>
  error instanceof Error && "code" in error ? String(error.code) : undefined

export const isCorruption = (error: unknown): boolean =>
  /^SQLITE_(?:CORRUPT|NOTADB)/.test(errorCode(error) ?? "")

const SANDBOX_FIX = "in an agent's sandbox, allow writes there or run the command outside it"

/** The system's own words for these name no fix, and often only a temporary file. */
const explain = (code: string, place: string): string | undefined => {
  if (/^(?:ENOSPC|EDQUOT|SQLITE_FULL)/.test(code)) return "the disk is full; free some space and try again"
  if (code === "EFBIG") return "a file is at the system's size limit; raise it (see `ulimit -f`)"
  if (code === "EROFS") return `${place} is on a read-only file system; ${SANDBOX_FIX}`
  if (code === "EACCES") return `permission denied for ${place}; check its owner and mode, and its folder's`
  if (/^(?:EPERM|SQLITE_READONLY|SQLITE_CANTOPEN)/.test(code))
    return `the system does not permit that use of ${place}; check its permissions, or ${SANDBOX_FIX}`
  if (code.startsWith("SQLITE_IOERR"))
    return `a read or write failed in ${place}; check that the disk is not full`
  return undefined
}

export const messageOf = (error: unknown): string => {
  if (!(error instanceof Error)) return String(error)
  const code = errorCode(error) ?? ""
  const path = "path" in error && error.path ? String(error.path).replace(/\.\d+\.tmp$/, "") : undefined
  // Without a path these two are about something else, such as a port or a process.
  if (path === undefined && (code === "EACCES" || code === "EPERM")) return error.message
  const explained = explain(code, path ?? "Ledge's store")
  return explained ? `${code}: ${explained}` : error.message
}

/** For work whose failure costs nothing that matters. */
export const ifPossible = <A>(work: () => A): A | undefined => {
  try {
    return work()
  } catch {
    return undefined
  }
}

import { realpathSync } from "node:fs"

import { join, resolve, sep } from "node:path"

export const DEFAULT_ROOT = "~/code"

/** What `os.homedir` reads first. Loading that module would add a twentieth to every hook. */
export const userHome = (): string =>
  process.env[process.platform === "win32" ? "USERPROFILE" : "HOME"] ||
  process.getBuiltinModule("node:os").homedir()

/** An absolute path from one that may start with `~` or be relative to `base`. */
export const absolutePath = (path: string, base: string = userHome()): string =>
  /^~(?:$|[/\\])/.test(path) ? resolve(join(userHome(), path.slice(1))) : resolve(base, path)

export const isInside = (path: string, folder: string): boolean =>
  path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep)

/** The form that is stored and shown, so that a store works under another user name. */
export const withTilde = (path: string): string => {
  const home = resolve(userHome())
  return home !== sep && isInside(path, home) ? `~${path.slice(home.length).replaceAll(sep, "/")}` : path
}

/** The path with symlinks resolved, or as given when it does not exist. */
export const canonicalPath = (path: string): string => {
  try {
    return realpathSync.native(path)
  } catch {
    return path
  }
}

export const ledgeHome = (): string => absolutePath(process.env.LEDGE_HOME?.trim() || "~/.ledge", ".")

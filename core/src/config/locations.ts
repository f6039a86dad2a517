import { realpathSync } from "node:fs"
import { join, relative, resolve, sep } from "node:path"
import { ifPossible } from "../thrown.ts"

export const DEFAULT_ROOT = "~/code"

/** What `os.homedir` reads first. Loading that module would add a twentieth to every hook. */
export const userHome = (): string =>
  process.env[process.platform === "win32" ? "USERPROFILE" : "HOME"] ||
  process.getBuiltinModule("node:os").homedir()

/** An absolute path from one that may start with `~` or be relative to `base`. */
export const absolutePath = (path: string, base: string = userHome()): string =>
  /^~(?:$|[/\\])/.test(path) ? resolve(join(userHome(), path.slice(1))) : resolve(base, path)

/** On Windows, one folder reaches us as `C:\Code` from the system, `c:\Code` from an editor and `C:/Code` from git. */
const comparable = (path: string, platform: NodeJS.Platform): string =>
  platform === "win32" ? path.replaceAll("\\", "/").toLowerCase() : path

export const isInside = (
  path: string,
  folder: string,
  platform: NodeJS.Platform = process.platform,
): boolean => {
  const [inner, outer] = [comparable(path, platform), comparable(folder, platform)]
  return inner === outer || inner.startsWith(outer.endsWith("/") ? outer : `${outer}/`)
}

export const relativeIfInside = (folder: string, path: string): string =>
  isInside(path, folder) ? relative(folder, path) : path

/** The form that is stored and shown, so that a store works under another user name. */
export const withTilde = (path: string): string => {
  const home = resolve(userHome())
  return home !== sep && isInside(path, home) ? `~${path.slice(home.length).replaceAll(sep, "/")}` : path
}

/** The path with symlinks resolved, or as given when it does not exist. */
export const canonicalPath = (path: string): string => ifPossible(() => realpathSync.native(path)) ?? path

export const ledgeHome = (): string => absolutePath(process.env.LEDGE_HOME?.trim() || "~/.ledge", ".")

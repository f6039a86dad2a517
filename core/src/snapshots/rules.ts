import { existsSync, readFileSync, rmSync } from "node:fs"
import { absolutePath, canonicalPath, isInside } from "../config/locations.ts"
import type { Paths } from "../config/paths.ts"
import type { Settings } from "../config/settings.ts"
import { formatJson, readJson, replaceFile } from "../files.ts"
import { isWithin } from "../history/project.ts"
import { enclosingCheckout, mainPathOf } from "../scanner/checkout.ts"
import { flag, list, struct, text } from "../shape.ts"
import { SNAPSHOT_DEFAULTS } from "./defaults.ts"
import type { Place } from "./marks.ts"

/** Where snapshots are on. It is not in config.json, so that a store shared between machines turns on no copying. */
export interface Switches {
  readonly everywhere: boolean
  /** The repositories for which the opposite holds. */
  readonly except: ReadonlyArray<string>
}

export interface Rules {
  readonly maxFileBytes: number
  readonly excluded: ReadonlyArray<string>
}

export const MEGABYTE = 1024 * 1024

const isSwitches = struct({ everywhere: flag, except: list(text) })

export const readSwitches = (paths: Paths): Switches => {
  const stored = readJson(paths.snapshotsOn)
  return isSwitches(stored) ? stored : { everywhere: false, except: [] }
}

export const isOn = ({ everywhere, except }: Switches, repository: string): boolean =>
  everywhere !== except.includes(repository)

/** For one repository, or for all. With all off there is no file, which is all that a hook then looks at. */
export const setSwitch = (paths: Paths, on: boolean, repository: string | undefined): Switches => {
  const { everywhere, except } = readSwitches(paths)
  const others = except.filter((other) => other !== repository)
  const switches: Switches =
    repository === undefined
      ? { everywhere: on, except: [] }
      : { everywhere, except: on === everywhere ? others : [...others, repository] }
  if (switches.everywhere || switches.except.length > 0) replaceFile(paths.snapshotsOn, formatJson(switches))
  else rmSync(paths.snapshotsOn, { force: true })
  return switches
}

export const placeOf = (folder: string): Place | undefined => {
  const checkout = enclosingCheckout(folder)
  return checkout && { folder: checkout.path, repository: mainPathOf(checkout) }
}

/** Read without Schema, which takes longer to load than a snapshot does to take. It throws on a broken file. */
export const readRules = (paths: Paths): Rules => {
  const text = (existsSync(paths.config) && readFileSync(paths.config, "utf8").trim()) || "{}"
  const { privacy, snapshots } = Bun.JSONC.parse(text) as Partial<Settings>
  return {
    maxFileBytes: (snapshots?.maxFileMegabytes ?? SNAPSHOT_DEFAULTS.maxFileMegabytes) * MEGABYTE,
    excluded: (privacy?.exclude ?? []).map((folder) => canonicalPath(absolutePath(folder))),
  }
}

export const isExcluded = ({ excluded }: Rules, place: Place): boolean =>
  excluded.some((folder) => isWithin(place, folder))

/** The folders within a checkout that no snapshot may hold: excluded ones, and Ledge's own. */
export const closedFolders = (paths: Paths, { excluded }: Rules, { folder }: Place): Array<string> =>
  [...excluded, canonicalPath(paths.root)].filter((closed) => isInside(closed, folder))

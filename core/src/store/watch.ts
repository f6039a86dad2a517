import { type FSWatcher, watch } from "node:fs"
import { basename } from "node:path"
import type { Paths } from "../config/paths.ts"
import { ensureFolder, listFolder, statIfPresent } from "../files.ts"
import { copiesFolder, teamFolder } from "../team/membership.ts"

export interface StoreWatcher extends Disposable {
  /** Picks up folders that were made or replaced unnoticed. */
  readonly renew: () => void
}

/** Watches folders rather than files, so that an editor's save-by-rename is seen like any other. */
export const watchStore = (paths: Paths, onChange: () => void): StoreWatcher => {
  const folders = [
    paths.tasks,
    paths.archive,
    paths.weeks,
    paths.log,
    paths.sessions,
    paths.live,
    paths.cache,
    paths.connectors,
    paths.teams,
  ]
  const inRoot = new Set(
    [...folders, paths.config, paths.dismissed, paths.snoozed, paths.declined, paths.captureLog].map((path) =>
      basename(path),
    ),
  )
  const matters = (folder: string, name: string): boolean =>
    folder === paths.root
      ? inRoot.has(name)
      : folder === paths.cache
        ? name === "scan.json" || name === basename(paths.connectors)
        : folder === paths.teams || name === "tasks" || /\.(?:md|json)$/i.test(name)
  const watchers = new Map<string, { readonly identity: string; readonly watcher: FSWatcher }>()

  const renewOne = (folder: string): void => {
    const stats = statIfPresent(folder)
    const identity = `${stats?.ino} ${stats?.birthtimeMs}`
    if (watchers.get(folder)?.identity === identity) return
    watchers.get(folder)?.watcher.close()
    watchers.delete(folder)
    if (stats === undefined) return
    const watcher = watch(folder, (_, name) => {
      if (name !== null && !matters(folder, name)) return
      if ([paths.root, paths.cache, paths.teams].includes(folder) || name === "tasks") renew()
      onChange()
    })
    watcher.on("error", () => watchers.delete(folder))
    watchers.set(folder, { identity, watcher })
    onChange()
  }

  /** A team's folder is there before its membership, whose arrival must be seen. */
  const teamFolders = (): Array<string> =>
    listFolder(paths.teams).flatMap((name) => [teamFolder(paths, name), copiesFolder(paths, name)])

  const renew = (): void => {
    // Those that are watched already come again, so that a team that was left is let go.
    for (const folder of new Set([paths.root, ...folders, ...teamFolders(), ...watchers.keys()])) {
      try {
        renewOne(folder)
      } catch {
        // The folder went away just now, or the system is out of watches. The next renewal tries again.
      }
    }
  }

  ensureFolder(paths.root)
  renew()
  return {
    renew,
    [Symbol.dispose]: () => {
      for (const { watcher } of watchers.values()) watcher.close()
    },
  }
}

import { chmodSync, copyFileSync, existsSync, readFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { type Outcome, SystemFailure } from "@ledge/core/errors.ts"
import { ensureFolder } from "@ledge/core/files.ts"
import { installRoot } from "@ledge/core/install.ts"
import { rename } from "@ledge/core/rename.ts"
import { messageOf } from "@ledge/core/thrown.ts"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import Systray, { type Menu, type MenuItem } from "systray2"
import { version } from "systray2/package.json"
import type { MenuEntry } from "./menu.ts"

export interface IconState {
  readonly needsAttention: boolean
  readonly entries: ReadonlyArray<MenuEntry>
}

export interface Icon {
  /** The entries must keep the shape that the icon started with. */
  readonly update: (state: IconState) => void
  /** Settles when the icon's program ends. */
  readonly gone: Promise<unknown>
}

interface RunningIcon extends Icon {
  readonly stop: () => Promise<unknown>
}

const READY_MILLISECONDS = 10_000
const STOP_MILLISECONDS = 2000

const PROGRAMS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: "tray_darwin_release",
  linux: "tray_linux_release",
  win32: "tray_windows_release.exe",
}

const NEEDS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: "On Apple silicon it needs Rosetta.",
  linux: "It needs GTK 3 and libappindicator (Debian: libayatana-appindicator3-1).",
}

/** The package ships its program without permission to run, so a runnable copy is put where it will look. */
const seedProgram = (folder: string): void => {
  const name = PROGRAMS[process.platform] ?? ""
  const copy = join(folder, version, name)
  if (existsSync(copy)) return
  const temporary = `${copy}.${process.pid}.tmp`
  ensureFolder(dirname(copy))
  copyFileSync(Bun.resolveSync(`systray2/traybin/${name}`, installRoot), temporary)
  chmodSync(temporary, 0o755)
  rename(temporary, copy)
}

/** The bytes are given rather than the path, because a path is only read for some kinds of update. */
const imageOf = (needsAttention: boolean): string => {
  const name = `${needsAttention ? "attention" : "icon"}.${process.platform === "win32" ? "ico" : "png"}`
  return readFileSync(join(installRoot, "tray", "assets", name), "base64")
}

/** Windows would take `&` for a shortcut marker. */
export const menuText = (platform: NodeJS.Platform, text: string): string =>
  platform === "win32" ? text.replaceAll("&", "&&") : text

const looksOf = ({ title, action, children }: MenuEntry): Pick<MenuItem, "title" | "hidden" | "enabled"> => ({
  title: menuText(process.platform, title),
  hidden: title === "",
  enabled: action !== undefined || children !== undefined,
})

const toItem = (entry: MenuEntry): MenuItem => ({
  ...looksOf(entry),
  tooltip: "",
  items: entry.children?.map(toItem),
})

/** In the order in which the library numbers them, from 1. */
const flatten = <A>(
  nodes: ReadonlyArray<A>,
  childrenOf: (node: A) => ReadonlyArray<A> | undefined,
): Array<A> => nodes.flatMap((node) => [node, ...flatten(childrenOf(node) ?? [], childrenOf)])

const start = async (folder: string, first: IconState): Promise<RunningIcon> => {
  seedProgram(folder)
  const menu: Menu = {
    icon: imageOf(first.needsAttention),
    title: "",
    tooltip: "Ledge",
    items: first.entries.map(toItem),
  }
  const items = flatten(menu.items, (item) => item.items)
  // The default export is the class under Bun's loader, and wrapped once more under its bundler.
  const Tray = (Systray as { readonly default?: typeof Systray }).default ?? Systray
  // GTK would load the OpenGL drivers for a menu that never uses them. The library takes no environment.
  const { env } = process
  process.env = { ...env, GDK_GL: "disable" }
  const tray = new Tray({ copyDir: folder, menu })
  const ready = tray.ready().then(() => true)
  // `ready` never settles when the program dies early, and the process appears only some ticks from now.
  const gone = (async () => {
    while (!tray.process) await Promise.race([ready, Bun.sleep(1)])
    await new Promise((resolve) => tray.process.once("exit", resolve))
  })()
  const outcome = await Promise.race([ready, gone, Bun.sleep(READY_MILLISECONDS)]).finally(() => {
    process.env = env
  })
  if (outcome !== true) {
    tray.process?.kill()
    throw new Error(NEEDS[process.platform] ?? "")
  }
  tray.process.stderr?.resume()
  tray.process.stdin?.on("error", () => {})

  let shown = first
  const entriesOf = ({ entries }: IconState): Array<MenuEntry> => flatten(entries, (entry) => entry.children)
  await tray.onClick(({ __id }) => entriesOf(shown)[__id - 1]?.action?.())
  return {
    gone,
    stop: () => {
      void tray.kill(false)
      return Promise.race([gone, Bun.sleep(STOP_MILLISECONDS).then(() => tray.process.kill())])
    },
    update: (state) => {
      const before = entriesOf(shown)
      for (const [index, entry] of entriesOf(state).entries()) {
        const [item, earlier] = [items[index], before[index]]
        if (item === undefined || (earlier && Bun.deepEquals(looksOf(earlier), looksOf(entry)))) continue
        void tray.sendAction({ type: "update-item", item: Object.assign(item, looksOf(entry)) })
      }
      if (state.needsAttention !== shown.needsAttention) {
        void tray.sendAction({ type: "update-menu", menu: { ...menu, icon: imageOf(state.needsAttention) } })
      }
      shown = state
    },
  }
}

export const showIcon = (cacheFolder: string, first: IconState): Outcome<Icon, Scope.Scope> =>
  Effect.acquireRelease(
    Effect.tryPromise({
      try: () => start(join(cacheFolder, "tray"), first),
      catch: (error) => new SystemFailure({ message: `The tray icon did not start. ${messageOf(error)}` }),
    }),
    (icon) => Effect.promise(icon.stop),
  )

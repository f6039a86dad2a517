import { dlopen } from "bun:ffi"

interface Machine {
  readonly platform: NodeJS.Platform
  readonly arch: string
  readonly env: NodeJS.ProcessEnv
}

/** Why this kind of machine cannot show the icon. Its program is x86-64, which only macOS and Windows emulate. */
export const machineObstacle = ({ platform, arch, env }: Machine): string | undefined => {
  if (platform === "darwin" || platform === "win32") return undefined
  if (platform !== "linux" || arch !== "x64") return `The tray icon is not built for ${platform} on ${arch}.`
  return env.DISPLAY || env.WAYLAND_DISPLAY ? undefined : "There is no display."
}

const hasXEmbedHost = (): boolean => {
  const { symbols: x } = dlopen("libX11.so.6", {
    XOpenDisplay: { args: ["ptr"], returns: "ptr" },
    XDefaultScreen: { args: ["ptr"], returns: "i32" },
    XInternAtom: { args: ["ptr", "buffer", "i32"], returns: "u64" },
    XGetSelectionOwner: { args: ["ptr", "u64"], returns: "u64" },
    XCloseDisplay: { args: ["ptr"], returns: "i32" },
  })
  const display = x.XOpenDisplay(null)
  if (display === null) return false
  const selection = x.XInternAtom(display, Buffer.from(`_NET_SYSTEM_TRAY_S${x.XDefaultScreen(display)}\0`), 0)
  const owner = x.XGetSelectionOwner(display, selection)
  x.XCloseDisplay(display)
  return owner !== 0n
}

const hasStatusNotifierHost = (): boolean => {
  const [bus, watcher] = ["org.freedesktop.DBus", "org.kde.StatusNotifierWatcher"]
  const question = [
    ["busctl", "--user", "call", bus, "/", bus, "NameHasOwner", "s", watcher],
    [
      "dbus-send",
      "--session",
      "--print-reply",
      `--dest=${bus}`,
      "/",
      `${bus}.NameHasOwner`,
      `string:${watcher}`,
    ],
  ].find(([program = ""]) => Bun.which(program))
  return question !== undefined && Bun.spawnSync(question, { timeout: 2000 }).stdout.includes("true")
}

/** With no host the icon's program still reports success, so Linux's two kinds of host are asked for directly. */
export const hasTrayHost = (): boolean =>
  process.platform !== "linux" ||
  [hasXEmbedHost, hasStatusNotifierHost].some((probe) => {
    try {
      return probe()
    } catch {
      return false
    }
  })

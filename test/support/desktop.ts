import { readdirSync, readFileSync } from "node:fs"
import type { Subprocess } from "bun"
import { eventually } from "./panel.ts"
import { Sandbox, scratch } from "./sandbox.ts"

export const SCREEN = { width: 1280, height: 800 }

/** Every live process that was started with this sandbox's home, however far detached. */
export const processesOf = (box: Sandbox) =>
  readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid) => {
      try {
        const read = (file: string) => readFileSync(`/proc/${pid}/${file}`, "utf8").split("\0")
        if (!read("environ").includes(`HOME=${box.home}`)) return []
        return [{ pid: Number(pid), command: read("cmdline").join(" ") }]
      } catch {
        return []
      }
    })

/** A private X server with a session bus and a window manager, and on request a tray. */
export const startDesktop = async () => {
  const box = new Sandbox({ withLedge: false })
  for (const name of ["Xvfb", "dbus-daemon", "openbox", "trayer", "xdotool", "xwininfo", "xprop", "xev"])
    box.provide(name)
  const children: Subprocess[] = []
  const start = (...command: string[]) => {
    const child = Bun.spawn(command, { env: box.env, stderr: "ignore" })
    children.unshift(child)
    return child
  }
  const firstLine = async (...command: string[]) =>
    Buffer.from(
      (
        await start(...command)
          .stdout.getReader()
          .read()
      ).value ?? "",
    )
      .toString()
      .trim()

  const size = `${SCREEN.width}x${SCREEN.height}x24`
  // This bus has no service folders, so it starts nothing of the machine's.
  const bus = box.write(
    "bus.conf",
    `<busconfig><type>session</type><listen>unix:dir=${scratch()}</listen><policy context="default">
    <allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy></busconfig>`,
  )
  const env = {
    DISPLAY: `:${await firstLine("Xvfb", "-displayfd", "1", "-screen", "0", size, "-nolisten", "tcp", "-noreset", "-fbdir", box.home)}`,
    DBUS_SESSION_BUS_ADDRESS: await firstLine("dbus-daemon", `--config-file=${bus}`, "--print-address"),
    NO_AT_BRIDGE: "1",
  }
  Object.assign(box.env, env)
  const output = (...command: string[]) => box.run(command).stdout
  start("openbox")
  await eventually(() => output("xprop", "-root", "_NET_SUPPORTING_WM_CHECK").includes("window id"))

  const xdotool = (...args: (string | number)[]) => output("xdotool", ...args.map(String)).trim()

  const describe = (id: string) => {
    const info = output("xwininfo", "-id", id)
    const number = (label: string) => Number(info.match(new RegExp(`${label}: +(-?\\d+)`))?.[1])
    const bounds = {
      x: number("left X"),
      y: number("left Y"),
      width: number("Width"),
      height: number("Height"),
    }
    return { id, bounds, isVisible: info.includes("IsViewable") }
  }

  /** The visible windows whose line in the tree matches, leaving out GTK's tiny helper windows. */
  const windows = (pattern: RegExp) =>
    output("xwininfo", "-root", "-tree")
      .split("\n")
      .filter((line) => pattern.test(line))
      .map((line) => describe(line.trim().split(" ")[0] ?? ""))
      .filter(({ bounds, isVisible }) => isVisible && bounds.width > 10)

  const stop = async (child: Subprocess) => {
    child.kill()
    await child.exited
  }

  return {
    env,
    start,
    output,
    xdotool,
    windows,
    /** The pixels of an area. The file is an XWD image with its rows at the end. */
    colours: ({ x, y, width, height }: ReturnType<typeof describe>["bounds"]) => {
      const pixels = readFileSync(box.path("Xvfb_screen0")).subarray(-4 * SCREEN.width * SCREEN.height)
      const at = (n: number) => 4 * ((y + Math.floor(n / width)) * SCREEN.width + x + (n % width))
      return Array.from({ length: width * height }, (_, n) => pixels.readUIntLE(at(n), 3))
    },
    icon: () => windows(/"systray"/)[0],
    menus: () => windows(/"Tray_linux_release"/),
    panel: () => windows(/"Ledge": /)[0],
    startTray: async (tint = "0x202020") => {
      const look =
        "--edge top --align right --widthtype pixel --width 200 --height 26 --transparent true --alpha 0"
      const child = start("trayer", ...look.split(" "), "--tint", tint)
      await eventually(() => windows(/"trayer"/)[0])
      return { [Symbol.asyncDispose]: () => stop(child) }
    },
    openOtherWindow: async () => {
      const child = start("xev", "-name", "Other", "-event", "button")
      const { id } = await eventually(() => windows(/"Other"/)[0])
      return { id, [Symbol.asyncDispose]: () => stop(child) }
    },
    stop: async () => {
      for (const child of children) await stop(child)
    },
  }
}

export type Desktop = Awaited<ReturnType<typeof startDesktop>>

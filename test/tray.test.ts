import { dlopen } from "bun:ffi"
import { afterAll, afterEach, beforeAll, describe, expect, test } from "bun:test"
import { chmodSync, existsSync, renameSync, rmSync } from "node:fs"
import { type Desktop, processesOf, SCREEN, startDesktop } from "./support/desktop.ts"
import { eventually } from "./support/panel.ts"
import { type Sandbox, sandbox } from "./support/sandbox.ts"
import { lacks } from "./support/system.ts"

const AMBER = 0xffb020
const BLUE = 0x3566e0
const isBlue = (colour: number) => (colour & 0xff) - (colour >> 16) > 120

test("with no display, `ledge app` says so and points to `ledge panel`", () => {
  const box = sandbox()
  expect(box.ledge("app")).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/no display.*ledge panel/),
  })
  expect(box.ledge("app", "--stop")).toMatchObject({ code: 0, stdout: "Ledge was not running.\n" })
})

test("--at-login writes the login item and takes it away", () => {
  const box = sandbox()
  const { file } = box.json("app", "--at-login", "on")
  expect(file).toStartWith(box.home)
  expect(box.read(file)).toContain(box.store)
  box.json("app", "--at-login", "off")
  expect(existsSync(file)).toBe(false)
  expect(box.ledge("app", "--at-login", "maybe").code).toBe(1)
})

describe.skipIf(lacks("tray"))("on a desktop", () => {
  let desktop: Desktop
  let box: Sandbox

  beforeAll(async () => {
    desktop = await startDesktop()
    box = sandbox()
    Object.assign(box.env, desktop.env)
    box.provide("dbus-send")
    box.write(".ledge/config.json", "{}")
    box.json("add", "Retry webhooks")
    for (const item of ["Queue table", "Worker loop"]) box.json("todo", "retry", item)
  })
  afterEach(async () => {
    box.ledge("app", "--stop")
    await eventually(() => processesOf(box).length === 0)
  })
  afterAll(() => desktop.stop())

  const openMenu = async () => {
    const { x, y } = (await eventually(desktop.icon)).bounds
    desktop.xdotool("mousemove", x + 10, y + 10, "click", 1)
    return eventually(() => desktop.menus()[0])
  }
  const choose = async (keys: string) => {
    await openMenu()
    desktop.xdotool("key", "--delay", 60, ...keys.split(" "), "Return")
    await eventually(() => desktop.menus().length === 0)
  }
  const iconShows = (colour: number) => {
    const icon = desktop.icon()
    return icon !== undefined && desktop.colours(icon.bounds).includes(colour)
  }
  /** The window, once it has the keyboard and the page has drawn a task's progress ring. */
  const shownPanel = () =>
    eventually(() => {
      const panel = desktop.panel()
      const isFocused = Number(desktop.xdotool("getactivewindow")) === Number(panel?.id)
      return panel && isFocused && desktop.colours(panel.bounds).some(isBlue) && panel
    })

  test("with no tray, it says so and points to `ledge panel`", () => {
    expect(box.ledge("app")).toMatchObject({ code: 1, stderr: expect.stringMatching(/no tray.*ledge panel/) })
  })

  test("a StatusNotifier watcher on the bus counts as a tray", () => {
    const { symbols: dbus } = dlopen("libdbus-1.so.3", {
      dbus_connection_open_private: { args: ["buffer", "ptr"], returns: "ptr" },
      dbus_bus_register: { args: ["ptr", "ptr"] },
      dbus_bus_request_name: { args: ["ptr", "buffer", "u32", "ptr"] },
      dbus_connection_close: { args: ["ptr"] },
    })
    const text = (value: string) => Buffer.from(`${value}\0`)
    const bus = dbus.dbus_connection_open_private(text(desktop.env.DBUS_SESSION_BUS_ADDRESS), null)
    dbus.dbus_bus_register(bus, null)
    dbus.dbus_bus_request_name(bus, text("org.kde.StatusNotifierWatcher"), 0, null)
    const started = box.ledge("app")
    dbus.dbus_connection_close(bus)
    expect(started).toMatchObject({ code: 0, stderr: "" })
  })

  test("--patient waits for the tray, two starts make one app, and Quit ends it", async () => {
    const starts = [1, 2].map(() => box.runAsync(["ledge", "app", "--patient", "--json"]))
    await eventually(() => processesOf(box).some(({ command }) => command.includes("--foreground")))
    await using _ = await desktop.startTray()
    const [first, second] = (await Promise.all(starts)).map(({ stdout }) => JSON.parse(stdout))
    expect(first).toEqual({ running: true, pid: second.pid, port: second.port })
    await choose("Up")
    await eventually(() => processesOf(box).length === 0)
  })

  test("the window opens from the menu, hides on Escape and blur, and follows ui.edge", async () => {
    await using _ = await desktop.startTray()
    const { pid } = box.json("app")
    await choose("Down")
    const { id, bounds } = await shownPanel()
    expect(bounds).toMatchObject({ width: 420, height: SCREEN.height * 0.6, y: SCREEN.height * 0.2 })
    // Openbox keeps room for the border that it would have drawn.
    expect(SCREEN.width - bounds.x - bounds.width).toBeWithin(0, 3)
    expect(desktop.output("xprop", "-id", id, "_NET_FRAME_EXTENTS")).toContain("0, 0, 0, 0")
    expect(desktop.output("xprop", "-id", id, "_NET_WM_STATE")).toContain("ABOVE")

    desktop.xdotool("key", "Escape")
    await eventually(() => !desktop.panel())

    expect(box.json("app").pid).toBe(pid)
    expect((await shownPanel()).id).toBe(id)
    await eventually(() => desktop.output("xprop", "-id", id, "_NET_WM_STATE").includes("ABOVE"))
    await using other = await desktop.openOtherWindow()
    expect(other.id).not.toBe(id)
    await eventually(() => !desktop.panel())

    box.json("config", "set", "ui.edge", "left")
    box.json("app")
    expect((await shownPanel()).bounds.x).toBeWithin(0, 3)

    expect(box.ledge("app", "--stop").stdout).toBe("Stopped.\n")
    await eventually(() => processesOf(box).length === 0)
    expect([desktop.panel(), desktop.icon()]).toEqual([undefined, undefined])
  })

  test("the menu ticks a step, and it and the icon follow outside edits", async () => {
    await using _ = await desktop.startTray()
    box.json("app")
    await eventually(() => iconShows(BLUE))
    expect(iconShows(AMBER)).toBe(false)
    const menuHeight = async () => {
      const { height } = (await openMenu()).bounds
      desktop.xdotool("key", "Escape")
      await eventually(() => desktop.menus().length === 0)
      return height
    }
    const before = await menuHeight()

    await choose("Down Down Right")
    await eventually(() => box.json("show", "retry").checklist[0].done)
    expect(box.json("undo", "--list")[0]).toMatchObject({ author: "tray" })

    const overdue =
      "---\ntitle: Late one\norder: 2\nplanned: 2020-01-01\n---\n\n## Checklist\n\n- [ ] Catch up\n"
    renameSync(box.write("draft", overdue), box.path(".ledge/tasks/late.md"))
    await eventually(() => iconShows(AMBER))
    expect(await menuHeight()).toBeGreaterThan(before)
    await choose("Down Down Down Down Right")
    await eventually(() => box.read(".ledge/tasks/late.md").includes("[x] Catch up"))

    // With nothing left to tick, Done is still the last of the task's entries.
    await choose("Down Down Down Down Right Up")
    await eventually(() => !iconShows(AMBER))
    expect(box.json("show", "late").status).toBe("done")
    expect(await menuHeight()).toBe(before)
  })

  test("Refresh scans again, and a killed app can be started anew", async () => {
    await using _ = await desktop.startTray()
    const scan = box.path(".ledge/cache/scan.json")
    process.kill(box.json("app").pid, "SIGKILL")
    await eventually(() => processesOf(box).length === 0)
    rmSync(scan, { force: true })
    box.repo("code/shop")
    box.json("app")
    await eventually(() => existsSync(scan))

    box.write("code/shop/draft.md", "")
    await choose("Up Up Up")
    await eventually(() => box.read(scan).includes("draft.md"))
  })

  test("where the webview cannot load, the panel opens in the browser", async () => {
    await using _ = await desktop.startTray()
    box.write("broken/libwebkit2gtk-4.1.so.0", "")
    const opener = box.write("opener", '#!/bin/sh\necho "$1 $(env)" > "$HOME/opened"\n')
    chmodSync(opener, 0o755)
    box.provide("xdg-open", opener)
    const started = box.must(["ledge", "app", "--json"], { env: { LD_LIBRARY_PATH: box.path("broken") } })
    box.json("app")
    const opened = await eventually(() => existsSync(box.path("opened")) && box.read("opened"))
    expect(opened).toStartWith(`http://127.0.0.1:${JSON.parse(started).port}/#token=`)
    expect(opened).not.toContain("BUN_JSC")
  })
})

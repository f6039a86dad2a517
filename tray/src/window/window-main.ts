// The panel's window, as a process of its own: the addon aborts when it finds no display, and ending
// the process is the only way to get a webview's memory back. Its parent is `window.ts`.
import { MINUTE } from "@ledge/core/durations.ts"
import { bunCommand } from "@ledge/core/install.ts"
import { Application, primaryMonitor } from "webview-napi"
import { placeWindow, type Screen } from "./placement.ts"
import type { FromWindow, ToWindow } from "./window.ts"

const SHOWN_POLL_MILLISECONDS = 8
const HIDDEN_POLL_MILLISECONDS = 250
const LINGER_MILLISECONDS = 5 * MINUTE
/** The closing menu can take focus, for a moment, from a window that it has just shown. */
const BLUR_GRACE_MILLISECONDS = 300

/** Escape hides the window only when the page had no use for it. Links belong in the browser. */
const PRELOAD = `
for (const name of ["blur", "focus"]) addEventListener(name, () => ipc.postMessage(name))
addEventListener("keydown", (event) => event.key === "Escape" && !event.defaultPrevented && ipc.postMessage("hide"))
addEventListener("click", (event) => {
  const link = event.target.closest("a[href]")
  if (!link || link.origin === location.origin) return
  event.preventDefault()
  ipc.postMessage(link.href)
})`

const tell = (message: FromWindow): void => void process.send?.(message)

const open = ({ url, edge }: ToWindow): ((message: ToWindow) => void) => {
  // Asking for the screen uses up the one event loop that a process may have.
  const screen: Screen = JSON.parse(
    Bun.spawnSync([...bunCommand("tray/src/window/window-main.ts"), "screen"], {
      windowsHide: true,
    }).stdout.toString(),
  )
  const app = new Application({ exitOnLastWindowClosed: true, keepAlive: false })
  const window = app.createBrowserWindow({
    title: "Ledge",
    ...placeWindow(screen, edge),
    decorations: false,
    alwaysOnTop: true,
    resizable: false,
  })
  const view = window.createWebview({ url, preload: PRELOAD, clipboard: true })
  let shownAt: number | undefined = Date.now()
  let hiddenAt = 0
  let timer: Timer | undefined
  let hiding: Timer | undefined

  const poll = (): void => {
    clearTimeout(timer)
    const hasLingered = shownAt === undefined && Date.now() - hiddenAt > LINGER_MILLISECONDS
    if (app.pollEvents().exitRequested || hasLingered) process.exit(0)
    timer = setTimeout(poll, shownAt === undefined ? HIDDEN_POLL_MILLISECONDS : SHOWN_POLL_MILLISECONDS)
  }

  const hide = (): void => {
    window.setVisible(false)
    shownAt = undefined
    hiddenAt = Date.now()
  }

  view.onIpcMessage((_, message) => {
    if (/^https?:/.test(message)) return tell({ link: message })
    clearTimeout(hiding)
    if (shownAt === undefined) return
    if (message === "hide") hide()
    if (message === "blur")
      hiding = setTimeout(hide, Math.max(0, shownAt + BLUR_GRACE_MILLISECONDS - Date.now()))
  })
  poll()
  tell({ isOpen: true })

  return (message) => {
    clearTimeout(hiding)
    shownAt = Date.now()
    if (message.route) view.evaluateScript(`location.hash = ${JSON.stringify(message.route)}`)
    window.setVisible(true)
    // Hiding loses this state, and only a change sets it again.
    window.setAlwaysOnTop(false)
    window.setAlwaysOnTop(true)
    window.focus()
    poll()
  }
}

if (process.argv[2] === "screen") {
  console.log(JSON.stringify(primaryMonitor()))
  process.exit(0)
}

let show: ((message: ToWindow) => void) | undefined
process.on("disconnect", () => process.exit(0))
process.on("message", (message: ToWindow) => {
  if (show) show(message)
  else show = open(message)
})

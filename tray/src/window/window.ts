import { bunCommand, installRoot } from "@ledge/core/install.ts"
import type { Subprocess } from "bun"

export interface ToWindow {
  readonly url: string
  readonly route: string | undefined
  readonly edge: string
}

export interface FromWindow {
  readonly isOpen?: true
  /** A link that was clicked. */
  readonly link?: string
}

export interface PanelWindow extends Disposable {
  readonly show: (edge: string, route?: string) => void
}

/** The native window, started on demand. Where it cannot load, the panel opens in the browser. */
export const panelWindow = (url: string, openInBrowser: (url: string) => void): PanelWindow => {
  let running: { readonly child: Subprocess; readonly edge: string } | undefined

  const start = (message: ToWindow): Subprocess => {
    let hasOpened = false
    return Bun.spawn(bunCommand("tray/src/window/window-main.ts"), {
      cwd: installRoot,
      stdio: ["ignore", "ignore", "inherit"],
      // Windows would open a console for it, and hiding that could hide the window too.
      detached: process.platform === "win32",
      // Wayland does not let a window choose its place.
      env: { ...process.env, WEBVIEW_NAPI_PREFER_X11: "1" },
      ipc: ({ isOpen, link }: FromWindow) => {
        hasOpened ||= isOpen === true
        if (link) openInBrowser(link)
      },
      onExit: (child) => {
        if (running?.child !== child) return
        running = undefined
        if (!hasOpened) openInBrowser(message.url)
      },
    })
  }

  const close = (): void => {
    running?.child.kill()
    running = undefined
  }

  return {
    show: (edge, route) => {
      // A window can be placed only as it is made.
      if (running?.edge !== edge) close()
      const message = { url: route ? `${url}&route=${encodeURIComponent(route)}` : url, route, edge }
      running ??= { child: start(message), edge }
      running.child.send(message)
    },
    [Symbol.dispose]: close,
  }
}

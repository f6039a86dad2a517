import { Home } from "@ledge/core/config/home.ts"
import { withTilde } from "@ledge/core/config/locations.ts"
import { attempt, type Outcome, Refused } from "@ledge/core/errors.ts"
import { entryFile } from "@ledge/core/install.ts"
import { messageOf } from "@ledge/core/thrown.ts"
import { startDetached, tellApp } from "@ledge/tray/instance.ts"
import { setAtLogin } from "@ledge/tray/system/login-item.ts"
import type * as Tray from "@ledge/tray/tray-main.ts"
import * as Effect from "effect/Effect"
import { numberOf } from "../arguments.ts"
import { type Command, command, type Reply } from "../command.ts"
import { print, printMessage } from "../terminal/output.ts"

const said = (json: unknown, text: string): Reply => ({ json, text: () => text })

/** The tray is loaded only here, so that no other command pays for it. */
const inTray = (run: (tray: typeof Tray) => Promise<void>): Outcome<Reply> =>
  Effect.tryPromise({
    try: () => run(require(entryFile("tray/src/tray-main.ts"))),
    catch: (error) => new Refused({ message: messageOf(error) }),
  }).pipe(Effect.as(said({ running: false }, "")))

const app = command({
  name: "app",
  summary: "Put Ledge in the tray; run it again to show the panel",
  flags: {
    foreground: { help: "stay attached to this terminal" },
    stop: { help: "stop the running one" },
    "at-login": { value: "on|off", help: "start it when you log in" },
    patient: { help: "wait up to a minute for the desktop's tray to appear" },
  },
  run: Effect.fnUntraced(function* ({ flags }) {
    const atLogin = flags["at-login"]
    if (atLogin !== undefined) {
      if (atLogin !== "on" && atLogin !== "off")
        return yield* new Refused({ message: "--at-login takes on or off." })
      const file = yield* setAtLogin(atLogin === "on")
      const text =
        atLogin === "on"
          ? `Ledge will start at login, from ${withTilde(file)}.`
          : "Ledge will not start at login."
      return said({ atLogin: atLogin === "on", file }, text)
    }
    const running = yield* tellApp(flags.stop ? "quit" : "show")
    if (flags.stop) return said({ running: false }, running ? "Stopped." : "Ledge was not running.")
    if (running)
      return said({ running: true, ...running }, "Ledge is already running, and is showing its panel.")
    const { root } = yield* Home
    if (flags.foreground) return yield* inTray((tray) => tray.startApp(root, flags.patient === true))
    const started = yield* startDetached(flags.patient ? ["--patient"] : [])
    return said(
      { running: true, ...started },
      "Ledge is in the tray. Run `ledge app` again to show the panel.",
    )
  }),
})

const panel = command({
  name: "panel",
  summary: "Serve the panel in your browser, without a tray",
  details: "It stays in the foreground. The address holds a token, so keep it to yourself.",
  flags: {
    port: { value: "number", help: "the port on 127.0.0.1" },
    "no-open": { help: "only print the address" },
  },
  run: Effect.fnUntraced(function* ({ flags }) {
    const { root } = yield* Home
    const port = yield* attempt(() => (flags.port === undefined ? undefined : numberOf(flags.port)))
    if (port !== undefined && port > 65535) return yield* new Refused({ message: "A port is at most 65535." })
    const onReady = (url: string): void => print(flags.json ? JSON.stringify({ url }) : url)
    return yield* inTray((tray) =>
      tray.startPanel(root, { port, shouldOpen: !flags["no-open"], onReady, onNotice: printMessage }),
    )
  }),
})

export const panelCommands: ReadonlyArray<Command> = [app, panel]

import { rmSync } from "node:fs"
import { join } from "node:path"
import { Home } from "@ledge/core/config/home.ts"
import { userHome } from "@ledge/core/config/locations.ts"
import { attempt, type Outcome } from "@ledge/core/errors.ts"
import { replaceFile } from "@ledge/core/files.ts"
import { ledgeCommand } from "@ledge/core/install.ts"
import * as Effect from "effect/Effect"

export interface LoginItem {
  readonly file: string
  readonly content: string
}

interface Start {
  readonly command: ReadonlyArray<string>
  /** A login session has none of the shell's variables. */
  readonly variables: Readonly<Record<string, string>>
}

const launchAgent = ({ command, variables }: Start): LoginItem => {
  const text = (value: string): string => `<string>${Bun.escapeHTML(value)}</string>`
  const environment = Object.entries(variables).map(([name, value]) => `<key>${name}</key>${text(value)}`)
  return {
    file: join(userHome(), "Library", "LaunchAgents", "dev.ledge.app.plist"),
    content: `<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0"><dict>
<key>Label</key><string>dev.ledge.app</string>
<key>ProgramArguments</key><array>${[...command, "--foreground"].map(text).join("")}</array>
<key>EnvironmentVariables</key><dict>${environment.join("")}</dict>
<key>RunAtLoad</key><true/>
</dict></plist>
`,
  }
}

/** An Exec line is unescaped twice: once as a string value, and once as a quoted argument. */
const desktopQuote = (word: string): string =>
  `"${word
    .replace(/["`$\\]/g, "\\$&")
    .replaceAll("\\", "\\\\")
    .replaceAll("%", "%%")
    .replaceAll("\n", "\\n")}"`

const autostartEntry = ({ command, variables }: Start): LoginItem => {
  const assignments = Object.entries(variables).map(([name, value]) => `${name}=${value}`)
  return {
    file: join(process.env.XDG_CONFIG_HOME || join(userHome(), ".config"), "autostart", "ledge.desktop"),
    content: `[Desktop Entry]\nType=Application\nName=Ledge\nExec=env ${[...assignments, ...command, "--foreground"].map(desktopQuote).join(" ")}\n`,
  }
}

const startupScript = ({ command, variables }: Start): LoginItem => {
  const quote = (word: string): string => `"${word.replaceAll("%", "%%")}"`
  const settings = Object.entries(variables).map(([name, value]) => `set ${quote(`${name}=${value}`)}`)
  const roaming = process.env.APPDATA || join(userHome(), "AppData", "Roaming")
  return {
    file: join(roaming, "Microsoft", "Windows", "Start Menu", "Programs", "Startup", "Ledge.cmd"),
    content: ["@echo off", "chcp 65001 >nul", ...settings, command.map(quote).join(" "), ""].join("\r\n"),
  }
}

export const loginItem = (platform: NodeJS.Platform, start: Start): LoginItem =>
  (platform === "darwin" ? launchAgent : platform === "win32" ? startupScript : autostartEntry)(start)

/** Returns the file that was written or removed. */
export const setAtLogin: (isOn: boolean) => Outcome<string, Home> = Effect.fnUntraced(function* (isOn) {
  const variables = { LEDGE_HOME: (yield* Home).root, PATH: process.env.PATH ?? "" }
  const { file, content } = loginItem(process.platform, {
    command: ledgeCommand("app", "--patient"),
    variables,
  })
  yield* attempt(() => (isOn ? replaceFile(file, content) : rmSync(file, { force: true })))
  return file
})

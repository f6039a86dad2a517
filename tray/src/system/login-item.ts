import { rmSync } from "node:fs"
import { join } from "node:path"
import type { Home } from "@ledge/core/config/home.ts"
import { userHome } from "@ledge/core/config/locations.ts"
import { attempt, type Outcome } from "@ledge/core/errors.ts"
import { replaceFile } from "@ledge/core/files.ts"
import * as Effect from "effect/Effect"
import { SMALL_ENGINE } from "./engine-options.ts"
import { type Job, ledgeJob, withVariables } from "./job.ts"

export interface LoginItem {
  readonly file: string
  readonly content: string
}

const launchAgent = ({ command, variables }: Job): LoginItem => {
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

const autostartEntry = (job: Job): LoginItem => {
  const line = [...withVariables(job), "--foreground"].map(desktopQuote).join(" ")
  return {
    file: join(process.env.XDG_CONFIG_HOME || join(userHome(), ".config"), "autostart", "ledge.desktop"),
    content: `[Desktop Entry]\nType=Application\nName=Ledge\nExec=${line}\n`,
  }
}

const startupScript = ({ command, variables }: Job): LoginItem => {
  const quote = (word: string): string => `"${word.replaceAll("%", "%%")}"`
  const settings = Object.entries(variables).map(([name, value]) => `set ${quote(`${name}=${value}`)}`)
  const roaming = process.env.APPDATA || join(userHome(), "AppData", "Roaming")
  return {
    file: join(roaming, "Microsoft", "Windows", "Start Menu", "Programs", "Startup", "Ledge.cmd"),
    content: ["@echo off", "chcp 65001 >nul", ...settings, command.map(quote).join(" "), ""].join("\r\n"),
  }
}

export const loginItem = (platform: NodeJS.Platform, job: Job): LoginItem =>
  (platform === "darwin" ? launchAgent : platform === "win32" ? startupScript : autostartEntry)(job)

/** Returns the file that was written or removed. */
export const setAtLogin: (isOn: boolean) => Outcome<string, Home> = Effect.fnUntraced(function* (isOn) {
  const { command, variables } = yield* ledgeJob(["app", "--patient"])
  const { file, content } = loginItem(process.platform, {
    command,
    variables: { ...variables, ...SMALL_ENGINE },
  })
  yield* attempt(() => (isOn ? replaceFile(file, content) : rmSync(file, { force: true })))
  return file
})

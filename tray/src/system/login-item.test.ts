import { expect, test } from "bun:test"
import { loginItem } from "./login-item.ts"

const job = { command: ["/my bun", "app"], variables: { LEDGE_HOME: '/a&<b>"$c\\100%' } }

test("macOS gets a launch agent, with its text escaped as XML", () => {
  const { file, content } = loginItem("darwin", job)
  expect(file).toEndWith("Library/LaunchAgents/dev.ledge.app.plist")
  expect(content).toContain("<string>/my bun</string><string>app</string><string>--foreground</string>")
  expect(content).toContain("<key>LEDGE_HOME</key><string>/a&amp;&lt;b&gt;&quot;$c\\100%</string>")
  expect(content).toContain("<key>RunAtLoad</key><true/>")
})

test("Linux gets an autostart entry, escaped both as a value and as an argument", () => {
  const { file, content } = loginItem("linux", job)
  expect(file).toEndWith("autostart/ledge.desktop")
  expect(content.split("\n")).toContain(
    String.raw`Exec="env" "LEDGE_HOME=/a&<b>\\"\\$c\\\\100%%" "/my bun" "app" "--foreground"`,
  )
})

test("a line break cannot add a key to the autostart entry", () => {
  const { content } = loginItem("linux", { ...job, variables: { LEDGE_HOME: "/a\nHidden=true" } })
  expect(content).not.toMatch(/^Hidden/m)
})

test("Windows gets a script that starts the app detached, so that its console closes", () => {
  const { file, content } = loginItem("win32", { ...job, variables: { LEDGE_HOME: "C:\\R&D 100%" } })
  expect(file).toEndWith("Startup/Ledge.cmd")
  expect(content).toEndWith('set "LEDGE_HOME=C:\\R&D 100%%"\r\n"/my bun" "app"\r\n')
})

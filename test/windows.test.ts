import { expect, test } from "bun:test"
import { chmodSync, realpathSync } from "node:fs"
import { join } from "node:path"
import { agentPidOf } from "../core/src/agents/identity.ts"
import { isInside } from "../core/src/config/locations.ts"
import { withoutShim } from "../core/src/npm-shim.ts"
import { onceReleased } from "../core/src/rename.ts"
import { freeId } from "../core/src/store/task/identity.ts"
import { sandbox } from "./support/sandbox.ts"

test("bun link installs the launcher for Windows, which runs the usual one", () => {
  const box = sandbox()
  box.must(["bun", "link"], { cwd: join(import.meta.dir, "../cli/bin/windows") })
  const launcher = realpathSync(box.path(".bun/bin/ledge"))
  expect(launcher).toEndWith("cli/bin/windows/ledge.js")
  box.must(["bun", launcher, "add", "Retry webhooks"])
  expect(box.must(["ledge"])).toContain("Retry webhooks")
})

test("an agent behind npm's batch file is started directly, with its arguments whole", () => {
  const box = sandbox()
  const shim = (name, lastLine) => {
    box.write(`npm/${name}.cmd`, `@ECHO off\r\nIF EXIST "%dp0%\\node.exe" (\r\n)\r\n${lastLine}\r\n`)
    chmodSync(box.path(`npm/${name}.cmd`), 0o755)
    return box.path(`npm/${name}.cmd`)
  }
  const prompt = 'say "a" & b\n100%'
  expect(withoutShim([shim("claude", '"%dp0%\\node_modules\\c\\claude.exe"   %*'), prompt])).toEqual([
    box.path("npm/node_modules/c/claude.exe"),
    prompt,
  ])
  expect(withoutShim([shim("codex", '"%_prog%"  "%dp0%\\node_modules\\c\\codex.js" %*'), prompt])).toEqual([
    "node",
    box.path("npm/node_modules/c/codex.js"),
    prompt,
  ])
  for (const other of [shim("own", "wsl claude %*"), process.execPath, box.path("missing")])
    expect(withoutShim([other, prompt])).toEqual([other, prompt])
})

test("Git Bash's $PPID is not taken for the agent's process", () => {
  const environment = { LEDGE_AGENT_PID: "1", CLAUDE_PID: "4120" }
  expect(agentPidOf("win32", "claude", environment)).toBe(4120)
  expect(agentPidOf("win32", "codex", environment)).toBeUndefined()
  expect(agentPidOf("darwin", "codex", { ...environment, LEDGE_AGENT_PID: "77" })).toBe(77)
})

test("case and the kind of slash matter everywhere but on Windows", () => {
  expect(isInside("c:/code/Client/src", "C:\\Code\\client", "win32")).toBe(true)
  expect(isInside("d:\\code", "D:\\", "win32")).toBe(true)
  expect(isInside("C:\\Code\\client-2", "C:\\Code\\client", "win32")).toBe(false)
  expect(isInside("/code/Client/src", "/code/client", "linux")).toBe(false)
  expect(isInside("/code/client\\src", "/code/client", "linux")).toBe(false)
})

test("a new id is never a device's name", () => {
  const ids = ["Aux", "COM1", "Console"].map((title) => freeId(title, () => false))
  expect(ids).toEqual(["aux-2", "com1-2", "console"])
})

test("only on Windows, and only while a file is held, is a rename tried again", () => {
  const failing = (code, times) => () => {
    if (times-- > 0) throw Object.assign(new Error(code), { code })
  }
  expect(() => onceReleased("win32", failing("EPERM", 3))).not.toThrow()
  expect(() => onceReleased("win32", failing("EBUSY", Infinity))).toThrow("EBUSY")
  expect(() => onceReleased("win32", failing("ENOENT", 1))).toThrow("ENOENT")
  expect(() => onceReleased("linux", failing("EPERM", 1))).toThrow("EPERM")
})

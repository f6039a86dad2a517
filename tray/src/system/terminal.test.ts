import { expect, test } from "bun:test"
import * as fc from "fast-check"
import { terminalCommand } from "./terminal.ts"

const command = ["/opt/my bun", "resume", `it's "a"; $(b) \`c\` $& \\ {command} 修复`]
const job = { command, variables: { LEDGE_HOME: "/home/a b", PATH: "/bin" } }
const full = ["env", "LEDGE_HOME=/home/a b", "PATH=/bin", ...command]

/** The words that a real shell makes of a line. */
const wordsOf = (line = "") =>
  Bun.spawnSync(["/bin/sh", "-c", `printf '%s\\0' ${line}`], { env: {} })
    .stdout.toString()
    .split("\0")
    .slice(0, -1)

test.each([
  ["x-terminal-emulator", "-e"],
  ["ghostty", "-e"],
  ["konsole", "-e"],
  ["/usr/bin/gnome-terminal", "--"],
  ["xfce4-terminal", "-x"],
])("%s takes the words after %s", (terminal, flag) => {
  expect(terminalCommand("linux", terminal, job)).toEqual([terminal, flag, ...full])
})

test.each([
  ["Terminal.app", '"Terminal"'],
  ["iTerm2", '"iTerm"'],
  ["/Applications/iTerm.app", '"iTerm"'],
])("%s gets the line as an argument, outside the script", (terminal, application) => {
  const words = terminalCommand("darwin", terminal, job)
  const script = words.slice(0, -1).join("\n")
  expect(words[0]).toBe("osascript")
  expect(script).toContain(`tell application ${application}`)
  expect(script).not.toContain("resume")
  expect(wordsOf(words.at(-1))).toEqual(full.filter((word) => word !== "PATH=/bin"))
})

test("Ghostty on macOS gets only options, so that nothing is opened as a document", () => {
  const words = terminalCommand("darwin", "Ghostty", job)
  expect(words.slice(0, 4)).toEqual(["open", "-na", "Ghostty", "--args"])
  expect(words.slice(4).filter((word) => !word.startsWith("--"))).toEqual([])
  expect(wordsOf(words.at(-1)?.replace("--initial-command=", ""))).toEqual(full)
})

test("Windows Terminal does not take a semicolon for its next command", () => {
  const words = terminalCommand("win32", "wt.exe", { ...job, command: ["C:\\a;b\\bun.exe", "resume"] })
  expect(words).toEqual(["wt.exe", "new-tab", "C:\\a\\;b\\bun.exe", "resume"])
})

test("a template keeps its own quoted words, and a bare placeholder is the words themselves", () => {
  const words = terminalCommand("linux", `"/my apps/kitty" --title='My desk' {command}`, job)
  expect(words).toEqual(["/my apps/kitty", "--title=My desk", ...full])
})

test.each(["tmux", `sh -c "{command}"`])("any words survive the shell behind %s", (terminal) => {
  const word = fc.string({ unit: fc.constantFrom(..."a '\"\\$`;&|*~#!{}()\n修") })
  fc.assert(
    fc.property(fc.array(word), (words) => {
      const line = terminalCommand("linux", terminal, { command: words, variables: {} }).at(-1)
      expect(wordsOf(line)).toEqual(["env", ...words])
    }),
    { seed: 1, numRuns: 40 },
  )
})

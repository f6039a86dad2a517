import { expect, test } from "bun:test"
import { COMMANDS } from "../cli/src/commands/index.ts"
import { sandbox } from "./support/sandbox.ts"

const onTerminal = async (...args: string[]) => {
  const box = sandbox()
  const chunks: Buffer[] = []
  const { promise: closed, resolve } = Promise.withResolvers()
  const child = Bun.spawn(["ledge", ...args], {
    cwd: box.home,
    env: box.env,
    terminal: { cols: 80, rows: 24, data: (_, bytes) => chunks.push(Buffer.from(bytes)), exit: resolve },
  })
  await Promise.all([child.exited, closed])
  return Bun.stripANSI(Buffer.concat(chunks).toString()).trimEnd().split("\r\n")
}

test("help fits one screen, and names every command but the internal ones", async () => {
  const lines = await onTerminal("help")
  expect(lines.length).toBeLessThan(24)
  expect(lines.filter((line) => line.length > 80)).toEqual([])
  const words = lines.join(" ").split(" ")
  const missing = COMMANDS.filter(({ name }) => !name.includes(" ") && !words.includes(name))
  expect(missing).toEqual(COMMANDS.filter(({ name, isInternal }) => isInternal && !name.includes(" ")))
})

test("longer help wraps to the terminal, and --all leaves no command out", async () => {
  const [all, stats] = [await onTerminal("help", "--all"), await onTerminal("help", "stats")]
  expect([...all, ...stats].filter((line) => line.length > 80)).toEqual([])
  for (const { name } of COMMANDS) expect(all.join("\n")).toContain(`ledge ${name}`)
})

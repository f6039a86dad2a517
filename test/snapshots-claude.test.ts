import { expect, test } from "bun:test"
import axe from "axe-core"
import { withClaude } from "./support/clients.ts"
import { mockModel, type Script } from "./support/mock-model.ts"
import { launchBrowser, startPanel, WIDE } from "./support/panel.ts"
import type { Sandbox } from "./support/sandbox.ts"
import { lacks } from "./support/system.ts"
import { changesIn, workingTree } from "./support/working-tree.ts"

const session = crypto.randomUUID()
/** The checkout before the first turn, and after each. */
const states: Record<string, string>[] = []
let box: Sandbox
let cwd: string

test("each of Claude Code's turns has the right diff, and a restore is exact", async () => {
  const scripts: Script[] = []
  using model = mockModel(scripts)
  box = withClaude(model)
  cwd = box.repo("code/shop")
  box.commit(cwd, { "retry.ts": "const tries = 1\r\n", "old.bin": "\0\x01" })
  box.write(".claude/commands/tidy.md", "---\ndescription: Cleans up\n---\nTidy the shop")
  box.json("config", "set", "summariser.provider", "none")
  const [retry, queue] = [`${cwd}/retry.ts`, `${cwd}/src/queue.ts`]
  const write = { name: "Write", input: { file_path: queue, content: "<b>queue</b>\n" } }
  const read = { name: "Read", input: { file_path: retry } }
  const edit = { name: "Edit", input: { file_path: retry, old_string: "1", new_string: "5" } }
  scripts.push(
    { prompt: "Make the queue", commands: [write], reply: "Made." },
    { prompt: "Try more often", commands: [read, edit], reply: "Five times." },
    { prompt: "Tidy the shop", commands: ["touch tidied"], reply: "Tidy." },
    {
      prompt: "Use the shell",
      commands: ["rm old.bin; echo run > run.sh; echo end >> README.md"],
      reply: "Ran.",
    },
  )
  await box.runAsync(["ledge", "setup", "--yes"])
  box.json("snapshots", "on", "--repo", cwd)
  const ask = async (prompt: string, flag = "--resume") => {
    const command = ["claude", "-p", prompt, flag, session, "--allowedTools", "Bash,Read,Write,Edit"]
    expect(await box.runAsync(command, { cwd })).toMatchObject({ code: 0 })
  }

  states.push(workingTree(cwd))
  await ask("Make the queue", "--session-id")
  states.push(workingTree(cwd))
  await ask("Try more often")
  box.write(`${cwd}/mine.txt`, "Between turns\n")
  // It fires the prompt hook, but is no turn of its own.
  await ask("/tidy")
  states.push(workingTree(cwd))
  await ask("Use the shell")
  states.push(workingTree(cwd))

  const diffs = ["1", "2", "3"].map((turn) => box.json("diff", session.slice(0, 8), "--turn", turn))
  expect(diffs.map(changesIn)).toEqual([
    ["added src/queue.ts"],
    ["modified retry.ts", "added tidied"],
    ["modified README.md", "deleted old.bin", "added run.sh"],
  ])
  expect(diffs.flatMap(({ caveats }) => caveats)).toEqual([])
  expect(diffs[1].files[0].patch).toContain("-const tries = 1\r\n+const tries = 5\r")
  expect(box.json("sessions", session).turns[2]).toMatchObject({ n: 3, prompt: "Use the shell" })

  for (const [state, turn, moment] of [
    [0, "1", "--before"],
    [2, "2", "--after"],
    [1, "2", "--before"],
    [3, "3", "--after"],
  ] as const) {
    box.json("restore", "latest", "--turn", turn, moment, "--yes")
    expect(workingTree(cwd)).toEqual(states[state])
  }
})

test.skipIf(lacks("browser"))(
  "the panel shows that session's diffs, restores a turn and takes that back",
  async () => {
    await using panel = await startPanel(box)
    await using browser = await launchBrowser()
    const page = await browser.newPage({ viewport: WIDE, reducedMotion: "reduce" })
    await page.goto(`${panel.url}&route=/history/${session}`)
    const turn = page.getByRole("region", { name: "Turn 1" })
    const press = (name: string) => turn.getByRole("button", { name, exact: true }).click()
    await turn.locator(".change summary").click()
    expect(await turn.locator("[data-kind=added]").innerText()).toBe("+<b>queue</b>")

    await press("Restore")
    await page.getByText("This turn's files, as before turn 1").click()
    await turn.getByText("delete src/queue.ts").waitFor()
    expect(workingTree(cwd)).toEqual(states[3])
    await page.evaluate(axe.source)
    expect(
      await page.evaluate("axe.run('.changes', { preload: false }).then((found) => found.violations)"),
    ).toEqual([])
    await press("Restore 1 file")
    await page.getByText("Restored 1 file").waitFor()
    expect(workingTree(cwd)).toEqual({ ...states[3], "src/queue.ts": undefined })

    await press("Undo restore")
    await press("Restore 1 file")
    await turn.getByText("Undo restore").waitFor({ state: "detached" })
    expect(workingTree(cwd)).toEqual(states[3])
  },
)

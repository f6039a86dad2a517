import { expect, test } from "bun:test"
import { join } from "node:path"
import { withClaude } from "./support/clients.ts"
import { mockModel } from "./support/mock-model.ts"
import { eventually } from "./support/panel.ts"
import { ROOT } from "./support/sandbox.ts"

test("the plugin and its marketplace pass strict validation", async () => {
  using model = mockModel([])
  const box = withClaude(model)
  for (const folder of [ROOT, join(ROOT, "plugin")]) {
    expect(await box.runAsync(["claude", "plugin", "validate", "--strict", folder])).toMatchObject({
      code: 0,
    })
  }
})

test("Claude Code is briefed, ticks an item, runs /ledge and is briefed again after /compact", async () => {
  using model = mockModel([
    { prompt: "Do the first item", commands: ["ledge tick retry 1; ledge status"], reply: "Ticked." },
  ])
  const box = withClaude(model)
  const cwd = box.repo("code/shop")
  box.must(["ledge", "add", "Retry webhooks", "--requirement", "Deliveries are tried again."], { cwd })
  box.json("todo", "retry", "Queue table")
  box.json("todo", "retry", "Worker loop")
  // With a tie in the folder, only the agent's own command can link the session.
  box.must(["ledge", "add", "Another task"], { cwd })
  expect(await box.runAsync(["ledge", "setup", "--yes"])).toMatchObject({ code: 0 })

  const session = crypto.randomUUID()
  const ask = async (prompt: string, ...flags: string[]) => {
    const { stdout, stderr } = await box.runAsync(
      ["claude", "-p", prompt, "--output-format", "json", ...flags],
      { cwd },
    )
    expect(stderr).toBe("")
    await eventually(
      () => JSON.parse(box.read(`.ledge/sessions/${JSON.parse(stdout).session_id}.json`)).ended,
    )
    expect(JSON.parse(stdout).is_error).toBe(false)
    return model.conversations.at(-1)
  }

  await ask("Do the first item", "--session-id", session, "--allowedTools", "Bash(ledge:*)")
  // The hooks named a process that is still running, or the session would not count as live.
  expect(model.conversations.at(-1)).toContain("1 working")
  expect(model.conversations[0]).toMatch(
    /Ledge task: Retry webhooks.*Deliveries are tried again.*Queue table \(item 1\)/,
  )
  expect(box.json("show", "retry")).toMatchObject({
    checklist: [{ done: true }, { done: false }],
    sessions: [session],
  })
  expect(JSON.parse(box.read(`.ledge/sessions/${session}.json`))).toMatchObject({
    agent: "claude",
    taskId: "retry-webhooks",
    ended: expect.any(String),
  })

  expect(await ask("/ledge")).toMatch(/The desk right now:.*Current.*1\/2.*→ Worker loop.*Backlog.*Pending/)
  expect(await ask("/ledge note it's $(fine)")).toContain("The request: note it's $(fine)")

  box.json("start", "another")
  await ask("/compact", "--resume", session)
  // With the plugin off, a brief in the next request can only be the one given after compaction.
  const afterCompaction = await ask("Go on", "--resume", session, "--settings", '{"disableAllHooks":true}')
  expect(afterCompaction).toMatch(/Work was done.*Ledge task: Retry webhooks.*Worker loop \(item 2\)/)
  expect(afterCompaction).not.toContain("Queue table (item 1)")
  expect(box.ledge("doctor").stdout).toContain("no failures")
})

test("setup asks first, and --remove takes out exactly what it added", async () => {
  using model = mockModel([])
  const box = withClaude(model)
  box.repo("projects/shop")
  box.write(".claude/settings.json", '{ "theme": "dark" }')
  box.write(".ledge/config.json", '{ "roots": ["~/mine"] }')
  const ledge = (...args: string[]) => box.runAsync(["ledge", ...args])

  expect(await ledge("setup")).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/Claude Code.*~\/projects.*--yes/s),
  })
  expect(box.read(".claude/settings.json")).toBe('{ "theme": "dark" }')
  expect(await ledge("doctor")).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("Run `ledge setup`"),
  })

  await ledge("setup", "--yes")
  expect(box.json("config", "get", "roots")).toEqual(["~/mine", "~/projects"])
  expect(await ledge("doctor")).toMatchObject({ code: 0 })
  expect(JSON.parse((await ledge("setup", "--json")).stdout).changes).toEqual([])

  await ledge("setup", "--remove", "--yes")
  expect(box.json("config", "get", "roots")).toEqual(["~/mine"])
  expect(box.read(".claude/settings.json")).toContain('"theme": "dark"')
  expect(box.read(".claude/settings.json")).not.toContain("ledge")
})

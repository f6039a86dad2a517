import { expect, test } from "bun:test"
import { codexFormat } from "@ledge/core/agents/codex/format.ts"
import { CODEX_CONFIG, trustHooks, withCodex } from "./support/clients.ts"
import { mockModel } from "./support/mock-model.ts"
import { claudeCode } from "./support/packages.ts"
import { eventually } from "./support/panel.ts"
import { lacks } from "./support/system.ts"
import { outline, readLines, totals } from "./support/transcripts.ts"
import { anthropic } from "./support/vendors/anthropic.ts"
import { openai } from "./support/vendors/openai.ts"

test("once its hooks are trusted, Codex is briefed, ticks an item and is linked; --remove undoes it all", async () => {
  using model = mockModel(
    [
      {
        prompt: "Do the first item",
        commands: ["ledge tick retry 1; ledge status; rm README.md"],
        reply: "Ticked.",
      },
    ],
    openai,
  )
  const box = withCodex(model)
  const settings = box.read(CODEX_CONFIG)
  const cwd = box.repo("work/shop")
  box.must(["ledge", "add", "Retry webhooks", "--requirement", "Deliveries are tried again."], { cwd })
  box.json("todo", "retry", "Queue table")
  box.json("snapshots", "on")
  // With a tie in the folder, only the agent's own command can link the session.
  box.must(["ledge", "add", "Another task"], { cwd })
  const ledge = (...args: string[]) => box.runAsync(["ledge", ...args])
  const ask = async (prompt: string) => {
    const { code, stdout } = await box.runAsync(["codex", "exec", "--json", prompt], { cwd })
    expect(code).toBe(0)
    return JSON.parse(stdout.split("\n")[0]).thread_id
  }

  expect(await ledge("doctor")).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("Run `ledge setup`"),
  })
  const untrusted = /Codex.*until you trust them.*\/hooks/s
  expect(await ledge("setup", "--yes")).toMatchObject({ code: 0, stderr: expect.stringMatching(untrusted) })
  expect(await ledge("doctor")).toMatchObject({ code: 1, stdout: expect.stringMatching(untrusted) })
  await ask("Hello")
  expect(model.conversations.at(-1)).not.toContain("Ledge task: Retry")

  await trustHooks(box)
  expect(await ledge("doctor")).toMatchObject({ code: 0, stdout: expect.stringContaining("are trusted") })
  expect(JSON.parse((await ledge("setup", "--json")).stdout).changes).toEqual([])

  const session = await ask("Do the first item")
  expect(model.conversations.at(-1)).toMatch(
    /Ledge task: Retry webhooks.*Deliveries are tried again.*Queue table \(item 1\)/,
  )
  expect(model.conversations.at(-1)).toMatch(/ledge-tasks.*1 working/)
  expect(box.json("show", "retry")).toMatchObject({ checklist: [{ done: true }], sessions: [session] })
  const record = JSON.parse(box.read(`.ledge/sessions/${session}.json`))
  expect(record).toMatchObject({ agent: "codex", taskId: "retry-webhooks", repo: cwd })

  const { facts, events } = readLines(codexFormat, record.transcriptPath)
  expect(facts).toMatchObject({ sessionId: session, folder: cwd })
  expect(outline(events)).toEqual([
    "prompt: Do the first item",
    "exec_command(ledge tick retry 1; ledge status; rm README.md)",
    expect.stringContaining("$ ledge tick retry 1; ledge status; rm README.md -> 0"),
    "reply: Ticked.",
  ])
  expect(totals(events)).toEqual([2, 200, 20, 0])

  expect(box.json("diff", session, "--turn", "1")).toMatchObject({
    files: [{ path: "README.md", kind: "deleted" }],
    caveats: [],
  })
  box.json("restore", session, "--turn", "1", "--yes")
  expect(box.read(`${cwd}/README.md`)).toBe("Hello\n")

  expect(await ledge("setup", "--remove", "--yes")).toMatchObject({ code: 0 })
  expect(box.read(CODEX_CONFIG)).toBe(settings)
})

test("doctor names what keeps Codex's hooks from running, and setup repairs what it may", async () => {
  using model = mockModel([], openai)
  const box = withCodex(model)
  const ledge = async (...args: string[]) => (await box.runAsync(["ledge", ...args])).stdout
  expect((await box.runAsync(["ledge", "setup", "--yes"])).stderr).toContain('"~/.ledge" to writable_roots')
  const copy = Object.keys(box.snapshot(".codex/plugins")).find((file) => file.endsWith("hooks.json"))
  box.write(copy, "{}")
  expect(await ledge("doctor")).toContain("out of date")
  await ledge("setup", "--yes")
  box.write(CODEX_CONFIG, box.read(CODEX_CONFIG).replace("[features]", "[features]\nhooks = false"))
  expect(await ledge("doctor")).toContain("Remove features.hooks from ~/.codex/config.toml")
  const others = `${box.read(CODEX_CONFIG).split("\n[marketplaces")[0]}\n[hooks.state]\n\n[hooks.state."mine"]\ntrusted_hash = "a"\n`
  box.write(
    CODEX_CONFIG,
    `${others}\n[hooks.state."ledge@ledge:old"]\n# Noisy\nenabled = false\n\n# Mine\n[tui]\n`,
  )
  await ledge("setup", "--remove", "--yes")
  expect(box.read(CODEX_CONFIG)).toBe(`${others}\n# Mine\n[tui]\n`)
  box.write(CODEX_CONFIG, "[broken")
  expect(await ledge("doctor")).toMatch(/config.toml.*invalid TOML/)
})

test.skipIf(lacks("tmux"))(
  "capture ticks and notes what Claude Code did, and Codex starts from the hand-off with that dead end",
  async () => {
    using model = mockModel([], openai)
    const box = withCodex(model)
    const repo = box.repo("work/shop")
    // With a model that it does not know, Codex offers no newer one.
    box.write(
      CODEX_CONFIG,
      `${box.read(CODEX_CONFIG).replace("gpt-5.5", "scripted")}\n[projects."${repo}"]\ntrust_level = "trusted"\n`,
    )
    box.json("add", "Retry webhooks", "--repo", repo)
    box.json("todo", "retry", "Queue table")
    using claude = mockModel(
      [
        {
          prompt: "Make the queue",
          commands: ["touch queue.sql"],
          reply: "The table is there. Polling locks it.",
        },
      ],
      anthropic,
      () => ({
        taskId: "retry-webhooks",
        checklistAdd: [],
        checklistTick: ["Queue table"],
        note: { title: "Polling", summary: "It locks.", body: "Dead end: polling locks the table." },
        session: { title: "Queue table", summary: "Made queue.sql." },
      }),
    )
    box.provide("claude", claudeCode())
    Object.assign(box.env, claude.env, { SHELL: box.path(box.bin, "bash") })
    await box.runAsync(["ledge", "setup", "--yes"])
    await trustHooks(box)
    await box.runAsync(["claude", "-p", "Make the queue", "--allowedTools", "Bash"], { cwd: repo })
    await eventually(() => box.json("show", "retry").checklist[0].done)
    expect(claude.questions[0]).toMatch(/haiku.*developer: Make the queue.*touch queue.sql/)
    // Had the nested call fired a hook, it would have been briefed and have a record.
    expect(claude.questions[0]).not.toContain("Ledge task:")
    expect(
      Object.keys(box.snapshot(".ledge/sessions")).filter((file) => file.endsWith(".json")),
    ).toHaveLength(1)

    // The folder alone would now give a session another task, and only the pack has room for an older note.
    box.json("park", "retry")
    box.json("add", "Another task", "--repo", repo)
    box.json("note", "retry", "A later note.\n\n".repeat(50))
    box.provide("tmux")
    Object.assign(box.env, { TMUX_TMPDIR: box.env.TMPDIR, SHELL: "/bin/sh" })
    box.must(["tmux", "-f", "/dev/null", "new-session", "-d", "ledge handoff retry --agent codex"])
    using _ = { [Symbol.dispose]: () => void box.run(["tmux", "kill-server"]) }
    await eventually(() => model.conversations.length > 0).catch(() => {
      throw new Error(`Codex sent nothing, and shows:\n${box.run(["tmux", "capture-pane", "-p"]).stdout}`)
    })
    expect(model.conversations[0]).toMatch(
      /Verify first.*\(model-written\) Dead end: polling locks the table/,
    )
    const [, session] = await eventually(() => {
      const { sessions } = box.json("show", "retry")
      return sessions.length > 1 && sessions
    })
    expect(JSON.parse(box.read(`.ledge/sessions/${session}.json`))).toMatchObject({ agent: "codex", repo })
  },
)

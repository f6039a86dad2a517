import { expect, test } from "bun:test"
import { geminiFormat } from "@ledge/core/agents/gemini/format.ts"
import { mockModel } from "./support/mock-model.ts"
import { geminiCli } from "./support/packages.ts"
import { sandbox } from "./support/sandbox.ts"
import { outline, readLines, totals } from "./support/transcripts.ts"
import { google } from "./support/vendors/google.ts"

const SETTINGS = `{
  // My settings
  "security": { "auth": { "selectedType": "gemini-api-key" } },
  "privacy": { "usageStatisticsEnabled": false },
  "telemetry": { "enabled": false },
  "general": { "enableAutoUpdate": false, "enableAutoUpdateNotification": false }
}
`

const withGemini = (home = ".") => {
  const box = sandbox()
  box.provide("node")
  box.provide("gemini", geminiCli())
  box.write(`${home}/.gemini/settings.json`, SETTINGS)
  return box
}

test("Gemini CLI is briefed, ticks an item and is linked; its settings are never touched", async () => {
  using model = mockModel(
    [
      {
        prompt: "Do the first item",
        commands: ["ledge tick retry 1; ledge status; rm README.md"],
        reply: "Ticked.",
      },
    ],
    google,
  )
  const box = withGemini()
  Object.assign(box.env, model.env)
  const cwd = box.repo("work/shop")
  box.must(["ledge", "add", "Retry webhooks", "--requirement", "Deliveries are tried again."], { cwd })
  box.json("todo", "retry", "Queue table")
  box.json("snapshots", "on")
  expect(box.ledge("doctor")).toMatchObject({ code: 1, stdout: expect.stringContaining("Run `ledge setup`") })
  expect(box.ledge("setup", "--yes").stdout).toContain("Gemini CLI: new sessions are briefed")
  expect(box.json("setup").changes).toEqual([])

  const command = [
    "gemini",
    "-m",
    "gemini-2.5-pro",
    "--approval-mode",
    "yolo",
    "-o",
    "json",
    "-p",
    "Do the first item",
  ]
  const { code, stdout, stderr } = await box.runAsync(command, { cwd })
  expect({ code, stderr }).toMatchObject({ code: 0 })
  const session = JSON.parse(stdout).session_id
  expect(model.conversations.at(-1)).toContain("1 working")
  expect(model.conversations[0]).toMatch(
    /Ledge task: Retry webhooks.*Deliveries are tried again.*Queue table \(item 1\)/,
  )
  expect(box.json("show", "retry")).toMatchObject({ checklist: [{ done: true }], sessions: [session] })
  expect(Object.values(box.snapshot(".ledge/journal")).join()).toContain('"author":"gemini"')
  box.awaitCaptures(cwd)
  const record = JSON.parse(box.read(`.ledge/sessions/${session}.json`))
  expect(record).toMatchObject({ agent: "gemini", taskId: "retry-webhooks", ended: expect.any(String) })
  expect(box.ledge("doctor")).toMatchObject({ code: 0, stdout: expect.stringContaining("no failures") })

  const { facts, events } = readLines(geminiFormat, record.transcriptPath)
  expect(facts).toMatchObject({ sessionId: session, folder: cwd })
  expect(outline(events)).toEqual([
    "prompt: Do the first item",
    "run_shell_command(ledge tick retry 1; ledge status; rm README.md)",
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

  expect(box.ledge("setup", "--remove", "--yes").code).toBe(0)
  expect(box.snapshot(".gemini/extensions")).toEqual({})
  expect(box.read(".gemini/settings.json")).toBe(SETTINGS)
})

test("on a tie Gemini is told how to link itself, and a resume keeps the real transcript", () => {
  const box = sandbox()
  const cwd = box.repo("work/shop")
  for (const title of ["One", "Two"]) box.must(["ledge", "add", title], { cwd })
  const start = (source: string, file: string) =>
    box.hook("SessionStart", "s1", cwd, { source, transcript_path: box.path("chats", file) }).stdout
  expect(start("startup", "session-real.jsonl")).toContain("until you run `ledge link TASK_ID s1`")
  box.must(["ledge", "link", "two", "s1"], { env: { GEMINI_CLI: "1" } })
  expect(start("resume", "session-temporary.jsonl")).toContain("Ledge task: Two")
  expect(JSON.parse(box.read(".ledge/sessions/s1.json")).transcriptPath).toBe(
    box.path("chats/session-real.jsonl"),
  )
})

test("under GEMINI_CLI_HOME, doctor names what keeps the hooks from running", () => {
  const box = withGemini("elsewhere")
  box.env.GEMINI_CLI_HOME = box.path("elsewhere")
  box.json("setup", "--yes")
  box.write("elsewhere/.gemini/extensions/ledge/gemini-extension.json", "{}")
  expect(box.ledge("doctor").stdout).toContain("out of date")
  box.json("setup", "--yes")
  box.write("elsewhere/.gemini/extensions/extension-enablement.json", '{ "ledge": { "overrides": ["!/*"] } }')
  expect(box.ledge("doctor").stdout).toContain("gemini extensions enable ledge")
  box.write("elsewhere/.gemini/settings.json", '{ /* quiet */ "hooksConfig": { "enabled": false } }')
  expect(box.ledge("doctor")).toMatchObject({ code: 1, stdout: expect.stringContaining("hooksConfig") })
})

test("another extension of the same name is neither replaced nor removed", () => {
  const box = withGemini()
  box.write(".gemini/extensions/ledge/gemini-extension.json", '{ "name": "ledge" }')
  const before = box.snapshot(".gemini")
  expect(box.ledge("setup", "--yes")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("another extension"),
  })
  expect(box.ledge("setup", "--remove", "--yes").code).toBe(0)
  expect(box.snapshot(".gemini")).toEqual(before)
})

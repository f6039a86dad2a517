import { expect, test } from "bun:test"
import { copyFileSync, rmSync } from "node:fs"
import { dirname, join } from "node:path"
import { ClaudeTranscript } from "./support/claude-transcript.ts"
import { type Sandbox, sandbox } from "./support/sandbox.ts"

/** The words that occur in any byte under the Ledge home. The index keeps words in lower case. */
const keptOf = (box: Sandbox, words: string[]) => {
  const bytes = Object.values(box.snapshot(".ledge")).join("\n").toLowerCase()
  return words.filter((word) => bytes.includes(word.toLowerCase()))
}

const withPrivacy = (privacy: object) => {
  const box = sandbox()
  box.write(".ledge/config.json", JSON.stringify({ privacy }))
  return box
}

test("no planted secret reaches any byte of the store", () => {
  const box = withPrivacy({ patterns: ["ACME-\\w+"], redactEmails: true })
  const secrets = Array.from(
    { length: 10 },
    (_, n) => `Zq${n}${Bun.hash(`secret ${n}`).toString(36)}X7kP2mW9vB4nR8tY1uL5cD3`,
  )
  const transcript = new ClaudeTranscript(box)
    .prompt(
      `Use sk-ant-api03-${secrets[0]} and ACME-${secrets[1]}, then mail ${secrets[2]}@example.com about zebras`,
    )
    .reply(`${"word ".repeat(6395)}DB_PASSWORD=${secrets[3]}`)
    .run(`psql postgres://app:${secrets[4]}@db/x`, `API_TOKEN=${secrets[5]}\n${"x ".repeat(290)}`, 1)
    .run("git commit -m x", `[main 1a2b3c4] Set password: ${secrets[6]}`)
    .row("ai-title", { aiTitle: `Rotate ghp_${secrets[7]}` })
  transcript.call("TodoWrite", {
    todos: [{ content: `export SECRET_KEY=${secrets[8]}`, status: "pending" }],
  })("ok")
  // With no result yet, this one is held in the reader's saved state.
  transcript.call("Bash", { command: `curl -H "Authorization: Bearer ${secrets[9]}" x` })
  box.json("sync")
  const ends = secrets.flatMap((secret) => [secret.slice(0, 12), secret.slice(-12)])
  expect(keptOf(box, [...ends, "zebras"])).toEqual(["zebras"])
})

test("without capturePrompts only the figures are kept, and an excluded folder leaves nothing", () => {
  const box = withPrivacy({ capturePrompts: false, exclude: ["~/private"] })
  new ClaudeTranscript(box)
    .prompt("About zebras")
    .run("echo okapi", "giraffe", 1)
    .edit("a.ts")
    .reply("Gazelles.")
  new ClaudeTranscript(box, box.path("private/diary")).prompt("Hello").edit("wombat.md")
  box.json("sync")
  expect(keptOf(box, ["zebras", "okapi", "giraffe", "gazelles", "wombat"])).toEqual([])
  expect(box.json("sessions")).toMatchObject([
    { files: [box.path("code/shop/a.ts")], tokens: { output: 15 } },
  ])
  box.json("config", "set", "privacy.exclude", "[]")
  expect(box.json("sessions")).toHaveLength(2)
})

test("a broken config stops reading, since its privacy rules are unknown", () => {
  const box = withPrivacy({ patterns: ["("] })
  new ClaudeTranscript(box).prompt("About zebras")
  expect(box.ledge("sync")).toMatchObject({ code: 3, stderr: expect.stringContaining("privacy.patterns") })
  expect(keptOf(box, ["zebras"])).toEqual([])
})

test("a forgotten session is gone from every byte, and neither a sync nor a fork brings it back", () => {
  const box = sandbox()
  const gone = new ClaudeTranscript(box).prompt("About zebras").row("ai-title", { aiTitle: "Okapi" })
  new ClaudeTranscript(box).prompt("About wombats")
  box.json("sync")
  const record = { version: 1, id: gone.id, started: "2026-03-02T09:00:00Z", summary: "Giraffe" }
  box.write(`.ledge/sessions/${gone.id}.json`, JSON.stringify(record))
  box.json("add", "A task")
  box.json("link", "a-task", gone.id)
  expect(box.json("forget", gone.id.slice(0, 8))).toEqual({ sessions: [gone.id] })
  const fork = join(dirname(gone.path), `${crypto.randomUUID()}.jsonl`)
  copyFileSync(gone.path, fork)
  box.write(fork, box.read(fork).split("\n")[0])
  gone.prompt("More zebras")
  box.json("sync", "--force")
  expect(keptOf(box, ["zebras", "okapi", "giraffe", "wombats"])).toEqual(["wombats"])
  rmSync(fork)
  rmSync(box.path(".ledge/history.db"))
  expect(box.json("sessions")).toMatchObject([{ title: "About wombats" }])
})

test("--before takes the older part of a session, and --repo takes its worktrees too", () => {
  const box = sandbox()
  box.repo("code/api")
  box.git("code/api", "worktree", "add", "-q", "../api-fix")
  new ClaudeTranscript(box)
    .prompt("About zebras")
    .wait(3 * 24 * 60)
    .prompt("About wombats")
  new ClaudeTranscript(box, box.path("code/api-fix"), "2026-04-01T09:00:00Z").prompt("About okapi")
  box.json("sync")
  box.json("forget", "--before", "2026-03-04")
  box.json("forget", "--repo", "code/api")
  box.json("sync", "--force")
  expect(keptOf(box, ["zebras", "okapi", "wombats"])).toEqual(["wombats"])
  expect(box.ledge("forget")).toMatchObject({ code: 1 })
})

test("after a stricter setting, sync --force leaves no byte of what the setting forbids", () => {
  const box = sandbox()
  const moved = new ClaudeTranscript(box).prompt("About zebras").row("ai-title", { aiTitle: "Okapi" })
  new ClaudeTranscript(box).prompt("About gazelles").row("ai-title", { aiTitle: "Giraffe" })
  new ClaudeTranscript(box, box.path("private")).prompt("Hello").edit("wombat.md")
  box.json("sync")
  box.write(`.claude/projects/elsewhere/${moved.id}.jsonl`, box.read(moved.path))
  rmSync(moved.path)
  box.json("config", "set", "privacy.capturePrompts", "false")
  box.json("config", "set", "privacy.exclude", '["~/private"]')
  expect(box.json("sync", "--force").sessions).toBe(2)
  expect(keptOf(box, ["zebras", "okapi", "gazelles", "giraffe", "wombat"])).toEqual([])
})

test("branch names are redacted, and a visit to an excluded folder is not in the reader's saved state", () => {
  const box = withPrivacy({ patterns: ["ACME-\\w+"], exclude: ["~/private"] })
  new ClaudeTranscript(box)
    .run("git commit -m x", "[fix/ACME-zebra 1a2b3c4] Fix")
    .prompt("Hello", { gitBranch: "fix/ACME-okapi" })
  const call = { type: "tool_use", id: "t", name: "Bash", input: { command: "cat wombat" } }
  new ClaudeTranscript(box)
    .prompt("Hello")
    .row("assistant", { cwd: box.path("private/giraffe"), message: { content: [call] } })
  box.json("sync")
  expect(keptOf(box, ["zebra", "okapi", "wombat", "giraffe"])).toEqual([])
})

test("without capturePrompts, a sync between a call and its result loses nothing", () => {
  const box = withPrivacy({ capturePrompts: false })
  const transcript = new ClaudeTranscript(box).prompt("Hello")
  box.json("sync")
  const edited = transcript.call("Edit", { file_path: "/app/a.ts" })
  const committed = transcript.call("Bash", { command: "git commit -m zebras" })
  box.json("sync")
  edited("Updated.")
  committed("[main 1a2b3c4] zebras")
  expect(box.json("sessions")).toMatchObject([
    { files: ["/app/a.ts"], commits: [{ sha: "1a2b3c4" }], tokens: { output: 10 } },
  ])
  expect(keptOf(box, ["zebras"])).toEqual([])
})

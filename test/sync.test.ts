import { Database } from "bun:sqlite"
import { expect, test } from "bun:test"
import {
  appendFileSync,
  cpSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs"
import { join } from "node:path"
import { writeTranscripts } from "./bench/transcripts.ts"
import { ClaudeTranscript } from "./support/claude-transcript.ts"
import { type Sandbox, sandbox } from "./support/sandbox.ts"
import { FIXTURES, fixtures } from "./support/transcripts.ts"

const everything = (box: Sandbox) => ({
  sessions: box.json("sessions"),
  byModel: box.json("stats", "--group-by", "model"),
})

const afresh = (box: Sandbox) => {
  rmSync(box.path(".ledge/history.db"))
  return everything(box)
}

test("nothing is read until sync, and after it history keeps up by itself", () => {
  const box = sandbox()
  const transcript = new ClaudeTranscript(box).prompt("Add retries").reply("Done.")
  expect(box.ledge("sessions")).toMatchObject({ stdout: "", stderr: expect.stringContaining("ledge sync") })
  expect(box.json("sync", "claude")).toMatchObject({ filesRead: 1, sessions: 1 })
  expect(box.json("sync", "claude")).toMatchObject({ filesRead: 0 })
  transcript.prompt("Now the docs").edit("README.md")
  cpSync(join(FIXTURES, "codex/0.77.0"), box.path(".codex"), { recursive: true })
  expect(box.json("sessions")).toMatchObject([{ id: transcript.id, turns: 2, intent: "docs" }])
  rmSync(transcript.path)
  expect(box.json("search", "retries")).toMatchObject([{ sessionId: transcript.id }])
})

test("each agent's own variable says where to look, and a moved or packed rollout counts once", () => {
  const box = sandbox()
  cpSync(join(FIXTURES, "claude/2.0.76"), box.path("c"), { recursive: true })
  cpSync(join(FIXTURES, "codex/0.77.0"), box.path("x"), { recursive: true })
  cpSync(join(FIXTURES, "gemini/0.22.4"), box.path("g/.gemini"), { recursive: true })
  Object.assign(box.env, {
    CLAUDE_CONFIG_DIR: box.path("c"),
    CODEX_HOME: box.path("x"),
    GEMINI_CLI_HOME: box.path("g"),
  })
  box.json("sync")
  const before = everything(box)
  expect(before.sessions.map(({ agent }) => agent).sort()).toEqual(["claude", "codex", "gemini"])
  const [rollout] = [...new Bun.Glob("x/**/rollout-*").scanSync({ cwd: box.home, absolute: true })]
  box.write(
    `x/archived_sessions/${rollout.split("/").at(-1)}.zst`,
    Bun.zstdCompressSync(readFileSync(rollout)),
  )
  rmSync(rollout)
  expect(everything(box)).toEqual(before)
  expect(afresh(box)).toEqual(before)
})

test("a fork counts only its own work, whichever file is read first", () => {
  const [parent, fork] = ["a9d8df89", "4556d4bf"].map(
    (id) => fixtures(`claude/2.1.358/projects/*/${id}*.jsonl`)[0],
  )
  const results = [
    [parent, fork],
    [fork, parent],
  ].map((order) => {
    const box = sandbox()
    for (const path of order) box.json("sync", "--path", path)
    return everything(box)
  })
  expect(results[0]).toEqual(results[1])
  expect(results[0].sessions).toMatchObject([
    { turns: 4 },
    { title: "Try another approach", turns: 1, files: [] },
  ])
  // The fork's running total starts from its parent's 0.036312.
  expect(results[0].byModel.cost).toEqual({ usd: 0.051644, sessions: 2 })
})

test("a file that grows by arbitrary bytes ends as if it were read once", () => {
  const box = sandbox()
  const [source] = fixtures("claude/2.1.358/projects/*/a9d8df89*.jsonl")
  const bytes = readFileSync(source)
  const path = box.write(`.claude/projects/app/${source.split("/").at(-1)}`, "")
  for (let at = 0, step = Math.ceil(bytes.length / 11); at < bytes.length; at += step) {
    appendFileSync(path, bytes.subarray(at, at + step))
    expect(box.json("sync", "claude").badLines).toBe(0)
  }
  expect(everything(box)).toEqual(afresh(box))
})

test("a rewritten or cut file is read again, and an emptied one keeps its history", () => {
  const box = sandbox()
  const { path } = new ClaudeTranscript(box)
    .prompt("Use apples")
    .reply("Yes.")
    .prompt("And plums")
    .reply("No.")
  box.json("sync")
  const found = () => ["apples", "lemons", "plums"].filter((word) => box.json("search", word).length > 0)
  writeFileSync(path, box.read(path).replace("apples", "lemons"))
  expect(found()).toEqual(["lemons", "plums"])
  writeFileSync(path, `${box.read(path).split("\n").slice(0, 2).join("\r\n")}`)
  expect(found()).toEqual(["lemons"])
  expect(box.json("stats").tokens.output).toBe(5)
  writeFileSync(path, "")
  expect(found()).toEqual(["lemons"])
})

test("killed or run twice at once, a large sync gives the true totals", async () => {
  const box = sandbox()
  const truth = writeTranscripts(box.path(".claude"), { megabytes: 30, seed: 5 })
  box.json("config", "set", "history.agents", "claude")
  for (const milliseconds of [90, 200, 320]) {
    const child = box.spawn(["ledge", "sync"])
    await Bun.sleep(milliseconds)
    child.kill("SIGKILL")
    await child.exited
  }
  const both = await Promise.all([box.runAsync(["ledge", "sync"]), box.runAsync(["ledge", "sync"])])
  expect(both).toMatchObject([{ code: 0 }, { code: 0 }])
  expect(box.json("stats")).toMatchObject(truth)
  expect(everything(box)).toEqual(afresh(box))
})

test("bad and overlong lines, and a file of unknown rows, hurt only themselves and show in doctor", () => {
  const box = sandbox()
  const transcript = new ClaudeTranscript(box).prompt("First")
  appendFileSync(
    transcript.path,
    `{"type":"user","mess\n\n{"type":"new-kind"}\n{"x":"${"a".repeat(65 << 20)}"}\n`,
  )
  transcript.prompt("Second")
  box.write(".claude/projects/app/future.jsonl", '{"v":9,"said":"hello"}\n')
  expect(box.json("sync")).toMatchObject({ badLines: 1, longLines: 1, sessions: 1 })
  expect(box.json("sessions")[0].turns).toBe(2)
  expect(box.ledge("doctor").stdout).toMatch(/yielded nothing.*future\.jsonl.*1 bad line.*1 line over 64 MB/s)
})

test("a damaged history is set aside, and one from a newer Ledge is left alone", () => {
  const box = sandbox()
  new ClaudeTranscript(box).prompt("First")
  box.json("sync")
  renameSync(box.write("rubbish", "not a database ".repeat(999)), box.path(".ledge/history.db"))
  expect(box.ledge("sync")).toMatchObject({ code: 1, stderr: expect.stringContaining("history.db.damaged-") })
  expect(readdirSync(box.store).filter((name) => /damaged-\d+$/.test(name))).toHaveLength(1)
  expect(box.json("sessions")).toHaveLength(1)
  using database = new Database(box.path(".ledge/history.db"))
  database.run("PRAGMA user_version = 99")
  expect(box.ledge("stats")).toMatchObject({ code: 1, stderr: expect.stringContaining("newer Ledge") })
})

test("of two files with one session id, the later describes it, whichever is read first", () => {
  const box = sandbox()
  const early = new ClaudeTranscript(box).prompt("First").row("ai-title", { aiTitle: "Early" })
  const late = new ClaudeTranscript(box, box.path("code/api"), "2026-03-03T09:00:00Z")
    .prompt("Second", { gitBranch: "fix" })
    .row("ai-title", { aiTitle: "Late" })
  const files = [early, late].map(({ path, id }, n) =>
    box.write(`${n}.jsonl`, box.read(path).replaceAll(id, "same")),
  )
  for (const order of [files, files.toReversed()]) {
    for (const path of order) box.json("sync", "--path", path)
    expect(box.json("sessions")).toMatchObject([{ id: "same", title: "Late", branch: "fix", turns: 2 }])
    rmSync(box.path(".ledge/history.db"))
  }
})

test("--path takes a BOM, CRLF, rows without times and wrong types, and names what it cannot read", () => {
  const box = sandbox()
  const rows = box
    .read(new ClaudeTranscript(box).prompt("No clock").reply("None.").path)
    .replace(/"timestamp":"[^"]*"/g, '"timestamp":[]')
    .trimEnd()
  const odd = 'null\n7\n{"type":"assistant","message":{"content":[null,3],"usage":{"output_tokens":"9"}}}'
  box.write("odd/a.jsonl", `\ufeff${rows}\n${odd}`.replaceAll("\n", "\r\n"))
  box.write("odd/b.jsonl.zst", "not compressed")
  symlinkSync(".", box.path("odd/again"))
  symlinkSync("nowhere", box.path("odd/gone.jsonl"))
  symlinkSync("self", box.path("odd/self"))
  expect(box.json("sync", "--path", "odd")).toMatchObject({
    badLines: 0,
    failures: [{ file: box.path("odd/self") }, { file: box.path("odd/b.jsonl.zst") }],
  })
  expect(box.json("sessions")).toMatchObject([{ title: "No clock", tokens: { output: 5 } }])
  expect(box.must(["ledge", "sync", "codex"])).toContain("Found no transcript in ~/.codex/sessions")
})

test("a session that left only a record is listed, filtered and shown, but never twice", () => {
  const box = sandbox()
  const { id } = new ClaudeTranscript(box).prompt("Has a transcript")
  const record = { version: 1, started: "2026-03-05T09:00:00Z", summary: "It went well." }
  for (const name of [id, "old-one"]) {
    const fields = {
      ...record,
      id: name,
      title: name === id ? undefined : "Recorded",
      repo: "~/code/api",
      filesChanged: ["a.ts"],
    }
    box.write(`.ledge/sessions/${name}.json`, JSON.stringify(fields))
  }
  box.json("sync")
  const listed = (...flags) => box.json("sessions", ...flags).map(({ title }) => title)
  expect(listed()).toEqual(["Recorded", "Has a transcript"])
  expect(listed("--repo", "code/api")).toEqual(["Recorded"])
  expect(listed("--range", "..2026-03-03")).toEqual(["Has a transcript"])
  expect(listed("--agent", "codex")).toEqual([])
  expect(box.must(["ledge", "sessions", "old"])).toMatch(/no transcript was read.*1 file.*It went well/s)
})

import { describe, expect, test } from "bun:test"
import { appendFileSync, cpSync, readdirSync, rmSync, statSync } from "node:fs"
import { join } from "node:path"
import { pathsOf } from "@ledge/core/config/paths.ts"
import { stageFile } from "@ledge/core/files.ts"
import { addMark } from "@ledge/core/snapshots/marks.ts"
import { type Atif, everyTrajectory, parseAtif, tokensOf } from "./support/atif.ts"
import { ClaudeTranscript } from "./support/claude-transcript.ts"
import { type Sandbox, sandbox } from "./support/sandbox.ts"
import { FIXTURES } from "./support/transcripts.ts"

const TOKEN = `ghp_${"aB3dE5gH7jK9".repeat(3)}`

const exported = (box: Sandbox, id = "latest") => parseAtif(JSON.parse(box.must(["ledge", "export", id])))
const bothFormats = (box: Sandbox, id = "latest") =>
  box.must(["ledge", "export", id]) + box.must(["ledge", "export", id, "--format", "md"])
const messages = ({ steps }: Atif) => steps.map(({ message }) => message)
const resultsOf = ({ steps }: Atif) => steps.flatMap(({ observation }) => observation?.results ?? [])
const argumentsOf = ({ steps }: Atif) =>
  steps.flatMap(({ tool_calls }) => tool_calls?.map((call) => call.arguments) ?? [])
const configure = (box: Sandbox, settings: object) =>
  box.write(".ledge/config.json", JSON.stringify({ history: { agents: ["claude"] }, ...settings }))

const session = (write: (transcript: ClaudeTranscript, box: Sandbox) => unknown) => {
  const box = sandbox()
  const transcript = new ClaudeTranscript(box)
  write(transcript, box)
  box.must(["ledge", "sync", "claude"])
  return { box, transcript }
}

const recorded = (folder: string) => {
  const box = sandbox()
  cpSync(join(FIXTURES, folder), box.path("recorded"), { recursive: true })
  box.must(["ledge", "sync", "--path", "recorded"])
  return box
}

describe("recorded sessions", () => {
  test.each(["claude", "codex", "gemini"])("%s: valid, with the totals of stats, then abridged", (agent) => {
    const box = recorded(agent)
    const sessions = box.json("sessions")
    expect(sessions.length).toBeGreaterThan(3)
    for (const isGone of [false, true]) {
      if (isGone) rmSync(box.path("recorded"), { recursive: true })
      let usd = 0
      for (const { id, tokens } of sessions) {
        const trajectory = exported(box, id)
        expect(tokensOf(trajectory)).toEqual({ stated: tokens, summed: tokens })
        expect(trajectory.extra?.abridged).toBe(isGone)
        usd += trajectory.final_metrics?.total_cost_usd ?? 0
      }
      expect(usd).toBeCloseTo(box.json("stats").cost?.usd ?? 0, 4)
    }
  })

  test.each([
    ["claude/2.1.358", "a9d8df89"],
    ["codex/0.177.4", "01a2d742-6640"],
    ["gemini/0.72.0", "0d7bff3a"],
  ])("%s: a sub-agent is embedded, and its call refers to it", (folder, id) => {
    const box = recorded(folder)
    for (const isGone of [false, true]) {
      if (isGone) rmSync(box.path("recorded"), { recursive: true })
      const trajectory = exported(box, id)
      expect(trajectory.children).toHaveLength(1)
      expect(resultsOf(trajectory).flatMap((result) => result.subagent_trajectory_ref ?? [])).toEqual([
        { trajectory_id: String(trajectory.children[0]?.trajectory_id) },
      ])
    }
  })

  test("reasoning, results and compaction are there, and a fork's copy has no metrics until it is forgotten", () => {
    const box = recorded("claude/2.1.358")
    const parent = exported(box, "a9d8df89")
    expect(parent.steps.filter((step) => step.reasoning_content)).toHaveLength(1)
    expect(
      everyTrajectory(parent)
        .flatMap(resultsOf)
        .filter((result) => result.source_call_id),
    ).toHaveLength(12)
    expect(parent.steps.find(({ source }) => source === "system")).toMatchObject({
      extra: { context_management: { type: "compaction", boundary: "replace" } },
      observation: { results: [{ content: expect.stringContaining("continued") }] },
    })
    const fork = exported(box, "4556d4bf")
    const copied = fork.steps.filter((step) => step.is_copied_context)
    expect(copied).toHaveLength(12)
    expect(copied.filter((step) => step.metrics)).toEqual([])

    box.must(["ledge", "forget", "a9d8df89"])
    expect(box.ledge("export", "a9d8df89").code).toBe(2)
    expect(messages(exported(box, "4556d4bf"))).toEqual(messages(fork).slice(12))
  })
})

test("the schema turns down what the format forbids", () => {
  const step = { step_id: 1, source: "agent", message: "" }
  const valid = { schema_version: "ATIF-v1.7", agent: { name: "a", version: "1" }, steps: [step] }
  const call = { tool_call_id: "a", function_name: "f", arguments: {} }
  const child = { ...valid, trajectory_id: "child" }
  expect(parseAtif({ ...valid, subagent_trajectories: [child] }).children).toHaveLength(1)
  const badSteps = [
    { step_id: 2 },
    { colour: "red" },
    { timestamp: "yesterday" },
    { source: "user", metrics: {} },
    { llm_call_count: 0, metrics: {} },
    { tool_calls: [call, call] },
    { tool_calls: [{ ...call, arguments: "ls" }] },
    { observation: { results: [{ source_call_id: "a" }] } },
    { observation: { results: [{ subagent_trajectory_ref: [{ trajectory_id: "child" }] }] } },
  ]
  const faults = [
    { steps: [] },
    { schema_version: "ATIF-v1.9" },
    { schema_version: "ATIF-v1.6" },
    { subagent_trajectories: [child, child] },
    { subagent_trajectories: [valid] },
    ...badSteps.map((fault) => ({ steps: [{ ...step, ...fault }] })),
  ]
  for (const fault of faults) expect(() => parseAtif({ ...valid, ...fault })).toThrow()
})

describe("history and the transcript", () => {
  const work = (transcript: ClaudeTranscript) =>
    transcript.prompt("Fix it").run("cat notes", "all of the notes").run("make", "no rule", 2).reply("Fixed")

  test("history stands in for an emptied transcript", () => {
    const { box, transcript } = session(work)
    expect(resultsOf(exported(box))[0]?.content).toBe("all of the notes")
    box.write(transcript.path, "")
    const abridged = exported(box)
    expect(messages(abridged)).toEqual(["Fix it", "", "", "Fixed"])
    expect(argumentsOf(abridged)).toEqual([{ command: "cat notes" }, { command: "make" }])
    expect(resultsOf(abridged)[1]).toMatchObject({ content: "Exit code 2\nno rule", extra: { exit_code: 2 } })
    expect(abridged.notes).toContain("abridged")
    const { stdout, stderr } = box.ledge("export", "latest", "--format", "md")
    for (const text of [stdout, stderr]) expect(text).toContain("This export is abridged")
  })

  test("only the steps that a cut file lacks are abridged, and what history has not read is noted", () => {
    const { box, transcript } = session(work)
    configure(box, { history: { agents: [] } })
    box.write(transcript.path, `${box.read(transcript.path).split("\n").slice(0, 4).join("\n")}\n`)
    transcript.prompt("Later")
    const trajectory = exported(box)
    expect(trajectory.steps.map(({ extra }) => extra?.abridged)).toEqual([undefined, undefined, true, true])
    expect(trajectory.notes).toContain("goes on past")
  })

  test("a bad line is counted, and prices give the cost", () => {
    const { box, transcript } = session(work)
    appendFileSync(transcript.path, "{broken\n")
    configure(box, { prices: { claude: { input: 1000, output: 2000 } } })
    const { notes, final_metrics } = exported(box)
    expect(notes).toBe("1 line of the transcript could not be read.")
    expect(final_metrics?.total_cost_usd).toBeCloseTo(0.363)
  })
})

test("a turn's snapshots are on its prompt", () => {
  const { box, transcript } = session((transcript) =>
    transcript.prompt("One").reply("Done").prompt("Two").reply("Done"),
  )
  const place = { folder: transcript.cwd, repository: transcript.cwd }
  const snapshot = { before: "a".repeat(40), after: "b".repeat(40) }
  for (const [moment, time] of [
    ["before", "20"],
    ["after", "31"],
  ] as const) {
    const at = Date.parse(`2026-03-02T09:00:${time}Z`)
    addMark(pathsOf(box.store), transcript.id, { ...place, at, moment, commit: snapshot[moment] })
  }
  expect(exported(box).steps.map(({ extra }) => extra)).toEqual([
    { turn: 1 },
    undefined,
    { turn: 2, snapshot },
    undefined,
  ])
})

describe("privacy", () => {
  test("secrets go by form and by name, from every part", () => {
    const input = {
      password: "swordfish",
      db: { pwd: 12345678, headers: { Authorization: "Bearer abc123def456" } },
      env: [{ name: "API_KEY", value: "opensesame" }],
      argv: ["login", "--password", "letmein"],
      [TOKEN]: "as a key",
      content: `line one\nDB_PASSWORD=hunter22\nline three`,
      max_tokens: 4096,
      key: "Enter",
    }
    const { box, transcript } = session((transcript) =>
      transcript
        .prompt(`Use ${TOKEN}`)
        .row("assistant", {
          message: {
            id: "thought",
            content: [
              { type: "thinking", thinking: `Perhaps ${TOKEN}` },
              { type: "text", text: `Using ${TOKEN}` },
            ],
          },
        })
        .call(
          "deploy",
          input,
        )(`{"client_secret": "s3cr3tvalue"} ${TOKEN} ACME-42`),
    )
    configure(box, { privacy: { patterns: ["ACME-\\d+"] } })
    expect(bothFormats(box)).not.toMatch(
      /ghp_|swordfish|12345678|abc123|opensesame|letmein|hunter22|s3cr3t|ACME/,
    )
    expect(argumentsOf(exported(box))[0]).toMatchObject({
      content: "line one\nDB_PASSWORD=[redacted]\nline three",
      max_tokens: 4096,
      key: "Enter",
    })
    rmSync(transcript.path)
    configure(box, { privacy: { patterns: ["Using"] } })
    expect(bothFormats(box)).not.toMatch(/ghp_|Using/)
  })

  test("with capturePrompts off there are figures and no text, from either source", () => {
    const { box, transcript } = session((transcript) =>
      transcript.prompt("zebra").run("echo zebra", "zebra", 1).reply("zebra"),
    )
    configure(box, { privacy: { capturePrompts: false } })
    expect(bothFormats(box)).not.toContain("zebra")
    rmSync(transcript.path)
    expect(bothFormats(box)).not.toContain("zebra")
    expect(tokensOf(exported(box)).summed).toEqual(box.json("stats").tokens)
  })

  test("a folder that is excluded later is left out, or refused", () => {
    const { box } = session((transcript, box) =>
      transcript
        .prompt("Here")
        .prompt("zebra", { cwd: box.path("private") })
        .prompt("Back"),
    )
    configure(box, { privacy: { exclude: ["~/private"] } })
    expect(messages(exported(box))).toEqual(["Here", "Back"])
    configure(box, { privacy: { exclude: ["~/code"] } })
    expect(box.ledge("export", "latest")).toMatchObject({ code: 1, stdout: "" })
  })

  test("what was forgotten by day does not come back from the transcript", () => {
    const thought = { id: "old", content: [{ type: "thinking", thinking: "zebra" }] }
    const { box } = session((transcript) =>
      transcript
        .prompt("zebra")
        .row("assistant", { message: thought })
        .run("echo zebra", "zebra")
        .wait(2 * 24 * 60)
        .prompt("New")
        .reply("Kept"),
    )
    box.must(["ledge", "forget", "--before", "2026-03-03", "--yes"])
    expect(bothFormats(box)).not.toContain("zebra")
    expect(messages(exported(box))).toEqual(["New", "Kept"])
  })
})

describe("output", () => {
  test("in Markdown, text stays text", () => {
    const hostile = "<img src=x> [a](b)\n```\n# Heading\n<script>1</script>"
    const { box } = session((transcript) => transcript.prompt(hostile).call("<b>", { hostile })(hostile))
    const html = Bun.markdown.html(box.must(["ledge", "export", "latest", "--format", "md"]))
    expect(html).not.toMatch(/<(?:img|a|script|b)\b|<h1>Heading/)
    expect(html).toContain("<h2>Turn 1</h2>")
  })

  test("a slow pipe gets everything, and one that closes early is no failure", () => {
    const { box } = session((transcript) => {
      for (let n = 0; n < 20; n++) transcript.prompt("More").run("cat log", "日本語 line\n".repeat(5000))
    })
    const piped = (reader: string) =>
      box.run(["bash", "-o", "pipefail", "-c", `ledge export latest | ${reader}`])
    expect(piped("(sleep 0.5; cat)").stdout).toBe(box.must(["ledge", "export", "latest", "--json"]))
    expect(piped("sed -n '1s/.*/first/p; 1q'")).toEqual({ code: 0, stdout: "first\n", stderr: "" })
  })

  test("--out writes a private file, says when it replaces one, and spares a transcript", () => {
    const { box, transcript } = session((transcript) => transcript.prompt("Hello"))
    const save = (out: string) => box.ledge("export", "latest", "--out", out)
    expect(save("out/a.json").stdout).toBe(`Wrote ${box.path("out/a.json")}\n`)
    expect(statSync(box.path("out/a.json")).mode & 0o777).toBe(0o600)
    expect(save("out/a.json").stdout).toStartWith("Replaced")
    expect(save(transcript.path).stderr).toContain("is an agent's transcript")
    box.provide("mkfifo")
    box.must(["mkfifo", "pipe"])
    expect(save("pipe").stderr).toContain("is not a regular file")
  })

  test("a write that fails midway leaves the old file", () => {
    const box = sandbox()
    const file = box.write("out/a.json", "old")
    function* failing() {
      yield "new"
      throw new Error("midway")
    }
    expect(() => stageFile(file, failing(), { flush: true })).toThrow("midway")
    expect(box.snapshot("out")).toEqual({ [file]: "old" })
  })

  test("--task writes each session into a folder, and names one that it cannot", () => {
    const { box, transcript } = session((transcript) => transcript.prompt("One"))
    const other = new ClaudeTranscript(box, box.path("private")).prompt("Two")
    box.json("add", "Retry", "--no-repo")
    for (const { id } of [transcript, other]) box.must(["ledge", "link", "retry", id])
    expect(box.json("export", "--task", "retry", "--out", "runs")).toHaveLength(2)
    expect(messages(parseAtif(JSON.parse(box.read(`runs/session-${other.id}.json`))))).toEqual(["Two"])
    configure(box, { privacy: { exclude: ["~/private"] } })
    const { code, stderr } = box.ledge("export", "--task", "retry", "--out", "some", "--format", "md")
    expect([code, readdirSync(box.path("some"))]).toEqual([1, [`session-${transcript.id}.md`]])
    expect(stderr).toContain(other.id)
  })

  test.each([
    [[], 1, "Name either"],
    [["ghost"], 2, "There is no session"],
    [["latest", "--format", "xml"], 1, "atif, md"],
    [["--task", "retry"], 1, "--out"],
  ])("export %j is turned down", (args, code, cause) => {
    expect(sandbox().ledge("export", ...args)).toEqual({
      code,
      stdout: "",
      stderr: expect.stringContaining(cause),
    })
  })
})

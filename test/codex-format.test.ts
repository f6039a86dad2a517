import { afterEach, expect, test } from "bun:test"
import { basename } from "node:path"
import { codexFormat } from "@ledge/core/agents/codex/format.ts"
import { Sandbox } from "./support/sandbox.ts"
import { fixtures, linesOf, outline, readLines, totals } from "./support/transcripts.ts"

const APP = "/home/dev/code/app"
const PARENT = "01a2d742-6640-7ea0-a3a6-ddca3c70da0d"
const CHILD = "01a2d742-67f2-7fc1-93cb-357601bc5c8a"
const rollout = (part: string) => fixtures("codex/**/rollout-*").find((path) => path.includes(part))
const read = (part: string, options = {}) => readLines(codexFormat, rollout(part), undefined, options)

const row = (type: string, payload: object) =>
  JSON.stringify({ timestamp: "2027-02-01T00:00:00Z", type, payload })
const call = (call_id: string, name: string, input: object, output: string) => [
  row("response_item", { type: "function_call", name, arguments: JSON.stringify(input), call_id }),
  row("response_item", { type: "function_call_output", call_id, output }),
]
const readRows = (...lines: string[]) =>
  readLines(codexFormat, "rollout.jsonl", [row("session_meta", { id: "t", cwd: APP }), ...lines])

const OLD_TURN = [
  "prompt: Write a greeting module",
  "update_plan()",
  "plan: [active] Write greet helper, [pending] Write tests",
  "shell(greet.js)",
  `edit: ${APP}/greet.js`,
  "shell(cat greet.js)",
  expect.stringMatching(/^\$ cat greet.js -> 0 export const greet/),
  "shell(ls missing-dir)",
  "$ ls missing-dir -> 2 ls: cannot access 'missing-dir': No such file or directory",
  "reply: Added greet.js. Tests are still to do.",
]

const { CODEX_HOME } = process.env
afterEach(() => {
  if (CODEX_HOME === undefined) delete process.env.CODEX_HOME
  else process.env.CODEX_HOME = CODEX_HOME
})

test("a current rollout gives each thing once, through a resume and a compaction", () => {
  const { facts, events } = read("50a3")
  expect(facts).toEqual({
    sessionId: "01a2d742-50a3-72c0-be3d-27f155f29275",
    folder: APP,
    branch: "feature/greet",
    version: "0.177.4",
    begunAt: 1798907777191,
  })
  expect(outline(events)).toEqual([
    "prompt: Add a greet helper and run it",
    "reply: Planning first.",
    // Codex refused this call, so no plan follows.
    "update_plan()",
    "apply_patch(greet.js)",
    `edit: ${APP}/greet.js`,
    "apply_patch(greet.js)",
    `edit: ${APP}/greet.js`,
    "exec_command(cat greet.js; echo thread=$CODEX_THREAD_ID)",
    expect.stringMatching(/^\$ cat greet.js; .* -> 0 export const greet/),
    "exec_command(ls missing-dir)",
    "$ ls missing-dir -> 2 ls: cannot access 'missing-dir': No such file or directory",
    "reply: Added greet.js. Tests are still to do.",
    "prompt: What is left to do?",
    "reply: The tests are left.",
    "prompt: Fill the context",
    "exec_command(echo big)",
    "$ echo big -> 0 big",
    "compaction: Summary: added greet.js; tests remain.",
    "reply: Carried on after compaction.",
  ])
  expect(totals(events)).toEqual([10, 993_049, 500, 6000])
})

test("a full reading adds reasoning and results, and ties each part to its response's usage", () => {
  const { events } = read("50a3", { isFull: true })
  const first = events.find(({ kind }) => kind === "usage").key
  expect(outline(events.filter(({ response }) => response === first))).toEqual([
    "reasoning: Plan, then patch.",
    "reply: Planning first.",
    "update_plan()",
  ])
  const failures = events.filter(({ kind }) => kind === "tool-result").map(({ isError }) => isError)
  expect(failures).toEqual([true, false, false, false, true, false])
})

test("code mode's edits and commands are found", () => {
  expect(outline(read("6024").events).filter((line) => !line.startsWith("exec("))).toEqual([
    "prompt: Add a farewell helper",
    "reply: Patching.",
    `edit: ${APP}/bye.js`,
    expect.stringMatching(/^\$ cat bye.js -> 0 export const bye/),
    expect.stringMatching(/^\$ ls missing-dir -> 2/),
    "reply: Added bye.js.",
  ])
})

test("a fork counts only its own tokens, even from running totals alone", () => {
  expect(totals(read("597f").events)).toEqual([1, 408, 50, 600])
  const [header, ...rest] = linesOf(rollout("597f")).filter((line) => !line.includes("token_usage_record"))
  const inherited = linesOf(rollout("50a3")).find((line) => line.includes('"token_count"'))
  expect(totals(readLines(codexFormat, rollout("597f"), [header, inherited, ...rest]).events)).toEqual([
    1, 408, 50, 600,
  ])
})

test("a sub-agent belongs to the root session, without its copy of the parent's history", () => {
  const { facts, events } = read(CHILD)
  expect(facts).toMatchObject({ sessionId: PARENT, subagent: CHILD })
  expect(outline(events)).toEqual(["prompt: /root/review", "reply: The helper looks right."])
  expect(events.map(({ subagent }) => subagent)).toEqual([CHILD, CHILD, CHILD])
  expect(read(PARENT).events.filter(({ kind }) => kind === "subagent")).toMatchObject([
    { text: "review", child: CHILD },
  ])
  expect(codexFormat.companions(rollout(PARENT))).toEqual([rollout(CHILD)])
})

test("0.77 repeats its token counts and restarts them on resume", () => {
  const { events } = read("0.77.0")
  expect(outline(events)).toEqual([...OLD_TURN, "prompt: What is left to do?", "reply: The tests are left."])
  expect(totals(events)).toEqual([6, 2421, 300, 3600])
})

test("0.25 has no envelope, and its folder only in a message", () => {
  const { facts, events } = read("0.25.0")
  expect(outline(events)).toEqual(OLD_TURN)
  expect(facts).toMatchObject({ sessionId: "3f73ec97-68f5-4b73-89b5-afa8718d87aa", folder: APP })
  expect(new Set(events.map(({ at }) => at))).toEqual(new Set([facts.begunAt]))
})

test("an old fork's copies keep their keys, though it rewrote their times", () => {
  const copied = linesOf(rollout("0.77.0")).map((line) => line.replace("2027-01-02", "2027-01-03"))
  const fork = readRows(...copied, row("event_msg", { type: "user_message", message: "What is left to do?" }))
  const keys = read("0.77.0").events.map(({ key }) => key)
  expect(fork.facts.sessionId).toBe("t")
  expect(outline(fork.events.filter(({ key }) => !keys.includes(key)))).toEqual([
    "prompt: What is left to do?",
  ])
})

test("a command that outlives its call ends in a later one, and proves its commit", () => {
  const { events } = readRows(
    ...call(
      "a",
      "exec_command",
      { cmd: "git commit -m Greet" },
      "Chunk ID: 1\nProcess running with session ID 7\nOutput:\n",
    ),
    ...call(
      "b",
      "write_stdin",
      { session_id: 7 },
      "Chunk ID: 2\nProcess exited with code 0\nOutput:\n[main 1a2b3c4] Greet",
    ),
    ...call("c", "shell_command", { command: "rm -r old" }, "exec command rejected by user"),
  )
  expect(outline(events.filter(({ kind }) => kind !== "tool-call"))).toEqual([
    "$ git commit -m Greet -> 0 [main 1a2b3c4] Greet",
    "commit: Greet",
  ])
})

test("a patch counts only when it applied, and from the call's own folder", () => {
  const patch = { command: ["apply_patch", "*** Begin Patch"], workdir: "web" }
  const { events } = readRows(
    ...call(
      "a",
      "shell",
      patch,
      "Exit code: 0\nOutput:\nSuccess. Updated the following files:\nM a b.js\nD c.js\n",
    ),
    ...call("b", "shell", patch, "apply_patch verification failed"),
  )
  expect(outline(events.filter(({ kind }) => kind !== "tool-call"))).toEqual([
    `edit: ${APP}/web/a b.js`,
    `edit: ${APP}/web/c.js`,
  ])
})

test("a prompt loses the editor's context, and knows plan mode", () => {
  const message =
    "# Context from my IDE setup:\n\n## Open tabs:\n- a.js\n\n## My request for Codex:\nPlan it\n"
  const { events } = readRows(
    row("event_msg", { type: "task_started", turn_id: "1", collaboration_mode_kind: "plan" }),
    row("event_msg", { type: "user_message", message }),
  )
  expect(events).toMatchObject([{ kind: "prompt", text: "Plan it", isPlanMode: true }])
})

test("skipping, resuming from saved state, moving a file and reading in full change no event", () => {
  const keys = fixtures("codex/**/rollout-*").flatMap((path) => {
    const [lines, plain] = [linesOf(path), readLines(codexFormat, path, undefined, { skips: false })]
    expect(codexFormat.recognises(JSON.parse(lines[0]))).toBe(true)
    expect(readLines(codexFormat, path.replace(".jsonl", "_2.jsonl.zst"), lines, { resumes: true })).toEqual(
      plain,
    )
    const { events } = readLines(codexFormat, path, lines, { isFull: true })
    expect(events.filter(({ kind }) => kind !== "reasoning" && kind !== "tool-result")).toEqual(plain.events)
    return events.map(({ kind, key }) => `${kind} ${key}`)
  })
  expect(keys.length).toBeGreaterThan(100)
  expect(new Set(keys).size).toBe(keys.length)
})

test("CODEX_HOME holds the rollouts and their titles, and a plain file wins over its .zst", () => {
  const box = new Sandbox()
  process.env.CODEX_HOME = box.home
  expect(codexFormat.folders()).toEqual([box.path("sessions"), box.path("archived_sessions")])
  expect(codexFormat.titles().size).toBe(0)
  const index = box.write(
    "session_index.jsonl",
    '{"id":"a","thread_name":"Old"}\n{"id":"a","thread_name":"New"}\n{"id":',
  )
  expect([...codexFormat.titles()]).toEqual([["a", "New"]])

  const plain = box.path("sessions", basename(rollout(PARENT)))
  expect(codexFormat.isTranscript(`${plain}.zst`)).toBe(true)
  box.write(plain, "")
  expect([plain, `${plain}.zst`, index].map(codexFormat.isTranscript)).toEqual([true, false, false])
})

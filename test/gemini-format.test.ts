import { expect, test } from "bun:test"
import { geminiFormat } from "@ledge/core/agents/gemini/format.ts"
import { Sandbox } from "./support/sandbox.ts"
import { fixtures, linesOf, outline, readLines, totals } from "./support/transcripts.ts"

const APP = "/home/dev/code/app"
const HASH = "2292478a421396ad62454a5e98d39941d3b92af9ad41623f34260850fc34bd81"
const PARENT = "0d7bff3a-b8d6-4d58-b099-5a61a1417d9c"
const CHILD = "e967b65b-1c81-4664-9733-724d8f19d37a"
const CHATS = fixtures("gemini/*/tmp/*/chats/**")
const chat = (part: string) => CHATS.find((path) => path.includes(part))
const read = (part: string, options = {}) => readLines(geminiFormat, chat(part), undefined, options)

let serial = 0
const message = (type: string, content: unknown, more = {}) => ({
  id: `m${++serial}`,
  timestamp: new Date(1_800_000_000_000 + serial).toISOString(),
  type,
  content,
  ...more,
})
const readRows = (...rows: object[]) =>
  readLines(
    geminiFormat,
    "chat.jsonl",
    [{ sessionId: "s", projectHash: HASH }, ...rows].map((row) => JSON.stringify(row)),
  )
const calling = (name: string, args: object, output: string, status = "success") =>
  message("gemini", "", {
    toolCalls: [
      { id: `c${serial}`, name, args, status, result: [{ functionResponse: { response: { output } } }] },
    ],
  })

test.each([
  ["0c34492b", [7, 2828, 420, 4200]],
  ["16-42-3758d048", [7, 2828, 420, 4200]],
  // This version kept one count for a whole run of calls.
  ["9fdf8e27", [3, 1214, 180, 1800]],
])("every version tells the same story: %s", (part, tokens) => {
  const { facts, events } = read(part)
  expect(facts).toMatchObject({ sessionId: expect.stringMatching(`^${part.slice(-8)}-`), folder: APP })
  expect(outline(events.filter(({ kind }) => kind !== "tool-call"))).toEqual([
    "prompt: Add a greet helper and run it",
    "reply: Planning first.",
    "plan: [active] Write greet helper, [pending] Write tests",
    `edit: ${APP}/greet.js`,
    `edit: ${APP}/greet.js`,
    expect.stringMatching(/^\$ cat greet.js -> 0 export const greet.*;$/),
    "$ ls missing-dir -> 2 ls: cannot access 'missing-dir': No such file or directory",
    "reply: Added greet.js. Tests are still to do.",
    "prompt: What is left to do?",
    "reply: The tests are left.",
  ])
  expect(totals(events)).toEqual(tokens)

  const full = read(part, { isFull: true }).events
  expect(outline(full.filter(({ kind }) => kind === "reasoning"))).toEqual([
    "reasoning: Planning: Track, then write.",
  ])
  const results = full.filter(({ kind }) => kind === "tool-result")
  expect(results.map(({ isError }) => isError)).toEqual([false, false, false, false, true, true])
  expect(JSON.stringify(results)).not.toContain("_context>")
})

test("a sub-agent belongs to its parent's session, and its answer is no title", () => {
  const { facts, events } = read(CHILD)
  expect(facts).toEqual({ sessionId: PARENT, subagent: CHILD, folder: APP, begunAt: 1798907731420 })
  expect(new Set(events.map(({ subagent }) => subagent))).toEqual(new Set([CHILD]))
  expect(totals(events)).toEqual([2, 823, 120, 1200])
  expect(read("35-0d7bff3a").events.filter(({ kind }) => kind === "subagent")).toMatchObject([
    { text: "Inspect greet.js and report", child: CHILD },
  ])
  expect(geminiFormat.companions(chat("35-0d7bff3a"))).toEqual([chat(CHILD)])
})

test("a rewound prompt is kept, and a resume's spare file adds nothing", () => {
  expect(outline(read("d57afbb8").events)).toEqual(["prompt: Trigger a failing request"])
  expect(read("16-43-3758d048").events).toEqual([])
  expect(geminiFormat.companions(chat("16-43-3758d048"))).toEqual([chat("16-42-3758d048")])
})

test("compression keeps what it removed, and what it writes again counts once", () => {
  const before = [message("user", "Fix it"), message("gemini", "Fixed.", { model: "m" })]
  const after = [
    message("user", [{ text: "<state_snapshot>\nIt was fixed.\n</state_snapshot>" }]),
    message("gemini", [{ text: "Got it. Thanks for the additional context!" }]),
    message("user", [{ text: "Fix it" }]),
    message("gemini", [{ text: "Fixed." }]),
  ]
  const removal = { $patch: { removeIds: before.map(({ id }) => id) } }
  for (const compression of [[...after, removal], [{ $set: { messages: after } }]]) {
    const { facts, events } = readRows(...before, ...compression, message("user", "Go on"), {
      $set: { summary: "A fix" },
    })
    expect(outline(events)).toEqual([
      "prompt: Fix it",
      "reply: Fixed.",
      "compaction: It was fixed.",
      "prompt: Go on",
    ])
    expect(facts.title).toBe("A fix")
  }
})

test("only what was typed is a prompt, and only what ran is a command", () => {
  const { events } = readRows(
    message("user", [{ text: "<hook_context>The brief</hook_context>" }]),
    message("user", "System: Please continue."),
    message("user", "System: Potential loop detected.", { displayContent: "An earlier prompt" }),
    message("info", "Update available"),
    message("user", "Read @a.js\n--- Content from referenced files ---\nlet a"),
    calling("run_shell_command", { command: "rm -r old" }, "", "cancelled"),
    calling(
      "run_shell_command",
      { command: "sleep 9" },
      "Output: (empty)\nSignal: 15\nProcess Group PGID: 1",
    ),
    calling(
      "run_shell_command",
      { command: "git commit" },
      "Output: Exit Code: 9\n[main 1a2b3c4] Greet\nProcess Group PGID: 1",
    ),
  )
  expect(outline(events.filter(({ kind }) => kind !== "tool-call"))).toEqual([
    "prompt: Read @a.js",
    "$ sleep 9 -> undefined",
    "$ git commit -> 0 Exit Code: 9\n[main 1a2b3c4] Greet",
    "commit: Greet",
  ])
})

test("a folder known only by its hash is found in the registry, or from a written file", () => {
  const box = new Sandbox()
  box.write("projects.json", JSON.stringify({ projects: { "/other": "other", [APP]: "app" } }))
  const folders = [HASH, "app", "gone"].map(
    (name) => geminiFormat.begin(box.path("tmp", name, "chats/session-1.json")).facts.folder,
  )
  expect(folders).toEqual([APP, APP, undefined])

  const { facts, events } = readRows(
    calling("write_file", { file_path: "src/a.js" }, `Successfully overwrote file: ${APP}/src/a.js.`),
  )
  expect(facts.folder).toBe(APP)
  expect(events.at(-1)).toMatchObject({ kind: "edit", text: `${APP}/src/a.js` })
})

test("skipping, resuming from saved state and reading in full change no event", () => {
  const keys = CHATS.flatMap((path) => {
    const [lines, plain] = [linesOf(path), readLines(geminiFormat, path, undefined, { skips: false })]
    expect(geminiFormat.isTranscript(path) && geminiFormat.recognises(JSON.parse(lines[0]))).toBe(true)
    expect(readLines(geminiFormat, path, lines, { resumes: true })).toEqual(plain)
    const { events } = readLines(geminiFormat, path, lines, { isFull: true })
    expect(events.filter(({ kind }) => kind !== "reasoning" && kind !== "tool-result")).toEqual(plain.events)
    return events.map(({ kind, key }) => `${kind} ${key}`)
  })
  expect(keys.length).toBeGreaterThan(90)
  expect(new Set(keys).size).toBe(keys.length)
  expect(geminiFormat.isTranscript("/home/dev/.gemini/tmp/app/logs.json")).toBe(false)
})

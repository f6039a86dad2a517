import { Database } from "bun:sqlite"
import { describe, expect, test } from "bun:test"
import { parseQuery } from "@ledge/core/history/query.ts"
import { parseRange } from "@ledge/core/history/range.ts"
import * as fc from "fast-check"
import { ClaudeTranscript } from "./support/claude-transcript.ts"
import { sandbox } from "./support/sandbox.ts"

describe("sessions and search", () => {
  const box = sandbox()
  const cwd = box.repo("code/shop")
  const retries = new ClaudeTranscript(box, cwd)
    .prompt("Retry failed webhooks with backoff")
    .edit("src/queue/retry_worker.ts")
    .run("bun test", "1 fail", 1)
    .run(
      "git commit -am x && gh pr create",
      "[main 1a2b3c4] Add the worker\nhttps://github.com/o/shop/pull/7",
    )
    .prompt("请修复缓存的问题, and rename getUserById at the café")
    .reply("Renamed \x1b[2Jit.")
  const other = new ClaudeTranscript(box, box.path("code/api"), "2026-03-05T09:00:00Z")
    .prompt("Why has the backoff failed?")
    .reply("Webhooks are not involved.")
  box.must(["ledge", "add", "Webhooks"], { cwd })
  box.json("note", "webhooks", "Chose backoff over a fixed delay.")
  box.json("link", "webhooks", retries.id)
  box.json("sync")
  const ids = (...args: string[]) => box.json(...args).map((row) => row.sessionId ?? row.id ?? row.kind)

  test("the list is newest first, says what each left, and filters", () => {
    expect(box.json("sessions")).toMatchObject([
      { id: other.id, intent: "other" },
      {
        taskId: "webhooks",
        activeSeconds: 80,
        files: [`${cwd}/src/queue/retry_worker.ts`],
        commits: [{ sha: "1a2b3c4", subject: "Add the worker" }],
        pulls: ["https://github.com/o/shop/pull/7"],
      },
    ])
    expect(ids("sessions", "--task", "web")).toEqual([retries.id])
    expect(ids("sessions", "--repo", "code/api")).toEqual([other.id])
    expect(ids("sessions", "--since", "2026-03-03")).toEqual([other.id])
    expect(ids("sessions", "--agent", "codex")).toEqual([])
    expect(box.ledge("sessions", "--agent", "gpt").code).toBe(1)
  })

  test("one session is shown turn by turn, and its text cannot drive the terminal", () => {
    const { stdout } = box.ledge("sessions", retries.id.slice(0, 8))
    expect(stdout).toMatch(
      /Turn 1.*> Retry failed.*± src\/queue.*\$ bun test {2}exit 1.*commit 1a2b3c4.*Turn 2/s,
    )
    expect(stdout).not.toContain("\x1b")
    expect(box.ledge("sessions", "nothing").code).toBe(2)
  })

  test.each([
    "缓存",
    "存",
    "getuserby",
    "retry_worker",
    "queue/retry_worker.ts",
    '"failed webhooks"',
    "CAFE",
    "worker café",
  ])("%s finds its session", (query) => expect(ids("search", query)).toEqual([retries.id]))

  test("hits rank across tasks, notes and sessions, and mark what matched", () => {
    expect(ids("search", "webhooks", "backoff")).toEqual(["note", retries.id, other.id])
    expect(ids("search", "backoff", "--repo", "code/api")).toEqual([other.id])
    expect(ids("search", "存缓")).toEqual([])
    const [{ snippet, marks, turn }] = box.json("search", "缓存")
    expect([snippet.slice(...marks[0]), turn]).toEqual(["缓存", 2])
  })

  test("any text is a valid query", () => {
    using database = new Database(box.path(".ledge/history.db"), { readonly: true })
    const piece = fc.oneof(
      fc.constantFrom('"', "*", "NEAR(", " AND ", "a:", "-", "\0", "\\", "'", " "),
      fc.string({ unit: "binary" }),
    )
    const isAnswered = (pieces: string[]) =>
      parseQuery(pieces.join("")).every(
        ({ match }) => !match || database.query("SELECT 1 FROM words WHERE words MATCH ?").all(match),
      )
    fc.assert(fc.property(fc.array(piece), isAnswered), { seed: 1, numRuns: 500 })
    expect(box.ledge("search", '"(*')).toMatchObject({ code: 0 })
  })
})

describe("stats", () => {
  test("idle gaps are left out, overlap counts once, and a turn is planning until it changes something", () => {
    const box = sandbox()
    new ClaudeTranscript(box)
      .prompt("Go")
      .wait(2)
      .run("git status | head")
      .edit("a.ts")
      .wait(3)
      .reply("Done")
      .wait(60)
      .prompt("Thanks")
    new ClaudeTranscript(box, box.path("code/api")).prompt("Look").wait(4).reply("Seen")
    box.json("sync")
    expect(box.json("stats")).toMatchObject({
      sessions: 2,
      activeSeconds: 330,
      executionSeconds: 190,
      planningSeconds: 140,
      tokens: { input: 40, output: 20, cacheRead: 400, cacheWrite: 4 },
      groups: [{ activeSeconds: 330 }, { activeSeconds: 240 }],
    })
    expect(box.json("stats")).not.toHaveProperty("cost")
    for (const grouping of ["day", "task", "agent", "model", "tool", "phase", "intent"]) {
      const { groups } = box.json("stats", "--group-by", grouping)
      expect(groups.reduce((sum, group) => sum + group.tokens.output, 0)).toBe(20)
    }
  })

  test("days are local, even at a quarter-hour offset", () => {
    const box = sandbox()
    box.env.TZ = "Asia/Kathmandu"
    new ClaudeTranscript(box, undefined, "2026-03-02T18:14:00Z").prompt("Go").wait(4).reply("Done")
    box.json("sync")
    expect(box.json("stats", "--group-by", "day").groups).toMatchObject([
      { key: "2026-03-02", activeSeconds: 60 },
      { key: "2026-03-03", activeSeconds: 180 },
    ])
    expect(box.json("stats", "--range", "2026-03-01..2026-03-02")).toMatchObject({
      sessions: 1,
      tokens: { output: 0 },
    })
  })

  test("configured projects join folders, prices give a cost, and CSV holds no formula", () => {
    const box = sandbox()
    const config = {
      projects: { "=Shop, all": ["~/code/shop", "~/code/api"] },
      prices: { "claude-opus": { input: 1e4, output: 1e5, cacheRead: 0 } },
    }
    box.write(".ledge/config.json", JSON.stringify(config))
    for (const folder of ["code/shop", "code/api/src"])
      new ClaudeTranscript(box, box.path(folder)).prompt("Go").reply("Done")
    box.json("sync")
    expect(box.ledge("stats", "--csv").stdout.split("\n")[1]).toBe(`"'=Shop, all",2,10,10,0,20,10,200,2,1.22`)
  })

  test("ranges as people type them", () => {
    const ranges = ["7d", "all", "2026-02", "monday", "2026-01-05..", "week"].map((text) =>
      parseRange(text, "2026-03-05"),
    )
    expect(ranges.map(({ from, to }) => `${from} ${to}`)).toEqual([
      "2026-02-27 2026-03-05",
      "undefined undefined",
      "2026-02-01 2026-02-28",
      "2026-03-02 2026-03-02",
      "2026-01-05 undefined",
      "2026-03-02 2026-03-08",
    ])
    expect(() => parseRange("today..yesterday", "2026-03-05")).toThrow("ends before")
    expect(() => parseRange("03/04/2026", "2026-03-05")).toThrow("not a range")
  })
})

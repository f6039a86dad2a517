import { Database } from "bun:sqlite"
import { beforeEach, expect, test } from "bun:test"
import { mkdirSync, rmSync, symlinkSync } from "node:fs"
import hooks from "../plugin/hooks/hooks.json"
import { type Sandbox, sandbox } from "./support/sandbox.ts"

let box: Sandbox
let repo: string
beforeEach(() => {
  box = sandbox()
  repo = box.repo("code/my shop")
})

const add = (title: string, ...flags: string[]) => box.json("add", title, "--repo", repo, ...flags)
const briefOf = (session: string, cwd = repo) =>
  JSON.parse(box.hook("SessionStart", session, cwd).stdout).hookSpecificOutput.additionalContext
const briefedId = (session: string, cwd = repo) => /\(id: (.+)\)/.exec(briefOf(session, cwd))?.[1]
const recordOf = (session: string) => JSON.parse(box.read(`.ledge/sessions/${session}.json`))
const asAgent = (session: string, ...args: string[]) =>
  box.must(["ledge", ...args], { env: { CLAUDE_CODE_SESSION_ID: session } })

test("a session is briefed, linked at its first stop, ended and reopened", () => {
  add("retry", "--requirement", "Try again.", "--when", "today")
  box.json("week", "add", "Call the bank", "--day", "today")
  box.json("ref", "retry", "SECRET PASTE")
  const brief = briefOf("s1")
  expect(brief).toMatch(
    /^Ledge task: retry \(id: retry\)\nPlanned: .* \(today\)\nRequirement:\nTry again.\nReferences: 1 line/,
  )
  expect(brief).toContain("- Call the bank (week item 1)")
  expect(brief).not.toContain("SECRET")
  expect(box.must(["ledge", "current", "--context"], { cwd: repo })).toBe(`${brief}\n`)
  expect(box.json("show", "retry").sessions).toEqual([])

  expect(box.hook("Stop", "s1", repo)).toEqual({ code: 0, stdout: "", stderr: "" })
  expect(box.json("show", "retry").sessions).toEqual(["s1"])
  expect(box.hookAndCapture("SessionEnd", "s1", repo).stdout).toBe("")
  expect(recordOf("s1")).toMatchObject({ version: 1, taskId: "retry", repo, ended: expect.any(String) })
  briefOf("s1")
  expect(recordOf("s1").ended).toBeUndefined()
  expect(box.json("undo").summary).toBe("ref retry")
})

test("with no task there is one line, and a task added later is linked", () => {
  expect(briefOf("s1")).toMatch(/^[^\n]*ledge add[^\n]*$/)
  box.hookAndCapture("Stop", "s1", repo)
  add("later")
  box.hookAndCapture("Stop", "s1", repo)
  expect(recordOf("s1").taskId).toBe("later")
})

test("the link outranks the branch, which outranks the deepest repo", () => {
  const worktree = box.path("trees/fix")
  box.git(repo, "worktree", "add", "-q", "-b", "fix", worktree)
  mkdirSync(`${worktree}/web`)
  symlinkSync(repo, box.path("shortcut"))
  box.json("add", "everything", "--repo", "code")
  box.json("add", "same branch elsewhere", "--repo", box.repo("other"), "--branch", "fix")
  add("shop")
  box.json("add", "web", "--repo", `${repo}/web`)
  expect([repo, worktree, `${worktree}/web`, "shortcut", "code"].map((cwd) => briefedId("s1", cwd))).toEqual([
    "shop",
    "shop",
    "web",
    "shop",
    "everything",
  ])

  const inWorktree = JSON.parse(box.must(["ledge", "add", "on fix", "--json"], { cwd: worktree }))
  expect(inWorktree).toMatchObject({ repo, branch: "fix" })
  expect(briefedId("s1", `${worktree}/web`)).toBe("on-fix")
  asAgent("s1", "note", "everything", "x")
  expect([briefedId("s1", worktree), briefedId("s2", worktree)]).toEqual(["everything", "on-fix"])
})

test("another branch's task comes last, is briefed as a guess, and neither links nor labels", () => {
  const label = () => box.json("scan")[0].task?.id
  box.write(`${repo}/README.md`, "Edited\n")
  add("fix", "--branch", "fix")
  expect(briefOf("s1")).toMatch(/\(id: fix\).*for the branch fix, which is not checked out/s)
  box.hookAndCapture("Stop", "s1", repo)
  expect([recordOf("s1").taskId, label()]).toEqual([undefined, undefined])

  box.git(repo, "switch", "-qc", "fix")
  box.commit(repo, { "fix.txt": "x" })
  box.hookAndCapture("Stop", "s1", repo)
  box.git(repo, "switch", "-q", "main")
  expect([recordOf("s1").taskId, label()]).toEqual(["fix", "fix"])

  add("shop")
  box.hookAndCapture("Stop", "s2", repo)
  expect([briefedId("s3"), recordOf("s2").taskId, label()]).toEqual(["shop", "shop", "shop"])
})

test("on a tie the top task is briefed, the others are named and none is linked", () => {
  add("first")
  add("second")
  expect(briefOf("s1")).toMatch(/\(id: first\).*Also current here: second/s)
  box.hookAndCapture("Stop", "s1", repo)
  expect(box.json("list").current.flatMap(({ sessions }) => sessions)).toEqual([])
})

test("filing an idea does not switch tasks, and finishing one does not link the next", () => {
  add("first")
  asAgent("s1", "note", "first", "x")
  asAgent("s1", "add", "idea", "--backlog")
  expect(briefedId("s1")).toBe("first")
  asAgent("s1", "done", "first")
  add("second")
  box.hookAndCapture("Stop", "s1", repo)
  expect(box.json("show", "second").sessions).toEqual([])
})

test("a record keeps the fields that this version does not know", () => {
  box.write(
    ".ledge/sessions/old.json",
    JSON.stringify({
      version: 1,
      id: "old",
      started: "2026-01-01T00:00:00+00:00",
      commits: 3,
      title: 4,
      model: "m",
    }),
  )
  box.hookAndCapture("SessionEnd", "old", repo)
  expect(recordOf("old")).toMatchObject({
    started: "2026-01-01T00:00:00+00:00",
    commits: [],
    filesChanged: [],
    model: "m",
  })
})

test("broken files and a held lock do not stop the brief", () => {
  add("retry")
  box.write(".ledge/tasks/bad.md", "no frontmatter")
  box.write(".ledge/config.json", "{")
  using lock = new Database(box.path(".ledge/.lock"))
  lock.run("BEGIN IMMEDIATE")
  expect(briefOf("s1")).toMatch(/\(id: retry\).*bad\.md:1/s)
  expect(box.read(".ledge/hooks.log")).toContain("SessionStart: gave up")
})

test("bad payloads and a broken store exit 0 and are logged for doctor", () => {
  const payloads = [
    "",
    "{",
    "[]",
    '{"hook_event_name":"Stop"}',
    '{"hook_event_name":"Stop","session_id":"../../x"}',
  ]
  for (const stdin of payloads)
    expect(box.run(["ledge", "hook"], { stdin })).toEqual({ code: 0, stdout: "", stderr: "" })
  box.write(".ledge/tasks", "a file in the way")
  expect(box.hook("SessionStart", "s1", repo).code).toBe(0)
  expect(box.ledge("doctor").stdout).toContain("6 failures in the last week")
})

test("with ledge missing, only SessionStart says anything", () => {
  rmSync(`${box.bin}/ledge`)
  const outputs = Object.values(hooks.hooks).map(([group]) => box.must(["sh", "-c", group.hooks[0].command]))
  expect(outputs.filter(Boolean)).toEqual([expect.stringMatching(/^The Ledge plugin is on[^\n]*\n$/)])
})

import { beforeEach, expect, test } from "bun:test"
import { existsSync, lstatSync, readlinkSync, rmSync, statSync, symlinkSync, utimesSync } from "node:fs"
import { type Sandbox, sandbox } from "./support/sandbox.ts"

let box: Sandbox
beforeEach(() => {
  box = sandbox()
})

const places = (list: "current" | "backlog") =>
  box.json("list")[list].map(({ id, order }) => `${order} ${id}`)
const handTyped = (id: string, fields = "", body = "") =>
  box.write(`.ledge/tasks/${id}.md`, `---\n${fields}---\n${body}`)

test("a task's life, with no init", () => {
  const repo = box.repo("code/shop")
  const added = JSON.parse(box.must(["ledge", "add", "Retry", "webhooks", "--json"], { cwd: repo }))
  expect(added).toMatchObject({ id: "retry-webhooks", status: "current", order: 1, repo })
  expect(box.read(added.file)).toBe(
    `---\nid: retry-webhooks\ntitle: Retry webhooks\nstatus: current\norder: 1\nrepo: ~/code/shop\nsessions: []\ncreated: ${added.created}\nupdated: ${added.created}\n---\n\n## Requirement\n\n## Checklist\n`,
  )
  expect(added.created).toMatch(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\+00:00$/)
  expect(statSync(added.file).mode & 0o777).toBe(0o600)

  box.json("todo", "retry", "Queue table")
  box.json("todo", "retry", "- Worker")
  box.json("tick", "retry", "1")
  box.json("plan", "retry", "Add a queue", " ", "Drain it")
  box.must(["ledge", "note", "retry", "-"], { stdin: "## Backoff\r\nworks\n" })
  box.json("ref", "retry", "---")
  box.json("edit", "retry", "--requirement=Two\nlines", "--title", "Retry all", "--branch", "retry")
  expect(box.json("when", "retry", "2020-01-01")).toMatchObject({
    id: "retry-webhooks",
    title: "Retry all",
    branch: "retry",
    requirement: "Two\nlines",
    plan: ["Add a queue", "Drain it"],
    references: "---",
    notes: [{ body: "## Backoff\nworks" }],
  })
  expect(box.ledge().stdout).toMatch(
    /^Current\n {2}Retry all {2}●●○○○ 1\/2 {2}\d+d overdue {2}shop {2}retry-webhooks\n {4}→ - Worker\n\nBacklog\n.*\n\nPending\n/,
  )
  expect(box.json("today")).toMatchObject({
    planned: [],
    overdue: [{ id: "retry-webhooks" }],
    current: [],
    week: [],
  })
  expect(box.json("brief", "retry").brief).toContain("- [ ] - Worker (item 2)")

  expect(box.json("done", "retry").file).toBe(added.file.replace("/tasks/", "/archive/"))
  expect(box.json("list", "--done").done).toMatchObject([{ id: "retry-webhooks" }])
  expect(box.json("memory", "BACKOFF", "retry")).toMatchObject([{ taskId: "retry-webhooks", repo }])
  expect(box.json("memory", "backoff", "absent")).toEqual([])
  expect(box.json("add", "Retry webhooks").id).toBe("retry-webhooks-2")
  expect(box.json("start", "retry-webhooks")).toMatchObject({ status: "current", file: added.file })
})

test("lists are renumbered without stamping the tasks that only moved", () => {
  for (const [index, id] of ["a", "b", "c"].entries())
    handTyped(id, `order: ${index + 1}\nupdated: 2026-01-01\n`)
  handTyped("unordered", "updated: 2026-01-01\n")
  box.json("start", "c")
  expect(places("current")).toEqual(["1 c", "2 a", "3 b", "4 unordered"])
  expect(box.json("park", "a", "waiting on review")).toMatchObject({ order: 1, parked: "waiting on review" })
  box.json("edit", "unordered", "--order", "1")
  expect(places("current")).toEqual(["1 unordered", "2 c", "3 b"])
  expect(box.json("show", "b").updated).toBe("2026-01-01")
})

test("exit codes and messages", () => {
  handTyped("alpha-one")
  handTyped("alpha-two")
  const fails = (args: string, code: number, message: string) =>
    expect(box.ledge(...args.split(" "))).toEqual({
      code,
      stdout: "",
      stderr: expect.stringContaining(message),
    })
  fails("show alpha", 1, "alpha-one, alpha-two")
  fails("show alpah-one --json", 2, "Did you mean alpha-one?")
  fails("show ../config", 2, "no task")
  fails("tick alpha-one 1", 2, "no item 1")
  fails("tick alpha-one x", 1, "not a whole number")
  fails("tick alpha-one", 1, "<numbers> is missing")
  fails("delete alpha-one", 1, "--yes")
  fails("delete alpha-one --yes=no", 1, "takes no value")
  fails("add x --bakclog", 1, "Did you mean --backlog?")
  fails("lsit", 1, "Did you mean list?")
  fails("when alpha-one 03/04/2027", 1, "YYYY-MM-DD")
  fails("link alpha-one ../x", 1, "not a session id")
  fails("current", 2, "no current task")
})

test("broken files are shown, never rewritten, and hide nothing", () => {
  handTyped("good")
  handTyped("dated", "planned: 03/04/2027\n")
  handTyped("twin-a", "id: twin\n")
  handTyped("twin-b", "title: x\nid: twin\n")
  box.write(".ledge/tasks/latin.md", Buffer.from("---\ntitle: caf\xe9\n---\n", "latin1"))
  handTyped("huge", "", "x".repeat(5 * 2 ** 20))
  box.write(".ledge/config.json", '{\n"roots": 3}')
  const before = box.snapshot(".ledge/tasks")

  const desk = box.json("list")
  expect(desk.current.map(({ id }) => id).sort()).toEqual(["good", "twin"])
  expect(desk.problems.map(({ file, line }) => `${file.split("/").at(-1)}:${line}`)).toEqual([
    "dated.md:2",
    "huge.md:1",
    "latin.md:2",
    "twin-b.md:3",
    "config.json:2",
  ])
  for (const id of ["dated", "twin", "latin", "huge"]) expect(box.ledge("note", id, "x").code).toBe(3)
  expect(box.snapshot(".ledge/tasks")).toEqual(before)
  expect(box.json("add", "dated").id).toBe("dated-2")
  expect(box.ledge("doctor")).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("dated.md:2: planned"),
  })
})

test("an edit that keeps size and mtime is still seen, and a damaged cache changes nothing", async () => {
  const file = handTyped("a", "title: One\n")
  utimesSync(file, 1, 1)
  await Bun.sleep(2100)
  expect(box.ledge().stdout).toContain("One")
  utimesSync(handTyped("a", "title: Two\n"), 1, 1)
  await Bun.sleep(2100)
  expect(box.ledge().stdout).toContain("Two")
  box.write(".ledge/cache/tasks.json", "{broken")
  expect(box.ledge().stdout).toContain("Two")
})

test("undo walks back through changes, delete and done included", () => {
  handTyped("a", "order: 1\n")
  handTyped("b", "order: 2\n")
  const before = box.snapshot(".ledge/tasks")
  box.json("note", "a", "x")
  box.json("done", "a")
  box.must(["ledge", "delete", "b", "--yes"], { env: { CODEX_THREAD_ID: "0123456789" } })
  expect(box.json("undo", "--list").map(({ author, summary }) => `${author}: ${summary}`)).toEqual([
    "codex 01234567: delete b",
    "you: done a",
    "you: note a",
  ])
  for (let step = 0; step < 3; step++) box.json("undo")
  expect(box.snapshot(".ledge/tasks")).toEqual(before)
  expect(box.snapshot(".ledge/archive")).toEqual({})
  expect(box.ledge("undo").code).toBe(2)
})

test("undo refuses to overwrite a later edit", () => {
  const file = handTyped("a")
  box.json("note", "a", "x")
  const edited = `${box.read(file)}By hand.\n`
  box.write(file, edited)
  expect(box.ledge("undo")).toMatchObject({ code: 1, stderr: expect.stringContaining("was edited after") })
  expect(box.read(file)).toBe(edited)
})

test("merge keeps everything, repoints sessions and can be undone", () => {
  handTyped("keep", "order: 2\n", "## Checklist\n- [ ] one\n## Notes\n### 2026-01-02\nMine.\n")
  handTyped(
    "dup",
    "title: Dup\norder: 1\n",
    "## Requirement\nWhy.\n## Checklist\n- [x] two\n## Notes\n### 2026-01-01\nA.\n### 2026-01-02\nB.\n## Links\nurl\n",
  )
  box.json("link", "dup", "s1")
  box.write(".ledge/insights/dup.json", "{}")
  const before = box.snapshot(".ledge/tasks")
  expect(box.ledge("merge", "keep", "dup").code).toBe(1)
  expect(box.json("merge", "keep", "dup", "--yes")).toMatchObject({
    merged: ["dup"],
    sessionsReassigned: 1,
    task: {
      order: 1,
      sessions: ["s1"],
      checklist: [{ text: "one" }, { text: "[Dup] two", done: true }],
      notes: [{ body: "A." }, { body: "Mine.\n\nB." }],
      references: 'Merged from "Dup" (dup):\n\nWhy.\n\n## Links\nurl',
    },
  })
  expect(JSON.parse(box.read(".ledge/sessions/s1.json")).taskId).toBe("keep")
  expect(existsSync(box.path(".ledge/insights/dup.json"))).toBe(false)
  box.json("undo")
  expect(box.snapshot(".ledge/tasks")).toEqual(before)
  expect(JSON.parse(box.read(".ledge/sessions/s1.json")).taskId).toBe("dup")
})

test("the week list", () => {
  handTyped("retry")
  const week = (...args: string[]) => box.json("week", ...args, "--week", "2026W10")
  expect(week().numbered).toEqual([])
  expect(existsSync(box.path(".ledge/weeks"))).toBe(false)
  week("add", "Read the patch", "--day", "tue", "--task", "ret")
  week("add", "Book the venue")
  week("describe", "2", "Timeout first.\n\nThen tests.")
  const { updated } = week("tick", "2")
  expect(box.read(".ledge/weeks/2026-W10.md")).toBe(
    `---\nweek: 2026-W10\nupdated: ${updated}\n---\n\n## Anytime\n\n- [ ] Book the venue\n\n## Tue 2026-03-03\n\n- [x] Read the patch {task: retry}\n  > Timeout first.\n  >\n  > Then tests.\n`,
  )
  expect(week("move", "1", "fri").numbered[1]).toEqual({
    text: "Book the venue",
    done: false,
    n: 2,
    day: "2026-03-06",
    index: 0,
  })
  week("move", "1", "--next")
  expect(box.json("week", "--week", "2026-W11").anytime).toMatchObject([
    { done: true, taskId: "retry", description: expect.stringContaining("Then") },
  ])
  expect(week("rm", "1").days).toEqual({})
  expect(box.json("week", "add", "x", "--day", "2026-03-20").week).toBe("2026-W12")
  expect(box.ledge("week", "add", "x", "--day", "2026-03-20", "--week", "2026-W10").code).toBe(1)
  expect(box.ledge("week", "add", "x", "--task", "ghost").code).toBe(2)
})

test("plan keeps what is written under the steps that stay", () => {
  const one = "One\n   Why it matters.\n   - first\n   - second\n"
  const two = "Two\n\n   ```\n   code\n   ```\n   - [ ] box\n"
  const file = handTyped("a", "", `## Plan\n1. ${one}\nThen:\n2. ${two}`)
  const plan = (...steps: string[]) => {
    box.json("plan", "a", ...steps)
    return box.read(file).split("## Plan\n")[1]
  }
  expect(plan("Zero", "One", "Two", "Three")).toBe(`1. Zero\n2. ${one}\nThen:\n3. ${two}4. Three\n`)
  expect(plan(...box.json("show", "a").plan.slice(1, -1))).toBe(`1. ${one}\nThen:\n2. ${two}`)
  expect(plan("Two", "One").replace("\nThen:\n", "")).toBe(`1. ${two}2. ${one}`)
  expect(plan("One", "new", "second")).toContain("1. One\n   Why it matters.\n")
  expect(box.read(file)).toMatch(/ {3}- new\n.* {3}- second\n$/s)
})

test("week move takes an item's lines as typed, with all that is nested under it", () => {
  const trip = "* [ ] Trip\n  - passport\n  > Early.\n  * [x] Tickets\n    > Window seat.\n"
  const other = "- [ ] Other\n  - [ ] Child\n"
  box.write(".ledge/weeks/2026-W10.md", `## Anytime\n${trip}${other}`)
  const move = (...args: string[]) => box.ledge("week", "move", ...args, "--week", "2026-W10")
  const text = (week = "W10") => box.read(`.ledge/weeks/2026-${week}.md`)
  expect(move("1", "2")).toMatchObject({ code: 1, stderr: expect.stringContaining("nested under") })
  move("1", "3")
  expect(text()).toBe(`## Anytime\n${other}${trip}`)
  move("3", "fri")
  expect(text()).toBe(`## Anytime\n${other}\n## Fri 2026-03-06\n\n${trip}`)
  move("3", "--next")
  move("2", "--next")
  expect(text("W11")).toEndWith(`## Anytime\n\n${trip}- [ ] Child\n`)
  expect(text().trim()).toBe("## Anytime\n- [ ] Other")
})

test("merge keeps comments, nesting and the words in a note's heading", () => {
  const file = handTyped("keep", "", "## Checklist\n- [ ] one\n")
  handTyped(
    "dup",
    "# ask Sam\ntitle: Dup # for now\n",
    "## Plan\n1. A\n   - b\n## Checklist\n  - [ ] top\n    - aside\n    - [x] inner\n## Notes\n### 2026-01-01 standup\nSaid.\n",
  )
  box.json("merge", "keep", "dup", "--yes")
  for (const kept of [
    "- [ ] one\n- [ ] [Dup] top\n  - aside\n  - [x] [Dup] inner\n",
    "    # ask Sam\n    title: Dup # for now\n",
    "1. A\n   - b\n",
    "standup\n\nSaid.",
  ]) {
    expect(box.read(file)).toContain(kept)
  }
})

test("undo brings a symlink back, to what its target holds now", () => {
  handTyped("keep")
  const target = box.write("notes/a.md", "---\ntitle: Old\n---\n")
  const file = box.path(".ledge/tasks/a.md")
  symlinkSync("../../notes/a.md", file)
  for (const removal of [["delete"], ["merge", "keep"]]) {
    box.json(...removal, "a", "--yes")
    box.write(target, `---\ntitle: ${removal[0]}\n---\n`)
    box.json("undo")
    expect([readlinkSync(file), box.json("show", "a").title]).toEqual(["../../notes/a.md", removal[0]])
  }
  box.json("delete", "a", "--yes")
  rmSync(target)
  box.json("undo")
  expect(box.json("show", "a").title).toBe("merge")
})

test("headings name a day by weekday or date, with or without more words", () => {
  const days = ["Saturday", "tues:", "Wed 4 March", "Thu - errands", "2026-03-06 trip"]
  const others = ["Sun protection", "Mon 9 March", "Mon 2026-03-09", "Monitoring"]
  const file = box.write(
    ".ledge/weeks/2026-W10.md",
    [...days, ...others].map((heading) => `## ${heading}\n- [ ] x\n`).join(""),
  )
  const { numbered } = box.json("week", "--week", "2026-W10")
  expect(numbered.map(({ day }) => day.slice(8))).toEqual(["03", "04", "05", "06", "07"])
  box.json("week", "rm", "3", "--week", "2026-W10")
  expect(box.read(file)).toContain("## Thu - errands\n## 2026")

  handTyped(
    "a",
    "",
    "## Notes\n### 2026-01-01 standup\nA.\n### Fri 2026-01-02\nB.\n### Monday\n### 2026-01-03: Call\n",
  )
  expect(box.json("show", "a").notes).toEqual([
    { date: "2026-01-01", body: "standup\n\nA." },
    { date: "2026-01-02", body: "B.\n### Monday" },
    { date: "2026-01-03", body: "Call" },
  ])
})

test("pasted spaces and loose boxes still make items, and other slips are named", () => {
  const items = "- [ ] a {task: t}\n".replaceAll(" ", "\u00a0")
  box.write(".ledge/weeks/2026-W10.md", `## Anytime\n${items}- [x ] b\n- [ x] c\n`)
  box.json("week", "untick", "3", "--week", "2026-W10")
  expect(box.json("week", "--week", "2026-W10").anytime).toEqual([
    { text: "a", done: false, taskId: "t" },
    { text: "b", done: true },
    { text: "c", done: false },
  ])
  handTyped("twice", "---\nstatus: done\n")
  expect(box.ledge("show", "twice").stderr).toContain("twice.md:2: this second ---")
  box.write(".ledge/config.json", '{\n"scan": { "maxDepth": NaN } }')
  expect(box.ledge("config", "show").stderr).toMatch(/config.json:2: invalid JSON .* at NaN/)
})

test("days are the user's own", () => {
  handTyped("a")
  const dayIn = (TZ: string) =>
    JSON.parse(box.must(["ledge", "when", "a", "today", "--json"], { env: { TZ } }))
  const [east, west] = [dayIn("Pacific/Kiritimati"), dayIn("Pacific/Pago_Pago")]
  expect(east.updated).toEndWith("+14:00")
  expect(east.planned > west.planned).toBe(true)
})

test("config keeps comments, unknown keys and a symlink", () => {
  const real = box.write(
    "dotfiles/ledge.json",
    '\ufeff{\n  // mine\n  "extra": 1,\n  "scan": { "maxDepth": 2, },\n}\n',
  )
  symlinkSync(real, box.path(".ledge/config.json"))
  box.json("config", "set", "scan.staleDays", "7")
  box.json("config", "set", "roots", "~/a", "b c")
  expect(box.json("config", "show")).toMatchObject({
    extra: 1,
    roots: ["~/a", "~/b c"],
    scan: { maxDepth: 2, staleDays: 7, intervalMinutes: 5 },
  })
  expect(box.ledge("config", "get", "ui.edge").stdout).toBe("right\n")
  expect(box.ledge("config", "set", "ui.edge", "top")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("ui.edge"),
  })
  expect(box.read(real)).toStartWith("\ufeff{\n  // mine\n")
  expect(lstatSync(box.path(".ledge/config.json")).isSymbolicLink()).toBe(true)
})

test("init writes a sample only into an empty store", () => {
  box.json("init")
  expect(places("current")).toEqual(["1 try-ledge"])
  rmSync(box.json("open", "try").file)
  box.json("init")
  expect(places("current")).toEqual([])
})

test("edit opens $EDITOR on the file, whatever its name, and checks the result", () => {
  handTyped("it's $(x)", "title: Old\n")
  const edit = (script: string) =>
    box.run(["ledge", "edit", "it", "--json"], { env: { EDITOR: `sed -i.bak '${script}'` } })
  expect(JSON.parse(edit("s/Old/New/").stdout).title).toBe("New")
  expect(edit("s/New/[/").code).toBe(3)
})

test("control characters in a task never reach the terminal", () => {
  box.json("add", "a\x1b]0;title\x07b")
  expect(box.ledge().stdout).toContain("a\ufffd]0;title\ufffdb")
})

test("the folder's .env and bunfig.toml are ignored", () => {
  box.write("repo/.env", `LEDGE_HOME=${box.path("elsewhere")}\n`)
  box.write("repo/bunfig.toml", 'preload = ["./preload.js"]\n')
  box.write("repo/preload.js", "console.log('ran')")
  expect(JSON.parse(box.must(["ledge", "add", "x", "--json"], { cwd: "repo" })).file).toStartWith(box.store)
})

test("without a cache to write to, Ledge runs from source", () => {
  box.write("other/cache", "a file in the way")
  box.write("other/tasks/a.md", `---\nrepo: ${box.repo("shop")}\n---\n`)
  box.write("shop/new.txt", "")
  const desk = JSON.parse(box.must(["ledge", "--json"], { env: { LEDGE_HOME: "~/other" } }))
  expect(desk).toMatchObject({ current: [{ id: "a" }], pending: [{ dirty: [{ path: "new.txt" }] }] })
})

test("a brief names the plan's first step only until work has begun", () => {
  box.json("add", "Retry")
  box.json("plan", "retry", "Add a queue", "Add a worker")
  box.json("todo", "retry", "Queue")
  expect(box.json("brief", "retry").brief).toContain("First step: Add a queue")
  box.json("tick", "retry", "1")
  expect(box.json("brief", "retry").brief).not.toContain("First step")
})

test("config set adds a name of one's own, dots and all, and unset takes it out", () => {
  const set = (...args: string[]) => box.json("config", "set", ...args)
  set("report.destinations.chat.command", "cat", "-")
  expect(set("projects.shop.io", "~/a", "b")).toEqual(["~/a", "~/b"])
  expect(box.ledge("config", "set", "prices.gpt-5.5.input", "3").stderr).toContain("input=3 output=15")
  set("prices.gpt-5.5", "input=3", "output=15")
  set("prices.gpt-5.5.input", "2")
  set("prices.gpt-5.5", "cacheRead=0.2")
  expect(box.json("config")).toMatchObject({
    report: { destinations: { chat: { command: "cat -" } } },
    prices: { "gpt-5.5": { input: 2, output: 15, cacheRead: 0.2 } },
  })
  box.json("config", "unset", "projects.shop.io")
  expect(box.json("config", "get", "projects")).toEqual({})
  expect(box.json("config", "unset", "scan.staleDays")).toBeNumber()
  for (const words of [
    ["get", "ghost"],
    ["set", "ghost", "1"],
    ["unset", "ghost"],
  ])
    expect(box.ledge("config", ...words).code).toBe(2)
})

test("link takes the start of a known session's id", () => {
  box.json("add", "Retry")
  for (const id of ["4f2a-one", "4f2a-two"]) box.json("track", "--session", id)
  expect(box.ledge("link", "retry", "4f2a").stderr).toContain("could be")
  expect(box.json("link", "retry", "4f2a-t").sessions).toEqual(["4f2a-two"])
})

import { describe, expect, test } from "bun:test"
import { appendFileSync, existsSync, rmSync, utimesSync } from "node:fs"
import { dirname } from "node:path"
import { Effect } from "effect"
import { TestClock } from "effect/testing"
import { marked } from "marked"
import { Store } from "../core/src/store/store.ts"
import { changeItem, finish, park, setTicked, start, type TaskEdit } from "../core/src/store/task/edits.ts"
import { storeLayer } from "../core/src/store-layer.ts"
import { pageOfRemote } from "../core/src/worklog/links.ts"
import type { Timeline } from "../core/src/worklog/records.ts"
import { answeringModel } from "./support/answering-model.ts"
import { ClaudeTranscript } from "./support/claude-transcript.ts"
import { type Sandbox, sandbox } from "./support/sandbox.ts"

const SHOP = "code/shop"

const entries = (box: Sandbox, ...args: string[]) =>
  (box.json("log", "--range", "all", ...args) as Timeline).days.flatMap(({ units }) =>
    units.flatMap((unit) => unit.entries),
  )

const lines = (box: Sandbox, ...args: string[]) =>
  entries(box, ...args).map(
    ({ start, precision, action, kind, text }) =>
      `${precision === "by" ? "~" : ""}${start.slice(0, 16)} ${action ?? kind} ${text}`,
  )

const gitAt = (box: Sandbox, cwd: string, at: string, ...args: string[]) =>
  box.must(["git", ...args], { cwd, env: { GIT_AUTHOR_DATE: `${at}:00Z`, GIT_COMMITTER_DATE: `${at}:00Z` } })

const commit = (box: Sandbox, cwd: string, at: string, subject: string, ...more: string[]) => {
  box.write(`${cwd}/src/${Bun.hash(subject)}.ts`, subject)
  box.git(cwd, "add", "-A")
  return gitAt(box, cwd, at, "commit", "-m", subject, ...more)
}

/** A repository whose first commit is someone else's. */
const withShop = () => {
  const box = sandbox()
  box.git(".", "init", "-q", SHOP)
  commit(box, SHOP, "2026-01-01T09:00", "Begin", "--author=Other <other-test@example.com>")
  return box
}

const editAt = (box: Sandbox, at: string, id: string, edit: TaskEdit) =>
  TestClock.setTime(Date.parse(`${at}:00Z`)).pipe(
    Effect.andThen(Store.use((store) => store.edit(id, edit))),
    Effect.provide(storeLayer(box.store)),
    Effect.provide(TestClock.layer()),
    Effect.runPromise,
  )

const writeTask = (box: Sandbox, id: string, body: string, fields = "") =>
  box.write(
    `.ledge/tasks/2026-03-01-${id}.md`,
    `---\nid: ${id}\ntitle: ${id}\nstatus: current\ncreated: 2026-03-01T08:00:00Z\nupdated: 2026-03-01T08:00:00Z\n${fields}---\n\n${body}\n`,
  )

const CHECKLIST = "## Checklist\n\n- [ ] one\n- [ ] two\n- [ ] three"

describe("task history", () => {
  test("ticks keep their time through undo, redo, rewording, merge and delete, and outlast the journal", async () => {
    const box = sandbox()
    for (const id of ["alpha", "beta"]) writeTask(box, id, CHECKLIST)
    const ticks = () => lines(box, "--kind", "tick")
    await editAt(box, "2026-03-02T10:00", "alpha", setTicked([1], true))
    await editAt(box, "2026-03-03T10:00", "alpha", setTicked([1], false))
    expect(ticks()).toEqual(["2026-03-03T10:00 unticked one"])
    const { n } = box.json("undo")
    expect(ticks()).toEqual(["2026-03-02T10:00 tick one"])
    box.json("undo", String(n + 1))
    expect(ticks()).toEqual(["2026-03-03T10:00 unticked one"])
    box.json("undo", String(n + 2))

    await editAt(box, "2026-03-04T10:00", "alpha", changeItem({ n: 1, text: "one" }, { text: "first" }))
    box.json("log", "add", "Chose it", "--task", "alpha")
    box.json("merge", "beta", "alpha", "--yes")
    expect(ticks()).toEqual(["2026-03-02T10:00 tick [alpha] first"])
    expect(entries(box, "--task", "beta", "--kind", "note").map(({ text }) => text)).toEqual(["Chose it"])
    box.json("undo")
    box.json("delete", "alpha", "--yes")
    expect(ticks()).toEqual([])
    box.json("undo")
    rmSync(box.path(".ledge/journal"), { recursive: true })
    expect(ticks()).toEqual(["2026-03-02T10:00 tick first"])
    expect(Object.values(box.snapshot(".ledge/log/tasks")).join()).not.toMatch(/one|first/)
  })

  test("an editor's tick is dated by its save, which later writes do not move", async () => {
    const box = sandbox()
    writeTask(box, "other", "")
    const file = writeTask(box, "alpha", CHECKLIST.replace("[ ] three", "[x] three"))
    await editAt(box, "2026-03-02T10:00", "alpha", setTicked([1], true))
    box.write(file, box.read(file).replace("[ ] two", "[x] two").replace("- [x] one", "- [ ] new\n- [x] one"))
    utimesSync(file, new Date(), new Date("2026-03-03T15:00:00Z"))
    const expected = [
      "~2026-03-01T08:00 tick three",
      "2026-03-02T10:00 tick one",
      "~2026-03-03T15:00 tick two",
    ]
    expect(lines(box, "--kind", "tick")).toEqual(expected)
    box.json("start", "other")
    box.json("note", "alpha", "Later")
    expect(lines(box, "--kind", "tick")).toEqual(expected)
  })

  test("a task ships on the day of its last finish", async () => {
    const box = sandbox()
    writeTask(box, "alpha", CHECKLIST)
    for (const [day, edit] of [park("keys"), finish, start, finish].entries())
      await editAt(box, `2026-03-0${day + 2}T10:00`, "alpha", edit)
    expect(entries(box).map(({ action }) => action)).toEqual(["added", "parked", "started", "finished"])
    expect(box.json("report", "--date", "2026-03-03").shipped).toEqual([])
    expect(box.json("report", "--date", "2026-03-05").shipped).toMatchObject([{ text: "alpha" }])
  })
})

describe("commits", () => {
  test("count once across clones, worktrees, rebases and squashes, without stashes or other people's", () => {
    const box = withShop()
    commit(box, SHOP, "2026-03-02T09:00", "Add the cart")
    box.git(SHOP, "checkout", "-qb", "tax")
    commit(box, SHOP, "2026-03-02T10:00", "Work out tax")
    commit(box, SHOP, "2026-03-02T10:10", "Round tax")
    box.git(".", "clone", "-q", SHOP, "code/shop-copy")
    box.git(SHOP, "checkout", "-q", "main")
    commit(box, SHOP, "2026-03-02T11:00", "Theirs", "--author=Other <other-test@example.com>")
    box.git(SHOP, "rebase", "-q", "main", "tax")
    box.git(SHOP, "checkout", "-q", "main")
    box.git(SHOP, "merge", "--squash", "tax")
    commit(box, SHOP, "2026-03-03T09:00", "Charge tax (#7)", "-m", "* Work out tax\n\n* Round tax")
    box.git(SHOP, "worktree", "add", "-q", "--detach", box.path("elsewhere"))
    commit(box, "elsewhere", "2026-03-04T09:00", "Try a thing")
    box.write(`${SHOP}/dirty`, "")
    box.git(SHOP, "stash", "-u")
    const before = box.snapshot("code")
    expect(lines(box)).toEqual([
      "2026-03-02T09:00 commit Add the cart",
      "2026-03-02T10:00 commit Work out tax",
      "2026-03-02T10:10 commit Round tax",
      "2026-03-03T09:00 merged Charge tax",
      "2026-03-04T09:00 commit Try a thing",
    ])
    expect(box.json("report", "--date", "2026-03-02").inProgress).toMatchObject([{ status: "on tax" }])
    const week = box.json("report", "--week", "2026-W10")
    expect(week.shipped).toMatchObject([{ text: "Charge tax", points: [{}, {}] }, { text: "Add the cart" }])
    expect(box.snapshot("code")).toEqual(before)
  })

  test("a merged branch's commits stay with its task and its pull request", () => {
    const box = withShop()
    box.git(SHOP, "remote", "add", "origin", "git@github.com:acme/shop.git")
    writeTask(box, "tax", "", "repo: ~/code/shop\nbranch: tax\n")
    commit(box, SHOP, "2026-03-02T09:00", "Unrelated")
    box.git(SHOP, "checkout", "-qb", "tax")
    commit(box, SHOP, "2026-03-02T10:00", "Work out tax")
    box.git(SHOP, "checkout", "-q", "main")
    gitAt(
      box,
      SHOP,
      "2026-03-03T10:00",
      "merge",
      "--no-ff",
      "tax",
      "-m",
      "Merge pull request #9 from acme/tax\n\nTax",
    )
    expect(box.json("show", "tax").receipt).toMatchObject({
      commits: [{ subject: "Work out tax" }],
      pulls: [{ url: "https://github.com/acme/shop/pull/9" }],
    })
  })

  test("git is not run for a repository that has not moved, and the answer is never stale", () => {
    const names = ["ref", "identity", "mailmap", "include"]
    const box = sandbox()
    for (const name of names) {
      box.git(".", "init", "-q", `code/${name}`)
      commit(box, `code/${name}`, "2026-03-02T09:00", name, "--author=Old <old@example.com>")
    }
    appendFileSync(box.path(".gitconfig"), '[includeIf "gitdir:~/code/include/"]\npath = work.inc\n')
    Bun.sleepSync(2100)
    expect(box.json("log", "--range", "all")).toEqual({ days: [], problems: [] })
    rmSync(box.path(box.bin, "git"))
    expect(box.json("log", "--range", "all")).toEqual({ days: [], problems: [] })
    box.provide("git")
    commit(box, "code/ref", "2026-03-02T10:00", "new")
    box.git("code/identity", "config", "user.email", "OLD@example.com")
    box.write("code/mailmap/.mailmap", "Test <test@example.com> <old@example.com>\n")
    box.write("work.inc", "[user]\nemail = old@example.com\n")
    expect(
      entries(box)
        .map(({ text }) => text)
        .sort(),
    ).toEqual(["identity", "include", "mailmap", "new"])
  })

  test("a repository's programs do not run, and one that cannot be read is named", () => {
    const box = withShop()
    commit(box, SHOP, "2026-03-02T09:00", "Add the cart")
    box.write(`${SHOP}/.git/info/attributes`, "* diff=own\n")
    for (const key of ["diff.external", "diff.own.textconv", "core.pager", "core.fsmonitor"])
      box.git(SHOP, "config", key, `touch ${box.path("ran")}`)
    box.git(".", "init", "-q", "code/nameless")
    box.git("code/nameless", "config", "user.email", "")
    const { stdout, stderr } = box.ledge("log", "--range", "all")
    expect(stdout).toContain("Add the cart")
    expect(stderr).toContain("Left out ~/code/nameless: git has no user.email")
    expect(existsSync(box.path("ran"))).toBe(false)
  })

  test.each([
    ["git@github.com:acme/shop.git", "https://github.com/acme/shop"],
    ["ssh://git@gitlab.example.com:2222/a/b/c.git", "https://gitlab.example.com/a/b/c"],
    ["https://github.com/acme/shop.git/", "https://github.com/acme/shop"],
    ["https://me:secret@github.com/acme/shop.git", undefined],
    ["https://token@github.com/acme/shop.git", undefined],
    ["work:acme/shop.git", undefined],
    ["/srv/git/shop.git", undefined],
  ])("the page of %s", (remote, page) => expect(pageOfRemote(remote)).toBe(page as string))
})

test("work past midnight counts on both days", () => {
  const box = sandbox()
  new ClaudeTranscript(box, undefined, "2026-03-02T23:58:00Z")
    .prompt("Fix the night job")
    .wait(4)
    .reply("Done")
  box.json("sync", "claude")
  box.json("log", "add", "Incident call", "--kind", "meeting", "--from", "2026-03-31 23:30", "--to", "0:45")
  const { days } = box.json("log", "--range", "all") as Timeline
  expect(days.map(({ day, activeSeconds }) => `${day} ${activeSeconds / 60}`)).toEqual([
    "2026-03-02 2",
    "2026-03-03 2",
    "2026-03-31 30",
    "2026-04-01 45",
  ])
  expect(box.ledge("report", "--date", "2026-04-01").stdout).toContain("- **meeting**: Incident call (45m)")
  expect(box.json("report", "--week", "2026-W14").other).toMatchObject([{ status: "1h 15m" }])
})

test("a session with only a record is dated by its last activity", () => {
  const box = sandbox()
  const times = { started: "2026-03-02T09:00:00Z", lastActivity: "2026-03-02T10:00:00Z" }
  const commits = [{ sha: "abc1234", subject: "Add the cart" }]
  box.write(
    ".ledge/sessions/s1.json",
    JSON.stringify({ version: 1, id: "s1", title: "Cart", ...times, commits }),
  )
  expect(lines(box)).toEqual(["~2026-03-02T10:00 session Cart", "~2026-03-02T10:00 commit Add the cart"])
})

test("log add appends, keeps any text as it is, and refuses what it cannot keep", () => {
  const box = sandbox()
  box.json("config", "set", "log", '{"kinds": ["oncall"], "fields": ["ticket"]}')
  const text = "- task: no\n\n## 2026-03-02T09:00 blocker\n> 决定"
  box.json("log", "add", "First", "--from", "2026-03-02 09:00")
  const before = box.read(".ledge/log/2026-03.md")
  box.json(
    "log",
    "add",
    text,
    "--kind",
    "oncall",
    "--tag",
    "a,b",
    "--field",
    "ticket=X=1",
    "--from",
    "2026-03-02 10:00",
  )
  expect(box.read(".ledge/log/2026-03.md")).toStartWith(before)
  expect(entries(box, "--kind", "oncall")).toMatchObject([
    { text, tags: ["a", "b"], fields: { ticket: "X=1" } },
  ])
  for (const [flag, value, cause] of [
    ["--kind", "nap", "log.kinds"],
    ["--field", "mood=ok", "log.fields"],
    ["--field", "task=x", "cannot name a field"],
    ["--from", "25:00", "not a time"],
    ["--from", "tomorrow 10:00", "still to come"],
    ["--to", "10:00", "needs a start"],
    ["--task", "ghost", "no task"],
  ] as const)
    expect(box.ledge("log", "add", "x", flag, value).stderr).toContain(cause)
  appendFileSync(box.path(".ledge/log/2026-03.md"), "\n## 2026-03-03 14:00 meeting\nTyped\n\n## Soon\n")
  const { stdout, stderr } = box.ledge("log", "--range", "2026-03")
  expect(stdout).toContain("Typed")
  expect(stderr).toMatch(/2026-03.md:\d+: an entry starts like/)
})

const workedWeek = async () => {
  const box = withShop()
  box.git(SHOP, "remote", "add", "origin", "https://github.com/acme/shop.git")
  const printed = commit(box, SHOP, "2026-03-02T09:01", "Retry failed payments")
  commit(box, SHOP, "2026-03-03T09:00", "feat(cart): keep the cart between visits")
  commit(box, SHOP, "2026-03-03T09:10", "chore: bump deps")
  box.git(SHOP, "update-ref", "refs/remotes/origin/main", "main")
  const session = new ClaudeTranscript(box)
    .prompt("Make payments retry")
    .edit("src/pay.ts")
    .run("git commit -m x", printed)
  session.run("gh pr create", "https://github.com/acme/shop/pull/12")
  const loose = new ClaudeTranscript(box, undefined, "2026-03-04T09:00:00Z").prompt(
    "Can you profile the zebra page",
  )
  loose.wait(4).reply("Looking").wait(4).reply("Slow")
  box.json("sync", "claude")
  const notes = "## Notes\n\n### 2026-03-02\n\nDecision: three tries at most"
  writeTask(box, "payments", `${CHECKLIST}\n\n${notes}`, `repo: ~/code/shop\nsessions: [${session.id}]\n`)
  writeTask(box, "refunds", "## Notes\n\n### 2026-03-04\n\n(model-written) Read the refund API.")
  await editAt(box, "2026-03-02T09:30", "payments", setTicked([1], true))
  await editAt(box, "2026-03-03T09:30", "payments", finish)
  await editAt(box, "2026-03-04T09:30", "refunds", park("waiting for keys"))
  return { box, loose }
}

const WEEK = ["report", "--week", "2026-W10"]

describe("reports", () => {
  test("a week is told by its outcomes, and a task has a receipt", async () => {
    const { box } = await workedWeek()
    expect(
      box
        .ledge(...WEEK)
        .stdout.replace(/\[[\da-f]{7}\]\(https:\/\/github.com\/acme\/shop\/commit\/\w{40}\)/g, "SHA"),
    ).toBe(`# Week of 2 March 2026

Finished 1 task, opened 1 pull request and made 3 commits in shop. 9m of active time over 3 days. 1 blocker.

## Shipped

- payments ([#12](https://github.com/acme/shop/pull/12), SHA)
  - Done: one
- Keep the cart between visits (SHA)
- Bump deps (SHA)

## In progress

- refunds
  - Read the refund API. (model-written)

## Decisions

- three tries at most (payments)

## Blockers

- refunds (parked: waiting for keys)

## Also

- Worked on “Profile the zebra page” (8m with claude)

## Time by project

| Project | Active | Sessions | Commits |
| --- | --: | --: | --: |
| shop | 9m | 2 | 3 |
`)
    expect(box.json(...WEEK, "--project", "shop")).toMatchObject({ name: "2026-W10-shop", inProgress: [] })
    expect(box.ledge(...WEEK, "--project", "shopp")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("shop"),
    })
    expect(box.json("report", "--task", "pay")).toMatchObject({
      name: "task-payments",
      shipped: [{ text: "payments" }],
    })
    expect(box.json("show", "pay").receipt).toMatchObject({
      activeSeconds: 60,
      sessions: { claude: 1 },
      tokens: { output: 15 },
      commits: [{ subject: "Retry failed payments" }],
      pulls: [{ label: "#12" }],
      files: ["src/pay.ts"],
    })
    expect(box.ledge("show", "pay").stdout).toContain("1m active · 1 claude session · 348 tokens · 1 commit")
  })

  test("an edited report is kept, and forget leaves a session's words only in saved reports", async () => {
    const { box, loose } = await workedWeek()
    const { file } = box.json(...WEEK, "--format", "md", "--save").saved
    box.json("log", "add", "More", "--from", "2026-03-05 09:00")
    box.must(["ledge", ...WEEK, "--save"])
    expect(box.read(file)).toContain("- More")
    appendFileSync(file, "My words\n")
    expect(box.ledge(...WEEK, "--save")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("--force"),
    })
    expect(box.read(file)).toEndWith("My words\n")
    box.must(["ledge", ...WEEK, "--save", "--force"])
    expect([file, `${file}.bak`].map((path) => box.read(path).includes("My words"))).toEqual([false, true])

    box.json("forget", loose.id, "--yes")
    const holders = Object.entries(box.snapshot(".ledge")).filter(([, text]) => text.includes("zebra page"))
    expect(new Set(holders.map(([path]) => dirname(path)))).toEqual(new Set([dirname(file)]))
    expect(box.ledge(...WEEK).stdout).not.toContain("zebra")
  })

  test("users' text stays text, and credentials never appear", () => {
    const box = withShop()
    box.git(SHOP, "remote", "add", "origin", "https://me:hunter2@github.com/acme/shop.git")
    commit(box, SHOP, "2026-03-02T09:00", "Clone https://me:hunter2@example.com/x")
    box.git(SHOP, "update-ref", "refs/remotes/origin/main", "main")
    const texts = [
      "<img src=x onerror=y> &amp; [a](b)",
      "# **x** _y_ `z` ~~w~~ \\",
      "1. one",
      "> q",
      "---",
      "![a][b] a|b",
    ]
    for (const text of texts) box.json("log", "add", text, "--from", "2026-03-02 10:00")
    const [markdown = "", html = ""] = ["md", "html"].map(
      (format) => box.ledge(...WEEK, "--format", format).stdout,
    )
    for (const page of [marked.parse(markdown, { async: false }), html]) {
      for (const text of texts) expect(page).toContain(`<li>${Bun.escapeHTML(text)}</li>`)
      expect(page).not.toMatch(/hunter2|github.com/)
    }
  })

  test("a draft is marked, linked to its facts, and rejected if it invents a reference", async () => {
    const { box } = await workedWeek()
    const paragraph = { text: "支付现在会重试，见 #12。", facts: ["F1"] }
    using model = answeringModel(box, () => ({ paragraphs: [paragraph] }))
    const draft = () => box.runAsync(["ledge", ...WEEK, "--draft", "--language", "zh-CN"])
    expect((await draft()).stdout).toContain(
      "支付现在会重试，见 #12。 (model-written) ([#12](https://github.com",
    )
    for (const wrong of [
      { facts: ["F99"] },
      { facts: [] },
      { text: "See #13" },
      { text: "In abc1234" },
      { text: "At https://example.com/x" },
    ]) {
      model.answer = () => ({ paragraphs: [{ ...paragraph, ...wrong }] })
      expect(await draft()).toMatchObject({
        code: 1,
        stdout: "",
        stderr: expect.stringContaining("rejected"),
      })
    }
    expect(model.prompts[0]).toContain("zebra")
    model.answer = () => ({ paragraphs: [paragraph] })
    box.json("config", "set", "privacy.capturePrompts", "false")
    expect((await draft()).stderr).toContain("kept 1 line from the model")
    expect(model.prompts.at(-1)).not.toContain("zebra")
  })
})

test("a stand-up reaches back to the last working day", () => {
  const box = withShop()
  const today = Temporal.Now.plainDateISO("UTC")
  const friday = today.subtract({ days: today.dayOfWeek + 9 })
  for (const [days, subject] of [
    [-1, "Too old"],
    [0, "Add the cart"],
    [2, "Mend the cart"],
  ] as const)
    commit(box, SHOP, `${friday.add({ days })}T10:00`, subject)
  writeTask(box, "tax", CHECKLIST)
  box.json("log", "add", "No staging keys", "--kind", "blocker")
  expect(box.ledge("standup").stdout).toBe(
    `Since ${friday}\n- Add the cart\n- Mend the cart\n\nToday\n- tax (next: one)\n\nBlockers\n- No staging keys\n`,
  )
})

test("a blocker stays in the stand-up until it is resolved, or its task is done", () => {
  const box = withShop()
  writeTask(box, "tax", CHECKLIST)
  commit(box, SHOP, `${Temporal.Now.plainDateISO("UTC").subtract({ days: 1 })}T10:00`, "Add the cart")
  const block = (...args: string[]) => box.json("log", "add", ...args, "--kind", "blocker")
  block("No staging keys", "--from", "2026-03-02 09:00", "--project", SHOP)
  block("No tax keys", "--from", "2026-03-03 09:00", "--task", "tax")
  const blockers = (...args: string[]) => box.json(...args).blockers.map(({ text }) => text)
  expect(blockers("standup")).toEqual(["No staging keys", "No tax keys"])
  expect(["keys", "ghost"].map((word) => box.ledge("log", "resolve", word).code)).toEqual([1, 2])
  expect(box.ledge("log", "resolve", "STAGING").stdout).toBe("Resolved: No staging keys\n")
  expect(blockers("standup")).toEqual(["No tax keys"])
  expect(blockers("report", "--date", "2026-03-02")).toEqual(["No staging keys"])
  box.json("done", "tax")
  expect(blockers("standup")).toEqual([])
})

test("a branch that changes nothing is not shipped", () => {
  const box = withShop()
  commit(box, SHOP, "2026-03-02T09:00", "Add the cart")
  box.git(SHOP, "checkout", "-qb", "idea")
  gitAt(box, SHOP, "2026-03-02T09:00", "commit", "--allow-empty", "-m", "Sketch an idea")
  box.git(SHOP, "checkout", "-q", "-")
  gitAt(box, SHOP, "2026-03-02T11:00", "commit", "--allow-empty", "-m", "Trigger a deploy")
  expect(box.json("report", "--date", "2026-03-02")).toMatchObject({
    shipped: [{ text: "Add the cart" }, { text: "Trigger a deploy" }],
    inProgress: [{ text: "Sketch an idea" }],
  })
})

test("a busy day's report names every feature", () => {
  const box = withShop()
  const features = [..."abcdefgh"].map((name, n) => {
    for (const file of [1, 2, 3]) box.write(`${SHOP}/${name}/${file}.ts`, name)
    commit(box, SHOP, `2026-03-02T1${n}:00`, `Add feature ${name}`)
    return `Add feature ${name}`
  })
  expect(box.json("report", "--date", "2026-03-02").shipped.map(({ text }) => text)).toEqual(features)
})

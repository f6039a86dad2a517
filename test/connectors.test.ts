import { expect, test } from "bun:test"
import { existsSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { publishedFiles, SCHEMA_FOLDER } from "./connector-schemas.ts"
import { eventually, launchBrowser, startPanel, WIDE } from "./support/panel.ts"
import { ROOT, type Sandbox, sandbox } from "./support/sandbox.ts"
import { lacks } from "./support/system.ts"

const today = () => new Date().toISOString().slice(0, 10)
const pull = (more = {}) => ({
  type: "pull",
  repo: "https://github.com/acme/shop",
  branch: "retry",
  title: "Retry",
  url: "https://github.com/acme/shop/pull/7",
  number: 7,
  state: "open",
  ...more,
})
const configure = (box: Sandbox, connectors) =>
  box.write(".ledge/config.json", JSON.stringify({ connectors }))
const feed = (box: Sandbox, ...items) => {
  box.write("items.json", JSON.stringify(items))
  return box.json("connectors", "run")[0]
}

const withShop = () => {
  const box = sandbox()
  const shop = box.repo("code/shop")
  box.git(shop, "remote", "set-url", "origin", "https://me:hunter2@github.com/Acme/shop.git")
  box.git(shop, "switch", "-qc", "retry")
  box.write("code/shop/draft.txt", "")
  box.json("add", "Retry", "--repo", shop, "--branch", "retry")
  box.json("connectors", "add", "feed", "cat > input.json; cat items.json")
  return box
}

test("the published schemas and types are current; `bun run schemas` rewrites them", async () => {
  for (const [name, text] of Object.entries(await publishedFiles()))
    expect(readFileSync(join(SCHEMA_FOLDER, name), "utf8")).toBe(text)
})

test("nothing runs or is written until a connector is configured", () => {
  const box = sandbox()
  expect(box.ledge("connectors").stdout).toContain("No connectors")
  expect(box.json("today").agenda).toBeUndefined()
  expect(existsSync(box.path(".ledge/cache/connectors"))).toBe(false)
})

test("a pull request shows on its task, on Pending and in the brief, until its connector goes", () => {
  const box = withShop()
  feed(box, pull({ repo: "git@github.com:acme/shop.git", checks: "failing" }))
  expect(JSON.parse(box.read("input.json"))).toMatchObject({
    version: 1,
    from: `${today()}T00:00:00+00:00`,
    repos: [
      {
        path: box.path("code/shop"),
        remoteUrl: "https://github.com/Acme/shop.git",
        branches: ["retry", "main"],
      },
    ],
  })
  expect(box.ledge().stdout.match(/#7 checks failing/g)).toHaveLength(2)
  expect(box.hook("SessionStart", "s", "code/shop").stdout).toContain("Pull request: #7 checks failing")

  feed(box, pull({ repo: "~/code/shop", state: "merged" }))
  expect(box.ledge("today").stdout).toMatch(/#7 merged.*\n.*ledge done retry/)

  configure(box, {})
  expect(box.json("list").current[0].pull).toBeUndefined()
})

test("a task with no branch finds its pull request through its sessions", () => {
  const box = withShop()
  const sessions = { opened: { pulls: [pull().url] }, worked: { branch: "other" }, idle: { branch: "main" } }
  for (const [id, facts] of Object.entries(sessions)) {
    box.json("add", id, "--repo", box.path("code/shop"))
    box.write(`.ledge/sessions/${id}.json`, JSON.stringify({ version: 1, id, started: today(), ...facts }))
    box.json("link", id, id)
  }
  feed(
    box,
    pull(),
    pull({ branch: "other", number: 8, url: "" }),
    pull({ branch: "main", number: 9, url: "" }),
  )
  const numbers = Object.fromEntries(box.json("list").current.map(({ id, pull }) => [id, pull?.number]))
  expect(numbers).toEqual({ retry: 7, opened: 7, worked: 8, idle: undefined })
})

test("a failure keeps the last good result, and no secret is kept or shown", () => {
  const box = sandbox()
  const script = 'cat items.json || { echo "denied for $1 at https://example.com/private/path" >&2; exit 3; }'
  box.json("connectors", "add", "feed", "sh", box.write("feed.sh", script), "k3y-0f-mine")
  feed(box, { type: "event", title: "Offsite", start: today(), url: "javascript:alert(1)" })
  box.must(["rm", "items.json"])
  const run = box.ledge("connectors", "run")
  expect(run).toMatchObject({ code: 1, stderr: expect.stringContaining("No such file") })
  const [health] = box.json("connectors")
  expect(health).toMatchObject({ state: "failing", items: 1, goodAt: expect.any(String) })
  expect(health.error).toMatch(/^exit 3: .*denied for \[redacted\] at https:\/\/example.com\/…$/)
  expect(box.ledge("today")).toMatchObject({
    stdout: expect.stringMatching(/all day +Offsite/),
    stderr: expect.stringContaining("feed is failing (1 item"),
  })
  expect(box.ledge("doctor").stdout).toMatch(/feed: 1 item, .*exit 3/)
  expect(JSON.stringify([run, box.snapshot(".ledge/cache/connectors")])).not.toMatch(/k3y|private|javascript/)
})

test("each way of going wrong is named, and hurts no other connector", () => {
  const box = sandbox()
  configure(box, {
    good: { command: `echo '{"type":"notice","title":"Hi"}'; echo '{"type":"notice"}'` },
    hung: { command: "sleep 600 & sleep 600", timeoutSeconds: 0.3 },
    flood: { command: "cat /dev/zero" },
    page: { command: "echo '<html>'" },
    absent: { command: "no-such-program" },
  })
  expect(JSON.parse(box.ledge("connectors", "run", "--json").stdout)).toMatchObject([
    { state: "partial", items: [{ title: "Hi" }], rejected: ["item 2 (line 2): title: Missing key"] },
    { error: "stopped after 0.3 seconds" },
    { error: expect.stringContaining("over the limit") },
    { error: "nothing usable was printed: line 1: not JSON" },
    { error: expect.stringMatching(/^exit 127: .*not found/) },
  ])
})

test("many callers start one background run, and none waits for it", async () => {
  const box = sandbox()
  configure(box, {
    slow: { command: "echo run >> runs; until [ -e go ]; do sleep 0.05; done", timeoutSeconds: 50 },
  })
  await Promise.all(Array.from({ length: 6 }, () => box.runAsync(["ledge", "today"])))
  expect(box.json("connectors")[0].state).toBe("new")
  box.write("go", "")
  await eventually(() => box.json("connectors")[0].state === "ok")
  expect(box.read("runs")).toBe("run\n")
})

test("the starters and a calendar work with neither ledge nor bun on the PATH", () => {
  const box = sandbox()
  const day = today().replaceAll("-", "")
  const event = `BEGIN:VEVENT\nUID:1\nSUMMARY:Offsite\nDTSTART;VALUE=DATE:${day}\nEND:VEVENT`
  box.write("my files/it's.ics", `BEGIN:VCALENDAR\nVERSION:2.0\n${event}\nEND:VCALENDAR\n`)
  box.json("connectors", "new", "shell")
  box.json("connectors", "new", "typed", "--typescript")
  box.must(["ledge", "connectors", "add", "calendar", "it's.ics", "--as", "work"], { cwd: "my files" })
  box.must(["rm", join(box.bin, "ledge"), join(box.bin, "bun")])
  const runs = box.must([process.execPath, join(ROOT, "cli/bin/ledge.js"), "connectors", "run", "--json"])
  expect(JSON.parse(runs).map(({ items }) => items[0].title)).toEqual([
    "Your connector works",
    "Your connector works",
    "Offsite",
  ])
})

test("a broken config.json is reported without quoting a command", () => {
  const box = sandbox()
  box.write(".ledge/config.json", '{"connectors": {"feed": {"command": "KEY=hunter2 grep \\d"}}}')
  const { code, stderr } = box.ledge("connectors")
  expect([code, stderr]).toEqual([3, expect.stringContaining("config.json:1: invalid JSON")])
  expect(stderr).not.toContain("hunter2")
})

test("add and remove refuse what cannot work", () => {
  const box = sandbox()
  const outcome = (...args) => box.ledge("connectors", ...args).code
  expect(outcome("add", "github", "--interval", "10")).toBe(0)
  box.json("config", "set", "connectors.github.timeoutSeconds", "30")
  expect(box.json("config", "get", "connectors.github")).toEqual({
    command: "ledge connectors builtin github",
    intervalMinutes: 10,
    timeoutSeconds: 30,
  })
  for (const args of [
    ["GitHub", "true"],
    ["../up", "true"],
    ["bare"],
    ["calendar"],
    ["x", "true", "--timeout=0"],
  ])
    expect(outcome("add", ...args)).toBe(1)
  expect([outcome("add", "calendar", "absent.ics"), outcome("run", "gitlab")]).toEqual([2, 2])
  expect([outcome("remove", "github"), outcome("remove", "github")]).toEqual([0, 2])
})

test.skipIf(lacks("browser"))(
  "the panel runs connectors itself, and offers to finish a merged task",
  async () => {
    const box = withShop()
    const event = { type: "event", title: "<b>Offsite</b>", start: today(), url: "https://example.com/join" }
    box.write("items.json", JSON.stringify([pull({ state: "merged" }), event]))
    await using panel = await startPanel(box)
    await using browser = await launchBrowser()
    const page = await browser.newPage({ viewport: WIDE })
    await page.goto(panel.url.href)
    expect(await page.getByRole("link", { name: event.title }).getAttribute("href")).toBe(event.url)
    await page.locator('[data-task="retry"]', { hasText: "#7 merged" }).click()
    await page.getByRole("button", { name: "Finish this task" }).click()
    await eventually(() => box.json("show", "retry").status === "done")

    box.must(["rm", "items.json"])
    await page.locator('nav [href="#/settings"]').click()
    await page.getByRole("button", { name: "Run now" }).click()
    expect(await page.getByRole("alert").filter({ hasText: "exit 1" }).textContent()).toContain(
      "No such file",
    )
  },
)

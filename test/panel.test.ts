import { afterAll, afterEach, beforeAll, describe, expect, test } from "bun:test"
import { chmodSync, existsSync, renameSync, rmSync } from "node:fs"
import axe from "axe-core"
import type { Browser, Page } from "playwright-core"
import { demoRoutes, fillDemo } from "./support/demo.ts"
import {
  eventually,
  launchBrowser,
  NARROW,
  startPanel,
  untilDrawn,
  WIDE,
  watchedPage,
} from "./support/panel.ts"
import { sandbox } from "./support/sandbox.ts"
import { lacks } from "./support/system.ts"

const box = sandbox()
let browser: Browser
let page: Page
let panel: Awaited<ReturnType<typeof startPanel>>
const faults: string[] = []

const fileOf = (id: string) => `.ledge/tasks/2026-03-02-${id}.md`
const textOf = (id: string, order: number, body = "", title = id) =>
  `---\nid: ${id}\ntitle: ${JSON.stringify(title)}\nstatus: current\norder: ${order}\nupdated: ${new Date().toISOString()}\n---\n\n${body}`
const CHECKLIST = "## Checklist\n\n- [ ] First\n- [ ] Second\n"

/** A fresh page over a store that holds only these tasks, given by id and body. */
const open = async (route: string, tasks: Record<string, string> = {}) => {
  for (const name of ["tasks", "archive", "weeks", "config.json"])
    rmSync(box.path(".ledge", name), { recursive: true, force: true })
  for (const [index, [id, body]] of Object.entries(tasks).entries())
    box.write(fileOf(id), textOf(id, index + 1, body))
  await page.evaluate(`history.replaceState(null, "", "#${route}")`)
  await page.reload()
  await untilDrawn(page, route)
  if (route === "/current") await settles(titles, Object.keys(tasks))
}

/** Waits for what `look` gives to become `wanted`, and shows the difference if it never does. */
const settles = async (look: () => unknown, wanted: unknown) => {
  await eventually(async () => Bun.deepEquals(await look(), wanted)).catch(() => {})
  expect(await look()).toEqual(wanted)
}

const holds = (file: string, text: string) =>
  settles(
    () => (existsSync(box.path(file)) && box.read(file).includes(text) ? text : box.snapshot(".ledge/tasks")),
    text,
  )
const shows = (text: string) => page.getByText(text).first().waitFor()
const titles = () => page.locator(".list [data-task] .row-title").allTextContents()
const row = (id: string) => page.locator(`.list [data-task="${id}"]`)
const field = (name: string) => page.getByRole("textbox", { name, exact: true })
const button = (name: string) => page.getByRole("button", { name, exact: true })
const press = (key: string) => page.keyboard.press(key)
const focusedRow = () => page.evaluate("document.activeElement.dataset.row")

const enter = async (name: string, text: string, key = "Enter") => {
  await field(name).fill(text)
  await press(key)
}

const choose = async (typed: string) => {
  await page.getByRole("combobox").fill(typed)
  await press("Enter")
}

describe.skipIf(lacks("browser"))("the panel", () => {
  beforeAll(async () => {
    ;[browser, panel] = await Promise.all([launchBrowser(), startPanel(box)])
    page = await watchedPage(browser, faults)
    await page.goto(panel.url.href)
  })
  afterEach(() => expect(faults.splice(0)).toEqual([]))
  afterAll(() => Promise.all([browser.close(), panel.stop()]))

  test("an empty desk teaches the next step, and tasks are added", async () => {
    await open("/current")
    expect(page.url()).not.toContain(panel.token)
    await shows("Nothing in hand")
    await enter("Add a task", "修复 the checkout")
    await settles(titles, ["修复 the checkout"])
    await press("Escape")
    await press("2")
    await shows("Nothing parked")
    await press("n")
    await choose("For later")
    await page.getByRole("heading", { name: "For later" }).waitFor()
    expect(box.json("list")).toMatchObject({
      current: [{ title: "修复 the checkout" }],
      backlog: [{ title: "For later" }],
    })
  })

  test("a task is edited in place, ticked and noted", async () => {
    await open("/current/alpha", { alpha: CHECKLIST })
    await button("alpha").click()
    await enter("title", "Renamed")
    await settles(titles, ["Renamed"])
    await button("Edit requirement").click()
    await enter("requirement", "Must be **bold**", "Control+Enter")
    await page.locator(".markdown strong", { hasText: "bold" }).waitFor()
    await button("Edit plan").click()
    await enter("plan", "One\nTwo", "Tab")
    await settles(() => page.locator(".plan li").allTextContents(), ["One", "Two"])
    await button("Second").click()
    await enter("item", "Dropped", "Escape")
    await page.getByRole("checkbox", { name: "First" }).check()
    await row("alpha").getByText("1/2").waitFor()
    await enter("Add an item", "Third")
    await button("Third").waitFor()
    await enter("Add a note", "Tried `this`", "Control+Enter")
    await page.locator(".note code").waitFor()
    expect(box.json("show", "alpha")).toMatchObject({
      title: "Renamed",
      requirement: "Must be **bold**",
      plan: ["One", "Two"],
      checklist: [{ text: "First", done: true }, { text: "Second", done: false }, { text: "Third" }],
      notes: [{ body: "Tried `this`" }],
    })
  })

  test("an unsent note waits with its own task", async () => {
    await open("/current/alpha", { alpha: "", beta: "" })
    await field("Add a note").fill("Half a thought")
    await row("beta").click()
    await button("beta").waitFor()
    expect(await field("Add a note").inputValue()).toBe("")
    await row("alpha").click()
    await settles(() => field("Add a note").inputValue(), "Half a thought")
  })

  test("keys alone tick, plan, park, start and finish, and focus stays in the list", async () => {
    await open("/current", { alpha: CHECKLIST, beta: "", gamma: "" })
    for (const key of ["ArrowDown", "x"]) await press(key)
    await holds(fileOf("alpha"), "- [x] First")
    for (const key of ["j", "w"]) await press(key)
    await choose("today")
    await page.getByRole("region", { name: "Today" }).getByText("beta").waitFor()
    expect(await focusedRow()).toBe("beta")
    for (const key of ["ArrowDown", "p"]) await press(key)
    await choose("Needs keys")
    await settles(titles, ["beta", "gamma"])
    expect(await focusedRow()).toBe("gamma")
    await press("d")
    await settles(titles, ["beta"])
    await press("2")
    await row("alpha").getByText("Needs keys").waitFor()
    await row("alpha").press("s")
    await shows("Nothing parked")
    await page.getByRole("link", { name: "Done" }).click()
    await settles(titles, ["gamma"])
    expect(box.json("list").current).toMatchObject([
      { id: "alpha" },
      { id: "beta", planned: expect.any(String) },
    ])
  })

  test("rows are reordered by drag and by keyboard, and Undo takes each back", async () => {
    await open("/current", { alpha: "", beta: "", gamma: "" })
    await row("gamma").dragTo(row("alpha"))
    await settles(titles, ["gamma", "alpha", "beta"])
    await row("alpha").press("Alt+ArrowDown")
    await settles(titles, ["gamma", "beta", "alpha"])
    expect(await focusedRow()).toBe("alpha")
    expect(box.json("list").current).toMatchObject([{ id: "gamma" }, { id: "beta" }, { id: "alpha" }])
    await button("Undo").click()
    await settles(titles, ["gamma", "alpha", "beta"])
    await press("Control+z")
    await settles(titles, ["alpha", "beta", "gamma"])
  })

  test("a row's menu merges and deletes, and Undo brings the file back", async () => {
    await open("/current", { alpha: "", beta: CHECKLIST, gamma: CHECKLIST })
    const before = box.read(fileOf("gamma"))
    await row("gamma").click({ button: "right" })
    await choose("delete")
    await settles(titles, ["alpha", "beta"])
    await button("Undo").click()
    await settles(titles, ["alpha", "beta", "gamma"])
    expect(box.read(fileOf("gamma"))).toBe(before)
    await row("beta").click({ button: "right" })
    await choose("merge")
    await choose("alpha")
    await holds(fileOf("alpha"), "[beta] First")
  })

  test("a long list shows a page at a time", async () => {
    await open(
      "/current/task-0",
      Object.fromEntries(Array.from({ length: 103 }, (_, n) => [`task-${n}`, ""])),
    )
    await page.getByRole("button", { name: "3 more" }).click()
    await row("task-102").waitFor()
  })

  test("week items are added, edited, ticked, moved and removed", async () => {
    const items = () => box.json("week").numbered
    const names = () => page.locator(".item .editable button").allTextContents()
    await open("/week")
    await enter("Add to Anytime", "Renew")
    await button("Renew").waitFor()
    await enter("Add to Anytime", "Call")
    await button("Call").click()
    await enter("reminder", "Call Ana")
    await page.getByRole("checkbox", { name: "Call Ana" }).press("Alt+ArrowUp")
    await settles(names, ["Call Ana", "Renew"])
    await press("Space")
    await page.locator(".item.done", { hasText: "Call Ana" }).waitFor()
    await page.getByRole("checkbox", { name: "Renew" }).dragTo(page.locator(".day.today .day-end"))
    await page.locator(".day.today").getByText("Renew").waitFor()
    expect(items()).toMatchObject([{ text: "Call Ana", done: true, day: "anytime" }, { text: "Renew" }])
    await button("Actions for Call Ana").click()
    await choose("next week")
    await settles(names, ["Renew"])
    await button("Next week").click()
    await button("Actions for Call Ana").click()
    await choose("remove")
    await settles(names, [])
    await press("1")
    await page.getByRole("region", { name: "Today" }).getByRole("checkbox", { name: "Renew" }).check()
    await page.locator(".item.done").waitFor()
    expect(items()).toMatchObject([{ text: "Renew", done: true }])
  })

  test("Pending opens to files and commits, and is dismissed and restored", async () => {
    const repo = box.repo("code/shop")
    box.commit(repo, { "cart.ts": "" }, "Add the cart")
    box.write(`${repo}/notes.txt`, "")
    await open("/pending")
    await button("Scan again").click()
    await page.getByRole("link", { name: "shop main" }).click()
    for (const text of ["notes.txt", "Add the cart", "1 unpushed on main"]) await shows(text)
    await button("Dismiss").click()
    await shows("Dismissed (1)")
    await button("Undo").click()
    await button("Dismiss").click()
    await button("Restore").click()
    await page.getByText("Dismissed (1)").waitFor({ state: "detached" })
    await page.getByText("Safe to delete").click()
    await shows("No merged branches.")
  })

  test("Ctrl-K finds tasks and notes, and runs actions", async () => {
    await open("/current", { alpha: "", beta: "## Notes\n\n### 2026-03-02\nThe zeppelin is late\n" })
    await press("Control+k")
    await page.getByRole("combobox").fill("ZEPPELIN")
    await page.getByRole("option", { name: "The zeppelin is late" }).click()
    await page.getByRole("article", { name: "beta" }).waitFor()
    await press("Meta+k")
    await choose("alph")
    await page.getByRole("article", { name: "alpha" }).waitFor()
    await press("Control+k")
    await choose("finish")
    await settles(titles, ["beta"])
  })

  test("settings keep comments and unknown keys, and a bad value is refused", async () => {
    await open("/settings")
    const config =
      '{\n  // Mine\n  "future": [1],\n  "scan": { "maxDepth": 7 },\n  "ui": { "theme": "light" }\n}\n'
    box.write(".ledge/config.json", config)
    await settles(() => page.getByLabel("Levels to search").inputValue(), "7")
    await page.getByRole("radio", { name: "dark" }).click()
    await settles(() => page.evaluate("getComputedStyle(document.body).colorScheme"), "dark")
    await page.getByLabel("Minutes between scans").fill("0")
    await press("Tab")
    await shows("Nothing was changed.")
    await settles(() => page.getByLabel("Minutes between scans").inputValue(), "5")
    expect(box.read(".ledge/config.json")).toBe(config.replace("light", "dark"))
  })

  test("outside edits appear, also when saved by rename, and a broken file is a row", async () => {
    await open("/current", { alpha: "", beta: "" })
    box.write(fileOf("alpha"), textOf("alpha", 1, "", "Written"))
    await settles(titles, ["Written", "beta"])
    for (const title of ["Renamed once", "Renamed twice"]) {
      renameSync(box.write(".ledge/tasks/.swap", textOf("alpha", 1, "", title)), box.path(fileOf("alpha")))
      await settles(titles, [title, "beta"])
    }
    box.write(fileOf("alpha"), "---\nid: alpha\ntitle: [unclosed\n---\n")
    await settles(titles, ["beta"])
    expect(await page.locator(".problem").textContent()).toMatch(/2026-03-02-alpha\.md:\d.*invalid YAML/)
    box.write(fileOf("alpha"), textOf("alpha", 1))
    await settles(titles, ["alpha", "beta"])
    expect(await page.locator(".problem").count()).toBe(0)
  })

  test("markup stays text, and nothing remote is loaded", async () => {
    let hits = 0
    using elsewhere = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: () => new Response(String(++hits)) })
    const markup = `<script>window.ran = 1</script><img src="${elsewhere.url}a.png" onerror="window.ran = 1">`
    const note = `${markup}\n\nInline ${markup}\n\n![A chart](${elsewhere.url}b.png) [Click](javascript:alert(1))`
    await open("/current/alpha", {
      alpha: `## Checklist\n\n- [ ] ${markup}\n\n## Notes\n\n### 2026-03-02\n${note}\n`,
    })
    await button("alpha").click()
    await enter("title", markup)
    await settles(titles, [markup])
    expect((await page.locator(".note").textContent())?.split(markup)).toHaveLength(3)
    expect(await page.locator(".note a[href]").allTextContents()).toEqual(["A chart"])
    expect(await page.locator("body :is(img, script)").count()).toBe(0)
    expect([await page.evaluate("window.ran"), hits]).toEqual([undefined, 0])
  })

  test("an edit that races an outside change loses neither side", async () => {
    await open("/current/alpha", { alpha: `## Requirement\n\nOld\n\n${CHECKLIST}` })
    const rewrite = (from: string, to: string) =>
      box.write(fileOf("alpha"), box.read(fileOf("alpha")).replace(from, to))
    await button("Edit requirement").click()
    await field("requirement").fill("Mine")
    rewrite("Old", "Theirs")
    await button("Keep both").click()
    await holds(fileOf("alpha"), "Theirs\n\nMine\n")

    await button("Second").click()
    await field("item").fill("Second, reworded")
    rewrite("- [ ] First", "- [ ] Inserted\n- [ ] First")
    await button("Inserted").waitFor()
    await press("Enter")
    await holds(fileOf("alpha"), "- [ ] Inserted\n- [ ] First\n- [ ] Second, reworded\n")

    await button("First").click()
    await field("item").fill("Words worth keeping")
    rewrite("- [ ] First\n", "")
    await page.getByRole("status").getByText("Words worth keeping").waitFor()
    expect(box.read(fileOf("alpha"))).toContain("- [ ] Inserted\n- [ ] Second, reworded\n")
  })

  test("a launch reaches the terminal, and a failed one shows the command", async () => {
    await open("/current/alpha", { alpha: "" })
    const script = (name: string, body: string) =>
      chmodSync(box.write(`${box.bin}/${name}`, `#!/bin/sh\n${body}\n`), 0o755)
    script("claude", "")
    box.write(".ledge/config.json", '{ "terminal": "my-terminal {command}" }')
    await button("Open in Claude").click()
    await shows("my-terminal did not start")
    expect(await page.locator(".toast code").textContent()).toBe("ledge resume --new alpha")
    script("my-terminal", 'echo "$@" > "$HOME/launched"')
    await button("Open in Claude").click()
    await holds("launched", "resume --new alpha\n")
    box.json("link", "alpha", "session-1")
    await button("Resume").click()
    await holds("launched", "resume session-1\n")
  })

  test("an open page keeps its draft and catches up after a restart", async () => {
    await open("/current", { alpha: "", beta: "" })
    await panel.stop()
    await shows("Ledge is not running")
    await enter("Add a task", "Typed meanwhile")
    await shows("Ledge is not answering")
    rmSync(box.path(fileOf("alpha")))
    panel = await startPanel(box)
    await settles(titles, ["beta"])
    await press("Enter")
    await settles(titles, ["beta", "Typed meanwhile"])
    expect(await page.getByRole("alert").count()).toBe(0)
  })

  test("a narrow window opens a task over the list, and Escape returns to its row", async () => {
    await open("/current", { alpha: "", beta: "" })
    await page.setViewportSize(NARROW)
    await row("beta").press("Enter")
    await button("beta").waitFor()
    expect(await row("alpha").isVisible()).toBe(false)
    await press("Escape")
    await settles(focusedRow, "beta")
    await page.setViewportSize(WIDE)
  })

  test("axe finds nothing serious on any view, in either theme", async () => {
    const demo = sandbox()
    fillDemo(demo)
    demo.write(".ledge/tasks/broken.md", "---\ntitle: [\n---\n")
    await using served = await startPanel(demo)
    await page.goto(served.url.href)
    await page.evaluate(axe.source)
    const found = []
    for (const [view, route] of Object.entries(demoRoutes(demo))) {
      await page.evaluate(`location.hash = "${route}"`)
      await untilDrawn(page, route)
      if (view === "palette") await press("Control+k")
      for (const [colorScheme, viewport] of [
        ["light", view === "current" ? NARROW : WIDE],
        ["dark", WIDE],
      ] as const) {
        await Promise.all([page.emulateMedia({ colorScheme }), page.setViewportSize(viewport)])
        // The themes differ only in colour.
        const only = colorScheme === "dark" && { runOnly: ["color-contrast", "link-in-text-block"] }
        const options = JSON.stringify({ resultTypes: ["violations"], preload: false, ...only })
        const violations = await page.evaluate<axe.Result[]>(
          `axe.run(${options}).then(({ violations }) => violations)`,
        )
        for (const { id, impact, nodes } of violations)
          if (impact === "serious" || impact === "critical")
            found.push(`${view}, ${colorScheme}, ${viewport.width}: ${id} at ${nodes[0]?.html}`)
      }
    }
    expect(found).toEqual([])
  })
})

import { afterAll, beforeAll, describe, expect, test } from "bun:test"
import type { Browser } from "playwright-core"
import { answeringModel } from "./support/answering-model.ts"
import { ClaudeTranscript } from "./support/claude-transcript.ts"
import { launchBrowser, startPanel, untilDrawn, WIDE } from "./support/panel.ts"
import { type Sandbox, sandbox } from "./support/sandbox.ts"
import { lacks } from "./support/system.ts"

let browser: Browser

const desk = () => {
  const box = sandbox()
  const cwd = box.repo("code/shop")
  box.json("add", "Retry webhooks", "--repo", cwd)
  box.json("todo", "retry", "Queue table")
  return { box, cwd }
}

const open = async (box: Sandbox, route: string) => {
  const panel = await startPanel(box)
  const page = await browser.newPage({ viewport: WIDE, reducedMotion: "reduce" })
  page.setDefaultTimeout(20_000)
  await page.goto(`${panel.url}&route=${encodeURIComponent(route)}`)
  await untilDrawn(page, route)
  const button = (name: string) => page.getByRole("button", { name, exact: true })
  return { page, button, [Symbol.asyncDispose]: () => page.close().then(panel.stop) }
}

describe.skipIf(lacks("browser"))("the panel", () => {
  beforeAll(async () => {
    browser = await launchBrowser()
  })
  afterAll(() => browser.close())

  test("a waiting agent appears, says where it is, is snoozed, woken and cleared", async () => {
    const { box, cwd } = desk()
    box.env.TMUX_PANE = "%7"
    await using view = await open(box, "/current")
    const { page, button } = view
    const [need, session] = [page.locator(".need"), page.locator('[data-row="s1"]')]
    box.hook("UserPromptSubmit", "s1", cwd)
    await session.getByText("working").waitFor()
    box.hook("PermissionRequest", "s1", cwd, { tool_name: "<b>Bash</b>" })
    expect(await need.textContent()).toMatch(/Retry webhooks.*waits for permission to use <b>Bash<\/b>/)
    await button("Answer").click()
    await page.getByText("tmux switch-client -t %7").waitFor()

    await button("Snooze Retry webhooks").click()
    await page.getByRole("option", { name: "For an hour" }).click()
    await need.waitFor({ state: "detached" })
    expect(box.json("next")).toMatchObject({ needs: [], snoozed: [{ sessionId: "s1" }] })
    await button("1 snoozed").click()
    await need.getByText("snoozed for 1h").waitFor()
    await button("Wake Retry webhooks").click()
    await button("Snooze Retry webhooks").waitFor()
    expect(box.json("next").snoozed).toEqual([])

    box.hook("PostToolUse", "s1", cwd, { tool_name: "<b>Bash</b>" })
    await need.waitFor({ state: "detached" })
    box.hook("SessionEnd", "s1", cwd)
    await session.waitFor({ state: "detached" })
  })

  test("a stalled task is parked from its row", async () => {
    const { box } = desk()
    box.write(".ledge/tasks/quiet.md", "---\ntitle: Quiet\nupdated: 2020-01-01T00:00:00Z\n---\n")
    await using view = await open(box, "/current")
    await view.page.locator(".need").getByRole("button", { name: "Park" }).click()
    await view.page.getByRole("combobox").fill("Later")
    await view.page.keyboard.press("Enter")
    await view.page.locator(".need").waitFor({ state: "detached" })
    expect(box.json("show", "quiet").status).toBe("backlog")
  })

  test("a capture is undone on its task's page, and Settings counts calls and shows a failure", async () => {
    const { box, cwd } = desk()
    const session = { title: "Queue", summary: "Made it." }
    const answer = { taskId: "retry-webhooks", checklistAdd: [], checklistTick: ["Queue table"], session }
    using model = answeringModel(box, () => answer)
    const { id, path } = new ClaudeTranscript(box, cwd).prompt("Add the queue").reply("Done.")
    const capture = () => box.runAsync(["ledge", "capture", "--session", id, "--transcript", path, "--force"])
    await using view = await open(box, "/current/retry-webhooks")
    const { page } = view
    await capture()
    const change = page.getByRole("listitem").filter({ hasText: "tick 1 item" })
    await change.waitFor()
    expect(box.json("show", "retry").checklist[0].done).toBe(true)
    await change.getByRole("button", { name: "Undo" }).click()
    await change.waitFor({ state: "detached" })
    expect(box.json("show", "retry").checklist[0].done).toBe(false)

    await page.evaluate('location.hash = "/settings"')
    await page.getByText("1 of 50").waitFor()
    model.answer = () => ({ ...answer, taskId: "other" })
    await capture()
    await page.getByText("2 of 50").waitFor()
    await page.getByText(/Last failure.*not offered/).waitFor()
  })
})

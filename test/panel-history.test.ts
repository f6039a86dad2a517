import { afterAll, afterEach, beforeAll, describe, expect, test } from "bun:test"
import { existsSync } from "node:fs"
import axe from "axe-core"
import type { Browser, Page } from "playwright-core"
import { type Exchange, RETRY_SESSION, retryExchanges, writeSession } from "./support/demo-history.ts"
import { eventually, launchBrowser, NARROW, startPanel, WIDE, watchedPage } from "./support/panel.ts"
import { sandbox } from "./support/sandbox.ts"
import { lacks } from "./support/system.ts"

const box = sandbox()
let browser: Browser
let page: Page
let panel: Awaited<ReturnType<typeof startPanel>>
let shop: string
const faults: string[] = []

const MARKUP = '<script>window.ran = 1</script><img src=x onerror="window.ran = 1">'

const visit = (route: string) => page.evaluate(`location.hash = "${route}"`)
const shows = (text: string) => page.getByText(text).first().waitFor()
const button = (name: string) => page.getByRole("button", { name, exact: true })
const pick = (group: string, name: string) =>
  page.getByRole("radiogroup", { name: group }).getByRole("radio", { name }).check()
const search = (text: string) => page.getByRole("searchbox").fill(text)
const lists = (amount: number) =>
  eventually(async () => (await page.locator(".list .row").count()) === amount, `${amount} rows`)
const violations = async () => {
  await page.evaluate(axe.source)
  const found = await page.evaluate<axe.Result[]>(
    "axe.run({ preload: false }).then(({ violations }) => violations)",
  )
  return found
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .map(({ id, nodes }) => `${id} at ${nodes[0]?.html}`)
}

describe.skipIf(lacks("browser"))("history in the panel", () => {
  beforeAll(async () => {
    shop = box.repo("code/shop")
    writeSession(box, RETRY_SESSION, shop, 0.01, retryExchanges(shop))
    writeSession(box, "markup", shop, 12, [[`${MARKUP} zebra`, `${MARKUP} [link](javascript:alert(1))`]])
    box.json("add", "Retry webhooks", "--repo", shop)
    box.must(["ledge", "note", "retry-webhooks", "Full jitter spreads the load best"])
    box.must(["ledge", "link", "retry-webhooks", RETRY_SESSION])
    ;[browser, panel] = await Promise.all([launchBrowser(), startPanel(box)])
    page = await watchedPage(browser, faults)
    await page.goto(`${panel.url}&route=/history`)
  })
  afterEach(() => expect(faults.splice(0)).toEqual([]))
  afterAll(() => Promise.all([browser.close(), panel.stop()]))

  test("nothing is read until the offer is taken, and filters then narrow the list", async () => {
    await shows("Your past sessions, searchable")
    expect(await violations()).toEqual([])
    expect(existsSync(box.path(".ledge/history.db"))).toBe(false)
    await button("Read past sessions").click()
    await lists(2)
    await pick("Range", "7d")
    await lists(1)
    await pick("Agent", "codex")
    await shows("Nothing matches")
    await pick("Agent", "all")
    await pick("Range", "all")
    await lists(2)
  })

  test("a task's session opens to what each turn did", async () => {
    await visit("/current/retry-webhooks")
    await page.locator(".session a").click()
    await page.locator(".step.failed").click()
    const text = await page.locator(".detail").innerText()
    for (const part of [
      "Cap the attempts",
      "src/webhooks/backoff.ts",
      "exit 1",
      "expected 4000",
      "9f3c2ab",
      "Retry webhooks",
    ])
      expect(text).toContain(part)
    expect(await page.locator(".step a").getAttribute("href")).toBe(
      "https://github.com/example/shop/pull/218",
    )
  })

  test("search marks its matches in sessions and notes, and a note leads to its task", async () => {
    await search("jitter")
    await page.locator(".hit", { hasText: "spreads the load" }).waitFor()
    expect(new Set(await page.locator(".hit mark").allTextContents())).toEqual(new Set(["jitter"]))
    expect(await page.locator(".hit .tag").allTextContents()).toContain("claude")
    expect(await violations()).toEqual([])
    await page.locator(".hit", { hasText: "spreads the load" }).click()
    expect(page.url()).toEndWith("#/current/retry-webhooks")
  })

  test("markup in a session stays text", async () => {
    await visit("/history")
    await search("zebra")
    await page.locator(".hit", { hasText: "<script>" }).click()
    await page.locator(".prompt", { hasText: MARKUP }).waitFor()
    expect(await page.locator("main :is(script, img, [href^=javascript])").count()).toBe(0)
    expect(await page.evaluate("window.ran")).toBeUndefined()
    await search("")
  })

  test("a session that only history knows is resumed in its own folder", async () => {
    box.provide("claude", box.write("claude.sh", '#!/bin/sh\necho "$PWD $*"\n'))
    await Bun.$`chmod +x ${box.path("claude.sh")}`
    await button("Resume").click()
    await page.locator(".toast code", { hasText: "ledge resume markup" }).waitFor()
    expect(box.must(["ledge", "resume", "markup"])).toContain(`${shop} --resume markup`)
  })

  test("stats give totals, and charts that read as tables", async () => {
    await visit("/stats")
    const chart = (name: string) => page.getByRole("table", { name })
    await chart("Active time by project").getByRole("rowheader", { name: "shop" }).waitFor()
    expect(await page.locator(".figure").first().innerText()).toBe(String(box.json("stats").sessions))
    expect((await chart("Active time by project").getByRole("cell").boundingBox())?.height).toBeGreaterThan(0)
    expect(await chart("Active time by day").getByRole("rowheader").count()).toBe(30)
    await pick("Measure", "tokens")
    await pick("Grouping", "tool")
    await chart("Tokens by tool").getByRole("rowheader", { name: "Bash" }).waitFor()
  })

  test("Export saves the session in Downloads", async () => {
    await visit("/history/markup")
    await button("Export").click()
    await page.getByRole("option", { name: "Markdown" }).click()
    await shows("Saved in Downloads")
    expect(box.read("Downloads/session-markup.md")).toContain("zebra")
  })

  test("forgetting asks first, and lasts", async () => {
    await visit("/history/markup")
    await button("Forget").click()
    await page.keyboard.press("Enter")
    expect(box.json("sessions")).toHaveLength(2)
    await button("Forget").click()
    await page.getByRole("option", { name: "Forget it for good" }).click()
    await lists(1)
    expect(box.json("search", "zebra")).toEqual([])
  })

  test("a new session of 2,000 turns arrives by itself, and the palette opens it at the turn found", async () => {
    const turns = Array.from(
      { length: 2000 },
      (_, n): Exchange => [`Step ${n + 1}`, n === 1498 ? "A quokka" : "Done"],
    )
    writeSession(box, "long", shop, 0, turns)
    await page.evaluate('dispatchEvent(new Event("focus"))')
    await lists(2)
    await page.keyboard.press("Control+k")
    await page.getByRole("combobox").fill("quokka")
    await page.getByRole("option", { name: "Step 1" }).click()
    const found = page.locator(".turn[aria-current]", { hasText: "Turn 1499" })
    await found.waitFor()
    expect((await found.boundingBox())?.y).toBeLessThan(WIDE.height)
    expect(await page.locator(".turn").count()).toBe(20)
    await button("Last").click()
    await shows("Step 2000")
    expect(await violations()).toEqual([])
  })

  test("the switches in Settings decide what is read and kept", async () => {
    await visit("/settings")
    const config = () => JSON.parse(box.read(".ledge/config.json"))
    await page.getByRole("checkbox", { name: "Redact email addresses" }).check()
    await eventually(() => config().privacy?.redactEmails)
    writeSession(box, "mail", shop, 0, [["Write to ada@shop.dev", "Done"]])
    await visit("/history")
    await shows("Write to")
    expect(await page.locator(".list").innerText()).not.toContain("ada@")
    await visit("/settings")
    await page.getByRole("checkbox", { name: "Keep up with claude" }).uncheck()
    await eventually(() => Bun.deepEquals(config().history.agents, ["codex", "gemini"]))
  })

  test("a sync that fails gives its cause beside what history already holds", async () => {
    box.write(".ledge/forgotten.json", "{")
    writeSession(box, "late", shop, 0, [["Late", "Done"]])
    await page.getByRole("checkbox", { name: "Keep up with claude" }).check()
    await visit("/history")
    await page
      .getByRole("alert")
      .filter({ hasText: /New transcripts were not read.*forgotten/ })
      .waitFor()
    await lists(3)
  })

  test("a narrow window has room for more views", async () => {
    await page.setViewportSize(NARROW)
    const overflow = await page.evaluate(`{
      const foot = document.querySelector(".foot")
      for (let n = 0; n < 4; n++) foot.append(foot.lastElementChild.cloneNode(true))
      foot.scrollWidth - foot.clientWidth
    }`)
    expect(overflow).toBe(0)
  })
})

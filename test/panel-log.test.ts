import { expect, test } from "bun:test"
import { existsSync } from "node:fs"
import { addDays, weekOf } from "../core/src/calendar.ts"
import { isoWeekOf } from "../panel/src/log/days.ts"
import { RETRY_SESSION, retryExchanges, writeSession } from "./support/demo-history.ts"
import { eventually, launchBrowser, startPanel, untilDrawn, WIDE } from "./support/panel.ts"
import { sandbox } from "./support/sandbox.ts"
import { lacks } from "./support/system.ts"

const SCRIPT = "<script>document.title='run'</script><img src=x>"

test("the page numbers weeks as the calendar does", () => {
  const days = Array.from({ length: 800 }, (_, n) => addDays("2020-01-01", n * 3))
  expect(days.map(isoWeekOf)).toEqual(days.map(weekOf))
})

test.skipIf(lacks("browser"))(
  "the Log view, a receipt and the schedule, with the tray's server",
  async () => {
    const box = sandbox()
    const repo = box.repo("code/shop")
    const destinations = { team: { command: "cat >> private-outbox" } }
    const report = { schedule: "daily", send: ["team"], destinations }
    box.write(".ledge/config.json", JSON.stringify({ report, log: { kinds: ["incident"] } }))
    const past = addDays(new Date().toISOString().slice(0, 10), -3)
    box.write(`.ledge/log/${past.slice(0, 7)}.md`, `## ${past} 10:00 decision\n\n> Use SQLite ${SCRIPT}\n`)
    box.json("add", "Retry", "--repo", repo)
    box.json("link", "retry", RETRY_SESSION)
    writeSession(box, RETRY_SESSION, repo, 0, retryExchanges(repo))
    box.json("sync")

    await using panel = await startPanel(box)
    await using browser = await launchBrowser()
    const page = await browser.newPage({ viewport: WIDE, permissions: ["clipboard-read", "clipboard-write"] })
    page.setDefaultTimeout(20_000)
    await page.goto(`${panel.url}&route=/log`)
    await untilDrawn(page, "/log")
    const copied = async (name: string) => {
      await page.getByRole("button", { name }).click()
      await page.getByRole("button", { name: "Copied" }).waitFor()
      return page.evaluate<string>("navigator.clipboard.readText()")
    }

    const cell = page.locator(`[data-day="${past}"]`)
    expect(await cell.getAttribute("aria-label")).toEndWith(": 1 entry")
    await page.locator(`[data-day="${addDays(past, 1)}"]`).press("ArrowUp")
    await page.keyboard.press("Enter")
    await page.locator(".entry", { hasText: `Use SQLite ${SCRIPT}` }).waitFor()

    await page.getByLabel("Kind").selectOption("incident")
    await page.getByLabel("Log what no tool saw").fill("Disk full")
    await page.keyboard.press("Enter")
    const added = page.locator(".entry", { hasText: /12:00\s*incident\s*Disk full/ })
    await added.waitFor()
    await page.getByRole("button", { name: "Undo" }).click()
    await added.waitFor({ state: "detached" })

    await page.getByRole("radio", { name: "week report" }).check()
    expect(await copied("Copy the report")).toBe(box.must(["ledge", "report", "--week", weekOf(past)]))
    expect(await page.locator(".paper").textContent()).toContain(SCRIPT)
    expect(await page.locator(".log :is(script, img)").count()).toBe(0)
    await page.getByRole("radio", { name: "stand-up" }).check()
    expect(await copied("Copy the stand-up")).toBe(box.must(["ledge", "standup"]))

    await page.evaluate(`location.hash = "/current/retry"`)
    expect(await page.locator(".receipt").textContent()).toMatch(/Active.*1 claude.*Tokens.*218.*2 files/)

    await eventually(
      () => existsSync(box.path("private-outbox")) && box.read("private-outbox").includes("Use SQLite"),
    )
    const ask = (name: string, body: object) =>
      fetch(new URL(`/api/${name}`, panel.url), {
        method: "POST",
        headers: { authorization: `Bearer ${panel.token}`, origin: panel.url.origin },
        body: JSON.stringify(body),
      }).then((response) => response.text())
    expect(await ask("settings", {})).toMatch(/^(?!.*private-outbox).*"roots"/)
    await ask("setSetting", { name: "report.destinations.team.command", value: "true" })
    expect(JSON.parse(box.read(".ledge/config.json")).report).toEqual(report)
  },
)

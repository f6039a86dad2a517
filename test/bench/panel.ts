import type { Browser, Page } from "playwright-core"
import { launchBrowser, startPanel, WIDE } from "../support/panel.ts"
import type { Sandbox } from "../support/sandbox.ts"
import { median } from "./measure.ts"
import { makeTasks, writeLedgeTasks } from "./tasks.ts"

const SAVES = 21
const LOADS = 5
const FILE = ".ledge/tasks/2026-03-02-task-1.md"
/** Files younger than two seconds are compared by content, which is not how a store usually is. */
const SETTLE_MILLISECONDS = 2100

const report = (work: string, figure: number, unit: string, limit?: number) => {
  const target = limit ? `at most ${limit} ${unit}: ${figure <= limit ? "met" : "**missed**"}` : ""
  console.log(`| ${work} | ${figure.toFixed(0)} ${unit} | ${target} |`)
}

/** Leaves in the page a promise of the time just after the first frame that shows `title`. */
const awaitPaintOf = (
  title: string,
  selector = '[data-task="task-1"]',
) => `void (window.painted = new Promise((resolve) => {
  const observer = new MutationObserver(() => {
    if (!document.querySelector('${selector}')?.textContent.includes("${title}")) return
    observer.disconnect()
    requestAnimationFrame(() => setTimeout(() => resolve(Date.now())))
  })
  observer.observe(document.body, { subtree: true, childList: true, characterData: true })
}))`

const timeSaves = async (box: Sandbox, page: Page) => {
  const samples = []
  for (let n = 0; n < SAVES; n++) {
    const text = box.read(FILE).replace(/^title: .*/m, `title: Save ${n} of many`)
    await page.evaluate(awaitPaintOf(`Save ${n} of many`))
    await Bun.sleep(150)
    const savedAt = Date.now()
    box.write(FILE, text)
    samples.push((await page.evaluate<number>("painted")) - savedAt)
  }
  return median(samples)
}

/** From the start of the hook's process. */
const timeWaits = async (box: Sandbox, page: Page) => {
  const samples = []
  for (let n = 0; n < SAVES; n++) {
    await page.evaluate(awaitPaintOf(`Tool${n}`, ".need"))
    await Bun.sleep(150)
    const askedAt = Date.now()
    box.hook("PermissionRequest", "waiting", ".", { tool_name: `Tool${n}` })
    samples.push((await page.evaluate<number>("painted")) - askedAt)
  }
  return median(samples)
}

const timeLoads = async (browser: Browser, url: URL) => {
  const samples = []
  for (let n = 0; n < LOADS; n++) {
    const page = await browser.newPage({ viewport: WIDE })
    await page.goto(url.href, { waitUntil: "commit" })
    const paintedAt = await page.evaluate<number>(`new Promise(function look(resolve) {
      if (document.querySelector(".row")) setTimeout(() => resolve(performance.now()))
      else requestAnimationFrame(() => look(resolve))
    })`)
    samples.push(paintedAt)
    await page.close()
  }
  return median(samples)
}

const scriptKilobytes = async (url: URL) => {
  const paths = (await (await fetch(url)).text()).match(/\/assets\/[^"]+\.js/g) ?? []
  const scripts = await Promise.all(paths.map(async (path) => (await fetch(new URL(path, url))).text()))
  return Bun.gzipSync(scripts.join("")).length / 1000
}

export const benchPanel = async (installed: () => Sandbox) => {
  console.log("\n## Panel\n\n| Work | Ledge | Target |\n| --- | --- | --- |")
  await using browser = await launchBrowser()
  for (const count of [1000, 10_000]) {
    const [box, isTargeted, tasks] = [installed(), count === 1000, `${count.toLocaleString("en")} tasks`]
    writeLedgeTasks(box, makeTasks(count), [])
    await Bun.sleep(SETTLE_MILLISECONDS)
    await using panel = await startPanel(box)
    if (isTargeted) report("The page's script, gzipped", await scriptKilobytes(panel.url), "KB", 100)
    const page = await browser.newPage({ viewport: WIDE })
    await page.goto(panel.url.href)
    await page.waitForSelector(".app:not(.is-busy) .row")
    report(
      `File saved to row repainted, ${tasks}`,
      await timeSaves(box, page),
      "ms",
      isTargeted ? 100 : undefined,
    )
    report(
      `Agent waits to row painted, ${tasks}`,
      await timeWaits(box, page),
      "ms",
      isTargeted ? 200 : undefined,
    )
    await page.close()
    report(`Page opened to rows painted, ${tasks}`, await timeLoads(browser, panel.url), "ms")
  }
}

import { existsSync, renameSync } from "node:fs"
import { join } from "node:path"
import { type Browser, chromium, type Page } from "playwright-core"
import { KEPT, type Sandbox, scratch } from "./sandbox.ts"

export const NARROW = { width: 420, height: 640 }
export const WIDE = { width: 1240, height: 780 }

export const launchBrowser = () =>
  chromium.launch({
    executablePath: Bun.which("chromium") ?? undefined,
    env: { HOME: scratch(), PATH: "/usr/bin:/bin" },
    args: [
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
      "--no-first-run",
      "--disable-gpu",
      "--disable-quic",
    ],
  })

/** A page whose errors and breaches of its content policy are added to `faults`. */
export const watchedPage = async (browser: Browser, faults: string[]) => {
  const page = await browser.newPage({
    viewport: WIDE,
    locale: "en-GB",
    timezoneId: "UTC",
    reducedMotion: "reduce",
  })
  page.setDefaultTimeout(20_000)
  page.on("pageerror", ({ message }) => faults.push(message))
  page.on("console", (message) => /Content Security/.test(message.text()) && faults.push(message.text()))
  return page
}

const PAGE_CACHE = ".ledge/cache/panel.json"
const KEPT_PAGE = join(KEPT, "panel.json")

/** `ledge panel`, once it has printed its address. Only the first one builds the page. */
export const startPanel = async (box: Sandbox, ...flags: string[]) => {
  const kept = existsSync(KEPT_PAGE) ? box.read(KEPT_PAGE) : undefined
  if (kept && !existsSync(box.path(PAGE_CACHE))) box.write(PAGE_CACHE, kept)
  const child = box.spawn(["ledge", "panel", "--no-open", ...flags])
  const { value } = await child.stdout.getReader().read()
  if (value === undefined) throw new Error(await child.stderr.text())
  const url = new URL(Buffer.from(value).toString().trim())
  const built = box.read(PAGE_CACHE)
  if (built !== kept) renameSync(box.write(`${KEPT_PAGE}.${child.pid}`, built), KEPT_PAGE)
  const stop = async () => {
    child.kill()
    await child.exited
  }
  return { url, token: url.hash.replace("#token=", ""), pid: child.pid, stop, [Symbol.asyncDispose]: stop }
}

const FETCHED_PARTS: Record<string, string> = {
  week: ".day",
  log: ".log:has(.heat[aria-busy=false]) :is(.unit, .empty)",
  settings: ".setting",
  team: ".list :is(.board, .empty)",
  history: ".list :is(.row, .empty)",
  stats: ".list :is(.section:last-child td, .empty)",
}

/** It matches once the scan is over and the page shows all of that route. */
export const drawnSelector = (route: string) => {
  const [, view = "", item] = route.split("/")
  const part = item ? ".detail-title" : (FETCHED_PARTS[view] ?? ".panes:not(:has(.detail))")
  return `.app:not(.is-busy):has(nav [href="#/${view}"][aria-current]) ${part}`
}

export const untilDrawn = (page: Page, route: string) => page.waitForSelector(drawnSelector(route))

/** Polls until `look` gives something truthy, for what arrives by itself a moment later. */
export const eventually = async <A>(look: () => A | Promise<A>, what = String(look)) => {
  for (const deadline = Date.now() + 20_000; Date.now() < deadline; await Bun.sleep(20)) {
    const found = await look()
    if (found) return found
  }
  throw new Error(`Never happened: ${what}`)
}

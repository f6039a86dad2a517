// Writes the README's screenshots to docs/images, or with a folder as its argument, every view in both themes and widths.
import { join } from "node:path"
import { demoRoutes, fillDemo } from "./support/demo.ts"
import { launchBrowser, NARROW, startPanel, untilDrawn, WIDE } from "./support/panel.ts"
import { ROOT, removeScratch, Sandbox } from "./support/sandbox.ts"

const box = new Sandbox()
fillDemo(box)

const IN_README = ["wide-light-task", "narrow-dark-current"]

const folder = process.argv[2]
const panel = await startPanel(box)
const browser = await launchBrowser()
for (const [width, viewport] of Object.entries({ narrow: NARROW, wide: WIDE })) {
  for (const colorScheme of ["light", "dark"] as const) {
    for (const [view, route] of Object.entries(demoRoutes(box))) {
      const name = `${width}-${colorScheme}-${view}`
      if (folder === undefined && !IN_README.includes(name)) continue
      const page = await browser.newPage({
        viewport,
        colorScheme,
        deviceScaleFactor: folder ? 1 : 1.5,
        locale: "en-GB",
      })
      await page.goto(`${panel.url}&route=${encodeURIComponent(route)}`)
      await untilDrawn(page, route)
      if (view === "palette") await page.keyboard.press("Control+k")
      const picture = new Bun.Image(await page.screenshot({ animations: "disabled" })).png({ palette: true })
      await Bun.write(join(folder ?? join(ROOT, "docs", "images"), `${name}.png`), await picture.bytes())
      await page.close()
    }
  }
}
await browser.close()
await panel.stop()
removeScratch()

import { describe, expect, test } from "bun:test"
import { renameSync } from "node:fs"
import { eventually, launchBrowser, startPanel, untilDrawn, WIDE } from "./support/panel.ts"
import { lacks } from "./support/system.ts"
import { team } from "./support/team.ts"

describe.skipIf(lacks("browser"))("the panel's Team board", () => {
  test("takes tasks from the pool to the archive, shares one, and sends edits by itself", async () => {
    const { members, remote } = team(2)
    const [ann, bob] = members
    ann.write(".ledge/config.json", JSON.stringify({ team: { sendAfterSeconds: 0.05 } }))
    ann.json("add", "Private plan")
    const { id } = bob.json("add", "--team", "<b>Retry</b>")
    const taken = bob.json("add", "--team", "Taken").id
    await using panel = await startPanel(ann)
    await using browser = await launchBrowser()
    const page = await browser.newPage({ viewport: WIDE, reducedMotion: "reduce" })
    page.setDefaultTimeout(20_000)
    await page.goto(`${panel.url}&route=/team`)
    const button = (name: string) => page.getByRole("button", { name, exact: true })
    const region = (name: string) => page.getByRole("region", { name, exact: true })
    const sent = (text: string) =>
      eventually(() => ann.git(remote, "log", "-p", "--all").includes(text), text)
    const answer = async (text: string) => {
      await page.locator("dialog input").fill(text)
      await page.keyboard.press("Enter")
    }

    await button("Claim Taken").waitFor()
    await untilDrawn(page, "/team")
    bob.json("claim", taken)
    await button("Claim Taken").click()
    await page.getByText(`Bob <bob@example.com> has ${taken}.`, { exact: true }).waitFor()
    await button("Claim <b>Retry</b>").click()
    await region("Ann (you)").getByRole("link").click()
    await button("Block").click()
    await answer("No keys")
    await region("Log").getByText("blocked: No keys").waitFor()
    await sent("blocked: No keys")
    await untilDrawn(page, "/team/task")

    renameSync(remote, `${remote}.away`)
    await page.getByLabel("Add an item").fill("Offline item")
    await page.keyboard.press("Enter")
    await page.getByText("Could not sync").waitFor()
    await page.locator(".detail .flag-unsent").waitFor()
    renameSync(`${remote}.away`, remote)
    await button("Close").and(page.locator(".toolbar *")).click()
    await answer("Shipped it")
    await page.getByText("Done, and now read-only").waitFor()
    expect(await page.locator(".detail :is(.add-field, .editable-text, input:enabled)").count()).toBe(0)
    await sent(`ledger/archive/${id}.md`)
    await sent("Offline item")

    await page.getByLabel("Add to the pool").fill("From the panel")
    await page.keyboard.press("Enter")
    await sent("title: From the panel")
    await region("Bob").getByRole("link").press("a")
    await answer("Cyd")
    await region("Cyd").waitFor()
    await page.getByText("history", { exact: true }).click()
    await page.locator(".team-history").getByText("Shipped it").waitFor()

    await page.evaluate('location.hash = "/current/private-plan"')
    await page.locator(".detail-title").getByText("Private plan").waitFor()
    await button("More actions").click()
    await answer("Share with")
    expect(await page.getByLabel("What will be published").inputValue()).toContain("title: Private plan")
    expect(ann.git(remote, "log", "-p", "--all")).not.toContain("Private plan")
    await button("Share").click()
    await sent("title: Private plan")
    await page.locator(".standing").getByText("Ann (you)").waitFor()
    await button("More actions").click()
    await answer("Release")
    await sent("released")

    await page.keyboard.press("9")
    await page.keyboard.press("Control+k")
    await answer("Leave the team")
    await page.getByRole("option", { name: "off this machine" }).click()
    await page.getByText("Share tasks through git").waitFor()
    ann.json("team", "join", remote)
    await page.locator(".team-history").getByText("Shipped it").waitFor()
  })
})

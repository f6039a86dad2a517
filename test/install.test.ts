import { expect, test } from "bun:test"
import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { installGlobally, packTarball, prepareToInstall } from "./support/packages.ts"
import { startPanel } from "./support/panel.ts"
import { ask } from "./support/panel-request.ts"
import { ROOT, Sandbox } from "./support/sandbox.ts"

/** The working tree as a repository of its own, so that uncommitted changes are tested too. */
const freshClone = (box: Sandbox) => {
  const files = box
    .git(ROOT, "-c", "safe.directory=*", "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    .split("\0")
  for (const file of files.filter((name) => name && existsSync(join(ROOT, name))))
    cpSync(join(ROOT, file), box.path("ledge", file))
  for (const args of [
    ["init", "-q"],
    ["add", "-A"],
    ["commit", "-qm", "Snapshot"],
  ])
    box.git("ledge", ...args)
  return box.path("ledge")
}

const shellLines = (page: string) =>
  [...readFileSync(join(ROOT, page), "utf8").matchAll(/^```sh\n(.*?)^```/gms)].flatMap(([, block]) =>
    block.trim().split("\n"),
  )

/** The README's own commands, in a fresh clone. The test command is left out, as this is it. */
const followReadme = (box: Sandbox) => {
  box.repo("code/shop")
  const script = shellLines("README.md").filter((line) => !line.startsWith("bun run test"))
  const output = box.must(["sh", "-ec", script.join("\n")], {
    cwd: freshClone(box),
    env: prepareToInstall(box),
  })
  expect(output).toMatch(/Current.*Added retry-webhooks for ~\/code\/shop/s)
  box.json("delete", "retry", "--yes")
  expect(
    box.must(["sh", "-ec", shellLines("docs/getting-started.md").join("\n")], { cwd: "code/shop" }),
  ).toContain("Finished retry-webhooks")
}

test.each([
  ["a tarball", (box: Sandbox) => installGlobally(box, packTarball())],
  ["a git URL, as the README says", followReadme],
])(
  "installed from %s, both `ledge` and `bun x ledge` work, and the panel is served",
  async (_, install) => {
    const box = new Sandbox({ withLedge: false })
    install(box)
    const cwd = box.repo("shop")
    box.write("shop/.env", "LEDGE_HOME=/nowhere\n")
    box.write("shop/bunfig.toml", 'preload = ["./missing.js"]\n')

    box.must(["ledge", "add", "Retry webhooks"], { cwd })
    expect(box.must(["bun", "x", "--no-install", "ledge"], { cwd })).toMatch(
      /Retry webhooks.*~\/shop {2}main {2}2 uncommitted/s,
    )
    expect(box.hook("SessionStart", "s1", cwd).stdout).toContain("Ledge task: Retry webhooks")
    expect(readdirSync(box.path(".ledge/cache/bundles"))).not.toBeEmpty()
    for (const file of [".claude-plugin/marketplace.json", "plugin/.claude-plugin/plugin.json"]) {
      expect(existsSync(box.path(".bun/install/global/node_modules/ledge", file))).toBe(true)
    }

    await using panel = await startPanel(box)
    const script = (await (await fetch(panel.url)).text()).match(/<script[^>]* src="([^"]+)"/)?.[1] ?? "none"
    expect(await (await fetch(new URL(script, panel.url))).text()).toContain("Backlog")
    expect(await ask(panel, "task", { id: "retry" })).toMatchObject({ task: { title: "Retry webhooks" } })
  },
  180_000,
)

test("the lockfile names no registry", async () => {
  expect(await Bun.file(join(ROOT, "bun.lock")).text()).not.toMatch(/https?:\/\//)
})

import { readdirSync } from "node:fs"
import { join, relative } from "node:path"
import { ClaudeTranscript } from "./claude-transcript.ts"
import { type Sandbox, sandbox, scratch } from "./sandbox.ts"

/** A home in which most features have left their files. */
export const busyStore = (box = sandbox()) => {
  const shop = box.repo("code/shop")
  const run = (...args: string[]) => box.must(["ledge", ...args], { cwd: shop })
  box.write("items.json", '[{"type":"notice","title":"Deploy is frozen"}]')
  run("connectors", "add", "feed", "cat items.json")
  run("config", "set", "summariser.provider", "none")
  run("add", "Retry")
  run("snapshots", "on")
  const session = new ClaudeTranscript(box, shop, new Date(Date.now() - 600_000).toISOString())
  const hook = (event: string) =>
    box.hookAndCapture(event, session.id, shop, { transcript_path: session.path })
  hook("UserPromptSubmit")
  session.prompt("Retry the webhooks").edit("retry.ts").reply("Done")
  box.write("code/shop/retry.ts", "b\n")
  hook("Stop")
  run("connectors", "run")
  run("scan")
  return { box, shop, session, run }
}

/** The features that `busyStore` leaves out to be quick. */
export const useTheRest = ({ box, run }: ReturnType<typeof busyStore>) => {
  const remote = join(scratch(), "shop.git")
  box.git(".", "init", "-q", "--bare", remote)
  for (const args of [
    ["team", "join", remote],
    ["add", "Shared", "--team", "shop", "--claim"],
    ["team", "sync"],
    ["todo", "retry", "Queue"],
    ["tick", "retry", "1"],
    ["week", "add", "Book"],
    ["log", "add", "Planning"],
    ["report", "--save"],
    ["handoff", "retry", "--no-launch"],
    ["pending", "dismiss", "shop"],
    ["forget", "--before", "2020-01-01", "--yes"],
  ])
    run(...args)
}

export const filesIn = (box: Sandbox) =>
  readdirSync(box.store, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(box.store, join(entry.parentPath, entry.name)))
    .filter((file) => !file.startsWith("cache/bundles/"))

// Adds this version's store to test/fixtures/stores, made through the real commands, with what they read from it.
import { existsSync, rmSync } from "node:fs"
import { join, relative } from "node:path"
import { pathsOf } from "@ledge/core/config/paths.ts"
import { version } from "../package.json"
import { answeringModel } from "./support/answering-model.ts"
import { ClaudeTranscript } from "./support/claude-transcript.ts"
import { startPanel } from "./support/panel.ts"
import { answerOf, STORES, unpacked } from "./support/released-store.ts"
import { removeScratch, sandbox } from "./support/sandbox.ts"

const box = sandbox()
const cwd = box.repo("code/shop")
const ledge = async (...args: string[]) => {
  const { code, stdout, stderr } = await box.runAsync(["ledge", ...args, "--json"], { cwd })
  if (code !== 0) throw new Error(`ledge ${args.join(" ")}: ${stderr}${stdout}`)
  return JSON.parse(stdout)
}
const today = new Date().toISOString().slice(0, 10)
using _ = answeringModel(box, () => ({
  taskId: "retry-webhooks",
  checklistAdd: ["Alert on dead letters"],
  checklistTick: ["Worker loop"],
  note: { title: "No cron", summary: "Too coarse.", body: "Dead end: cron is too coarse." },
  session: { title: "Add the worker", summary: "The worker drains the queue." },
  headline: "Only alerts are left",
}))

box.repo("projects/site")
await ledge("setup", "--yes")
await ledge("add", "Retry webhooks", "--requirement", "失败的投递会重试。")
for (const item of ["Queue table", "Worker loop"]) await ledge("todo", "retry", item)
await ledge("tick", "retry", "1")
await ledge("add", "Renew the certificate", "--backlog", "--when", "2026-01-05")
await ledge("done", (await ledge("add", "Upgrade Postgres")).id, "Went smoothly.")
await ledge("week", "add", "Book the venue", "--day", "2026-03-03")
await ledge("log", "add", "Cap retries at a day", "--kind", "decision", "--task", "retry")
await ledge("connectors", "new", "mine")
await ledge("connectors", "remove", "mine")
await ledge("snapshots", "on")

const begin = () => new ClaudeTranscript(box, cwd, new Date(Date.now() - 60_000).toISOString())
const session = begin()
for (const event of ["SessionStart", "UserPromptSubmit"])
  box.hook(event, session.id, cwd, { transcript_path: session.path })
box.write("code/shop/worker.ts", "export {}\n")
session.prompt("Add the worker").edit("worker.ts").run("bun test", "1 fail", 1).reply("It drains the queue.")
await ledge("capture", "--session", session.id, "--transcript", session.path)
box.hookAndCapture("Stop", session.id, cwd)
const [gone, declined] = [
  begin().prompt("To be forgotten"),
  new ClaudeTranscript(box, box.path("projects/site"), new Date(Date.now() - 600_000).toISOString()),
]
declined
  .prompt("Tidy the footer")
  .edit("footer.ts")
  .edit("footer.css")
  .wait(4)
  .edit("page.ts")
  .reply("Tidied.")
await ledge("sync", "claude")
await ledge("forget", gone.id)
await ledge(
  "suggest",
  "--decline",
  (await ledge("suggest")).find(({ sessions }) => sessions.includes(declined.id)).id,
)
await ledge("handoff", "retry", "--no-launch")
await ledge("pending", "dismiss", cwd)
await ledge("snooze", (await ledge("next")).needs[0].id, "2999-01-01")
await ledge("config", "set", "report.destinations", '{ "nowhere": { "command": "cat >/dev/null" } }')
await ledge("report", "--send", "nowhere")
await ledge("team", "init")
await ledge("add", "--team", "Rotate the keys", "--tag", "ops", "--claim")
await ledge("cancel", (await ledge("add", "--team", "Drop the old API")).id, "Still in use.")
await ledge("note", "renew", "The last change, for undo to take back.")
box.run(["ledge", "hook"], { stdin: "not JSON" })
await (await startPanel(box)).stop()

const TRANSIENT = /^(?:cache|app\.|teams\/\.left)|\.lock$/
const missing = Object.values(pathsOf(box.store)).filter(
  (path) => !TRANSIENT.test(relative(box.store, path)) && !existsSync(path),
)
if (missing.length > 0) throw new Error(`Nothing above writes ${missing.join(", ")}`)

const files = Object.entries(box.snapshot(".ledge")).map(
  ([file, bytes]) => [relative(box.store, file), Buffer.from(bytes, "latin1")] as const,
)
const archive = new Bun.Archive(Object.fromEntries(files.filter(([name]) => !TRANSIENT.test(name))), {
  compress: "gzip",
})
await Bun.write(join(STORES, `${version}.tar.gz`), await archive.bytes())

/** Only what does not depend on the day on which it is asked. */
const QUESTIONS = [
  ...["retry", "renew", "upgrade", "rotate", "drop"].map((id) => ["show", id]),
  ["week", "--week", "2026-W10"],
  ["config", "get", "report.destinations"],
  ["sessions"],
  ["sessions", session.id],
  ["search", "drains"],
  ["stats"],
  ["diff", session.id],
  ["handoff", "--list"],
  ["log", "--range", today],
  ["team", "history", "--by", "quarter"],
  ["undo", "--list"],
]
// A later reader has the store alone.
for (const folder of ["code", "projects"]) rmSync(box.path(folder), { recursive: true })
const reader = await unpacked(version)
const answers = QUESTIONS.map((command) => ({ command, answer: answerOf(reader, command) }))
const withoutPassing = (key: string, value: unknown) =>
  ["score", "today", "alerts"].includes(key) ? undefined : value
await Bun.write(join(STORES, `${version}.json`), `${JSON.stringify(answers, withoutPassing, 2)}\n`)
removeScratch()

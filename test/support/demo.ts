import { utimesSync } from "node:fs"
import { basename } from "node:path"
import { fillDemoHistory, RETRY_SESSION } from "./demo-history.ts"
import { fillDemoTeam, SHARED_TASK } from "./demo-team.ts"
import type { Sandbox } from "./sandbox.ts"

const ago = (days: number) => new Date(Date.now() - days * 86_400_000).toISOString()

/** A believable desk, for screenshots and accessibility checks. */
export const fillDemo = (box: Sandbox) => {
  const [shop, api, site] = ["shop", "billing-api", "docs-site"].map((name) => box.repo(`code/${name}`))
  const ledge = (...args: string[]) => box.must(["ledge", ...args])
  const commitAt = (repo: string, days: number, subject: string, ...flags: string[]) => {
    box.git(repo, "add", box.write(`${repo}/CHANGES.md`, `${subject}\n`))
    box.must(["git", "commit", "-q", "-m", subject, ...flags], {
      cwd: repo,
      env: { GIT_AUTHOR_DATE: ago(days), GIT_COMMITTER_DATE: ago(days) },
    })
  }
  for (const repo of [shop, api, site]) {
    commitAt(repo, 90, "Start", "--amend", "--reset-author")
    box.git(repo, "push", "-qf")
  }
  const task = (title: string, repo: string, items: string[], ticked: number, ...flags: string[]) => {
    const { id } = box.json("add", title, "--repo", repo, ...flags)
    for (const item of items) ledge("todo", id, item)
    for (let n = 1; n <= ticked; n++) ledge("tick", id, String(n))
    return id
  }

  const requirement =
    "A delivery that fails is tried again for up to a day, and never reaches a merchant twice."
  const items = [
    "Deliveries table and migration",
    "Backoff with jitter",
    "Idempotency keys on the worker",
    "Dead-letter view in the admin",
  ]
  const retry = task(
    "Retry failed webhooks",
    shop,
    items,
    2,
    "--when",
    "today",
    "--branch",
    "webhook-retries",
    "--requirement",
    requirement,
  )
  ledge(
    "plan",
    retry,
    "Queue each delivery in Postgres",
    "Drain the queue from a worker",
    "Show what gave up",
  )
  ledge(
    "note",
    retry,
    "Chose **exponential backoff** over a fixed delay, since most outages clear within minutes.\n\nDead end: `LISTEN/NOTIFY` drops events while the worker restarts.",
  )
  ledge("link", retry, RETRY_SESSION)
  box.hook("SessionStart", RETRY_SESSION, shop, { transcript_path: "/none.jsonl" })
  task(
    "Move invoices to the new tax API",
    api,
    ["Map the tax codes", "Backfill last quarter", "Switch the flag"],
    1,
  )
  task("修复结账页面在移动端的布局问题", shop, ["复现问题", "调整网格断点", "回归测试", "发布"], 3)
  task(
    "Find out why the nightly search index build takes four times longer since the upgrade",
    site,
    ["Profile one build"],
    0,
  )
  ledge(
    "park",
    task("Single sign-on for the admin", shop, [], 0),
    "Waiting for the identity provider's sandbox",
  )
  task("Drop the legacy CSV export", api, ["Announce it"], 0, "--backlog")
  ledge("done", task("Upgrade to Postgres 18", api, ["Rehearse on staging"], 1))
  ledge("week", "add", "Review the refund policy change", "--day", "today")
  ledge(
    "week",
    "add",
    "Demo retries to support",
    "--day",
    "thu",
    "--task",
    retry,
    "--desc",
    "Bring last week's failure numbers.",
  )
  ledge("week", "add", "Renew the staging certificate")

  for (const [id, days] of Object.entries({ "single-sign-on": 9, "drop-the-legacy": 41, "upgrade-to": 2 })) {
    const { file } = box.json("open", id)
    box.write(file, box.read(file).replace(/^updated: .*/m, `updated: ${ago(days)}`))
  }

  box.git(shop, "switch", "-qc", "webhook-retries")
  commitAt(shop, 0.2, "Add the deliveries table")
  commitAt(shop, 0.1, "Back off with jitter")
  box.write(`${shop}/README.md`, "Changed\n")
  box.write(`${shop}/worker.ts`, "")
  box.git(api, "switch", "-qc", "tax-codes")
  commitAt(api, 3, "Map tax codes by region")
  utimesSync(box.write(`${site}/draft.md`, ""), new Date(ago(80)), new Date(ago(80)))
  fillDemoTeam(box)
  fillDemoHistory(box, [shop, api, site])
  ledge("sync")
  ledge("log", "add", "Cap retries at 24 hours, as the contract says", "--kind", "decision", "--task", retry)
  ledge("log", "add", "Billing sync", "--kind", "meeting", "--from", "yesterday 14:00", "--to", "14:45")

  const pull = (repo: string, branch: string, number: number, title: string, more: object) => {
    const url = `https://github.com/example/${basename(repo)}/pull/${number}`
    return { type: "pull", repo, branch, number, title, url, state: "open", ...more }
  }
  const outside = [
    pull(shop, "webhook-retries", 218, "Retry failed webhooks", { checks: "passing" }),
    pull(api, "tax-codes", 97, "Map tax codes by region", { checks: "failing" }),
    { type: "event", title: "Release day", start: ago(0).slice(0, 10) },
    {
      type: "event",
      title: "Payments design review",
      start: ago(-0.03),
      end: ago(-0.06),
      url: "https://meet.example.com/pay",
    },
  ]
  box.write("outside.json", JSON.stringify(outside))
  ledge("connectors", "add", "work", "cat outside.json")
  ledge("connectors", "run")

  box.hook("UserPromptSubmit", RETRY_SESSION, shop)
  const request = { hook_event_name: "PermissionRequest", session_id: "tax", cwd: api, tool_name: "Bash" }
  const stdin = JSON.stringify({ ...request, transcript_path: box.path("rollout-tax.jsonl") })
  box.must(["ledge", "hook"], { stdin, env: { TMUX_PANE: "%2" } })
}

/** Every view of the demo. The palette is opened over its route. */
export const demoRoutes = (box: Sandbox) => ({
  current: "/current",
  task: "/current/retry-failed-webhooks",
  backlog: "/backlog",
  pending: "/pending",
  repository: `/pending/${encodeURIComponent(box.path("code/shop"))}`,
  week: "/week",
  done: "/done",
  history: "/history",
  session: `/history/${RETRY_SESSION}`,
  stats: "/stats",
  log: "/log",
  team: "/team",
  shared: `/team/${SHARED_TASK}`,
  settings: "/settings",
  palette: "/current/retry-failed-webhooks",
})

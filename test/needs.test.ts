import { expect, test } from "bun:test"
import { utimesSync } from "node:fs"
import { makeReminder } from "@ledge/tray/reminders.ts"
import { notificationCommand } from "@ledge/tray/system/notification.ts"
import { type Sandbox, sandbox } from "./support/sandbox.ts"

const needsOf = (box: Sandbox) => box.json("next").needs.map(({ kind, title }) => `${kind}: ${title}`)
const statesOf = (box: Sandbox) => box.json("next").sessions.map(({ agent, state }) => `${agent} ${state}`)
const inMinutes = (minutes: number) => new Date(Date.now() + minutes * 60_000).toISOString()

test("a waiting agent is listed until it goes on, for each agent's own events", () => {
  const box = sandbox()
  const transcripts = { claude: "c/a.jsonl", codex: "x/rollout-a.jsonl", gemini: "chats/session-a.jsonl" }
  const send = (agent: string, event: string, more = {}) =>
    expect(box.hook(event, agent, ".", { transcript_path: box.path(transcripts[agent]), ...more })).toEqual({
      code: 0,
      stdout: "",
      stderr: "",
    })

  send("claude", "UserPromptSubmit")
  expect([statesOf(box), needsOf(box)]).toEqual([["claude working"], []])
  send("claude", "PermissionRequest", { tool_name: "Bash" })
  send("claude", "PostToolUse", { tool_name: "Read" })
  expect(box.json("next").needs).toMatchObject([
    { kind: "waiting", detail: "claude waits for permission to use Bash" },
  ])
  send("claude", "PostToolUse", { tool_name: "Bash" })
  send("codex", "PermissionRequest", { tool_name: "Bash" })
  send("gemini", "Notification", { notification_type: "ToolPermission" })
  expect(statesOf(box)).toEqual(["gemini permission", "codex permission", "claude working"])
  expect(box.ledge("status").stdout).toBe("2 agents waiting · 1 working\n")

  send("gemini", "AfterTool", { tool_name: "run_shell_command" })
  // An answer fires no hook, but the transcript grows.
  utimesSync(box.write(transcripts.codex, ""), new Date(inMinutes(1)), new Date(inMinutes(1)))
  send("claude", "Notification", { notification_type: "idle_prompt" })
  expect(statesOf(box).sort()).toEqual(["claude input", "codex working", "gemini working"])
  box.hook("SessionEnd", "claude", ".")
  expect(needsOf(box)).toEqual([])
})

test("an agent that dies no longer waits", async () => {
  const box = sandbox()
  const agent = box.spawn(["sleep", "60"])
  const stdin = JSON.stringify({
    hook_event_name: "PermissionRequest",
    session_id: "a",
    cwd: "/code/shop",
    tool_name: "AskUserQuestion",
  })
  box.must(["ledge", "hook"], { stdin, env: { LEDGE_AGENT_PID: String(agent.pid), TMUX_PANE: "%3" } })
  expect(box.json("next").needs).toMatchObject([
    { title: "shop", action: { command: "tmux switch-client -t %3" } },
  ])
  agent.kill("SIGKILL")
  await agent.exited
  expect(box.json("next")).toMatchObject({ needs: [], sessions: [] })
})

test("every kind of need is ranked in one list, with an action that works", () => {
  const box = sandbox()
  const repo = box.repo("code/shop")
  box.git(repo, "switch", "-qc", "old;work")
  box.must(["git", "commit", "--allow-empty", "-qm", "Old"], {
    cwd: repo,
    env: { GIT_COMMITTER_DATE: inMinutes(-3000), GIT_AUTHOR_DATE: inMinutes(-3000) },
  })
  box.commit(box.repo("code/fresh"), { "a.txt": "" })
  const task = (id: string, fields: string) =>
    box.write(`.ledge/tasks/${id}.md`, `---\ntitle: ${id}\n${fields}\n---\n`)
  task("late", "planned: 2020-01-01")
  task("quiet", "updated: 2020-01-01T00:00:00Z")
  task("parked", "status: backlog\nupdated: 2020-01-01T00:00:00Z")
  task("shipped", `repo: ${repo}\nbranch: shipped`)
  const pull = (title: string, more: object) => ({
    type: "pull",
    repo,
    branch: title,
    title,
    url: `https://example.com/${title}`,
    state: "open",
    ...more,
  })
  const items = [
    { type: "notice", title: "Disk" },
    pull("shipped", { state: "merged" }),
    pull("fine", { checks: "passing" }),
    pull("theirs", { reviewRequested: true, checks: "failing" }),
    pull("redo", { review: "changes_requested" }),
    pull("red", { checks: "failing" }),
    { type: "event", title: "Soon", start: inMinutes(9) },
    { type: "event", title: "Later", start: inMinutes(90) },
  ]
  box.json("config", "set", "connectors.all.command", `cat ${box.write("items.json", JSON.stringify(items))}`)
  box.json("connectors", "run")
  expect(needsOf(box)).toEqual([
    "meeting: Soon",
    "checks: red",
    "changes: redo",
    "review: theirs",
    "overdue: late",
    "unpushed: shop",
    "merged: shipped",
    "stalled: quiet",
    "notice: Disk",
  ])
  expect(box.ledge("status").stdout).toBe("9 need you\n")
  for (const { action } of box.json("next").needs.slice(5, 8)) box.must(["sh", "-c", action.command])
  expect(needsOf(box).slice(4)).toEqual(["overdue: late", "notice: Disk"])
})

test("a snoozed row stays away until its time, or until it arises anew", () => {
  const box = sandbox()
  box.json("add", "Pay $(rent) 100%", "--repo", ".")
  box.json("when", "pay", "2020-01-01")
  expect(box.ledge("status").stdout).toBe("Pay ＄(rent) 100％ · 1 needs you\n")
  const [{ id }] = box.json("next").needs
  box.json("snooze", id, "2h")
  expect(box.json("next")).toMatchObject({ needs: [], snoozed: [{ id }] })
  box.json("when", "pay", "2020-01-02")
  expect(needsOf(box)).toHaveLength(1)
  box.json("undo")
  box.write(".ledge/snoozed.json", JSON.stringify({ [id]: inMinutes(-1) }))
  expect(box.json("status").needs).toBe(1)
  expect([box.ledge("snooze", "nope").code, box.ledge("snooze", id, "yesterday").code]).toEqual([2, 1])
})

test("the tray tells of each long wait once, and the words stay text", () => {
  const due = makeReminder()
  const needs = [{ id: "a", sessionId: "s", at: new Date(0).toISOString() }, { id: "b" }]
  expect([60_000, 120_000, 130_000].map((now) => due(needs, 2, now).length)).toEqual([0, 1, 0])
  expect(makeReminder()(needs, 0, 1e9)).toEqual([])
  const title = `-"'$(x)`
  expect(notificationCommand("linux", title, "<b>").slice(-3)).toEqual(["--", title, "&lt;b&gt;"])
  expect(notificationCommand("darwin", title, "").slice(-3)).toEqual(["--", title, ""])
  expect(notificationCommand("win32", title, "").join()).not.toContain("$(x)")
})

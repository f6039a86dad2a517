import { expect, test } from "bun:test"
import { chmodSync, existsSync, rmSync } from "node:fs"
import { eventually, startPanel } from "./support/panel.ts"
import { ask } from "./support/panel-request.ts"
import { type Sandbox, sandbox } from "./support/sandbox.ts"
import { lacks } from "./support/system.ts"

const TITLE = `Fix "it" $(touch pwned); \`touch pwned\` it's 修复`
const FOLDER = `code/it's a "shop" $(touch pwned);`

/** In place of each agent, a program that records its folder, name and arguments. */
const prepared = () => {
  const box = sandbox()
  const record = `printf '%s\\0' "$(pwd -P)" "\${0##*/}" "$@" > "$HOME/ran.tmp"; mv "$HOME/ran.tmp" "$HOME/ran"`
  chmodSync(box.write("recorder", `#!/bin/sh\n${record}\nexit \${CODE:-0}\n`), 0o755)
  box.provide("mv")
  for (const agent of ["claude", "codex"]) box.provide(agent, box.path("recorder"))
  const repo = box.repo(FOLDER)
  return { box, repo, id: box.json("add", TITLE, "--repo", repo).id }
}

const lastRun = async (box: Sandbox) => {
  await eventually(() => existsSync(box.path("ran")))
  const words = box.read("ran").split("\0").slice(0, -1)
  rmSync(box.path("ran"))
  expect(existsSync(box.path("pwned"))).toBe(false)
  return words
}

const briefed = (folder: string) => [
  folder,
  "claude",
  "--session-id",
  expect.stringMatching(/^[0-9a-f-]{36}$/),
  expect.stringContaining(TITLE),
]

test("a task starts a briefed, linked session, which is then resumed until --new", async () => {
  const { box, repo, id } = prepared()
  expect(box.run(["ledge", "resume", id], { env: { CODE: "7" } })).toMatchObject({ code: 7, stdout: "" })
  const first = await lastRun(box)
  expect(first).toEqual(briefed(repo))
  const session = first[3]
  expect(box.json("show", id).sessions).toEqual([session])

  box.hook("SessionStart", session, repo, { transcript_path: box.write("transcript.jsonl", "") })
  for (const wanted of [id, session]) {
    box.must(["ledge", "resume", wanted])
    expect(await lastRun(box)).toEqual([repo, "claude", "--resume", session])
    expect(box.json("resume", wanted, "--new").command[1]).toBe("--session-id")
  }

  const file = `.ledge/sessions/${session}.json`
  box.write(file, JSON.stringify({ ...JSON.parse(box.read(file)), lastActivity: "2020-01-01T00:00:00Z" }))
  expect(box.json("resume", id).command[1]).toBe("--session-id")
  expect(box.json("show", id).sessions).toEqual([session])
})

test("a session goes back to its own agent, and a branch to its worktree", async () => {
  const { box, repo, id } = prepared()
  box.hook("SessionStart", "thread-1", repo, { transcript_path: box.write("rollout-1.jsonl", "") })
  box.must(["ledge", "resume", "thread-1"])
  expect(await lastRun(box)).toEqual([repo, "codex", "resume", "thread-1"])

  box.git(repo, "worktree", "add", "-qb", "retry", box.path("side"))
  box.json("edit", id, "--branch", "retry")
  expect(box.json("resume", id, "--new").folder).toBe(box.path("side"))
})

test("what cannot start is refused with its cause, and links nothing", () => {
  const { box, repo, id } = prepared()
  expect(box.ledge("resume", "ghost").code).toBe(2)
  box.json("config", "set", "claude.command", "no-such-claude")
  expect(box.ledge("resume", id)).toMatchObject({ code: 1, stderr: expect.stringContaining("not on PATH") })
  rmSync(repo, { recursive: true })
  expect(box.ledge("resume", id)).toMatchObject({ code: 1, stderr: expect.stringContaining("no longer") })
  expect(box.json("show", id).sessions).toEqual([])
})

test("Open in Claude runs through a command template, or gives the command to copy", async () => {
  const { box, repo, id } = prepared()
  await using panel = await startPanel(box)
  const command = `ledge resume --new ${id}`
  const launchWith = (terminal: string) => {
    box.json("config", "set", "terminal", terminal)
    return ask(panel, "launch", { id, isFresh: true })
  }
  for (const template of ["env -u LEDGE_HOME -u PATH /usr/bin/env {command}", `sh -c "cd / && {command}"`]) {
    expect((await launchWith(template)).failure).toBeUndefined()
    expect(await lastRun(box)).toEqual(briefed(repo))
  }
  expect(box.json("show", id).sessions).toHaveLength(2)

  const failed = await launchWith("no-such-terminal")
  expect(failed.failure).toContain("no-such-terminal did not start")
  expect(failed.command.replaceAll("'", "")).toBe(command)
  expect((await launchWith(`sh -c "exit 3" {command}`)).failure).toContain("code 3")
  box.must(["sh", "-c", failed.command])
  expect(await lastRun(box)).toEqual(briefed(repo))
})

test.skipIf(lacks("tmux"))("Open in Claude opens a tmux window", async () => {
  const { box, repo, id } = prepared()
  box.provide("tmux")
  Object.assign(box.env, { TMUX_TMPDIR: box.env.TMPDIR, SHELL: "/bin/sh" })
  box.json("config", "set", "terminal", "tmux")
  box.must(["tmux", "-f", "/dev/null", "new-session", "-d", "sleep 60"])
  using _ = { [Symbol.dispose]: () => void box.run(["tmux", "kill-server"]) }
  await using panel = await startPanel(box)
  expect((await ask(panel, "launch", { id, isFresh: true })).failure).toBeUndefined()
  expect(await lastRun(box)).toEqual(briefed(repo))
})

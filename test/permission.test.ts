import { expect, test } from "bun:test"
import { CODEX_CONFIG, trustHooks, withClaude, withCodex } from "./support/clients.ts"
import { mockModel } from "./support/mock-model.ts"
import { eventually } from "./support/panel.ts"
import type { Sandbox } from "./support/sandbox.ts"
import { lacks } from "./support/system.ts"
import { openaiAskingLeave } from "./support/vendors/openai.ts"

const SCRIPTS = [
  { prompt: "Job one", commands: ["touch one"], reply: "Made one." },
  { prompt: "Job two", commands: ["touch two; sh hold.sh"], reply: "Made two." },
]

const prepare = async (box: Sandbox) => {
  const cwd = box.repo("code/shop")
  box.write(`${cwd}/hold.sh`, "until [ -e go ]; do sleep 0.1; done")
  box.json("add", "Retry webhooks", "--repo", cwd)
  box.json("config", "set", "summariser.provider", "none")
  expect(await box.runAsync(["ledge", "setup", "--yes"])).toMatchObject({ code: 0 })
  return cwd
}

/** Refuses one request and grants the next, in the agent's own terminal interface. */
const refuseThenGrant = async (box: Sandbox, cwd: string, command: string, whileRunning?: string) => {
  box.provide("tmux")
  box.env.TMUX_TMPDIR = box.env.TMPDIR
  const tmux = (...args: string[]) => box.must(["tmux", "-f", "/dev/null", ...args], { cwd })
  const until = (look: () => unknown) =>
    eventually(look).catch(() => {
      throw new Error(`${JSON.stringify(box.json("next"))}\n${tmux("capture-pane", "-p")}`)
    })
  const shows = (text: RegExp) => until(() => text.test(tmux("capture-pane", "-p")))
  const becomes = (state: string) => until(() => box.json("next").sessions[0]?.state === state)
  const asks = async () => {
    await until(isAsking)
    await becomes("permission")
    expect(box.ledge("next").stdout).toMatch(
      /Retry webhooks .* permission to use Bash.*\n.*switch-client -t %0/,
    )
  }
  // Both clients ignore keys for a moment after a request or a paste.
  const pressUntil = (key: string, look: () => unknown) =>
    until(async () => {
      await Bun.sleep(300)
      return look() || void tmux("send-keys", key)
    })
  const isAsking = () => /Do you want to proceed|Would you like to run/.test(tmux("capture-pane", "-p"))

  tmux("new-session", "-d", "-x", "120", "-y", "40", `${command} 'Job one'`)
  using _ = { [Symbol.dispose]: () => void box.run(["tmux", "kill-server"]) }
  await asks()
  await pressUntil("Escape", () => !isAsking())
  await becomes("idle")
  expect(box.json("next").needs).toEqual([])

  tmux("send-keys", "-l", "Job two")
  await shows(/Job two/)
  await Bun.sleep(300)
  tmux("send-keys", "Enter")
  await asks()
  await pressUntil("Enter", () => !isAsking())
  if (whileRunning) await becomes(whileRunning)
  box.write(`${cwd}/go`, "")
  await shows(/Made two/)
  await becomes("idle")
  tmux("kill-server")
  await eventually(() => box.json("next").sessions.length === 0)
}

test.skipIf(lacks("tmux"))(
  "Claude Code's request needs you only until it is refused or granted",
  async () => {
    using model = mockModel(SCRIPTS)
    const box = withClaude(model)
    const cwd = await prepare(box)
    box.write(
      ".claude.json",
      JSON.stringify({
        hasCompletedOnboarding: true,
        customApiKeyResponses: { approved: ["mock"] },
        projects: { [cwd]: { hasTrustDialogAccepted: true } },
      }),
    )
    await refuseThenGrant(box, cwd, "claude --permission-mode default", "working")
  },
)

test.skipIf(lacks("tmux"))("Codex's request needs you only until it is refused or has run", async () => {
  using model = mockModel(SCRIPTS, openaiAskingLeave)
  const box = withCodex(model)
  const cwd = await prepare(box)
  await trustHooks(box)
  // With a model that it does not know, Codex offers no newer one.
  const settings = box.read(CODEX_CONFIG).replace("gpt-5.5", "scripted")
  box.write(CODEX_CONFIG, `${settings}\n[projects."${cwd}"]\ntrust_level = "trusted"\n`)
  await refuseThenGrant(box, cwd, "codex --no-daemon -a on-request -s read-only")
})

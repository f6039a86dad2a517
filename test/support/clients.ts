import { join } from "node:path"
import type { mockModel } from "./mock-model.ts"
import { claudeCode, codexCli } from "./packages.ts"
import { type Sandbox, sandbox } from "./sandbox.ts"

type Model = ReturnType<typeof mockModel>

export const withClaude = (model: Model) => {
  const box = sandbox()
  box.provide("claude", claudeCode())
  Object.assign(box.env, model.env, { SHELL: join(box.bin, "bash") })
  return box
}

export const CODEX_CONFIG = ".codex/config.toml"

export const withCodex = (model: Model) => {
  const box = sandbox()
  box.provide("node")
  box.provide("codex", codexCli())
  Object.assign(box.env, model.env)
  box.write(
    CODEX_CONFIG,
    `# My settings
model = "gpt-5.5"
model_provider = "mock"
approval_policy = "never"
sandbox_mode = "danger-full-access"
allow_login_shell = false
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false

[model_providers.mock]
name = "mock"
base_url = "${model.url}/v1"
env_key = "MOCK_API_KEY"
wire_api = "responses"

[features]
daemon_auto_start = false
daemon_updates = false
apps = false
remote_plugin = false
shell_snapshot = false
`,
  )
  return box
}

/** Gives the answer that Codex's terminal UI would, through the same server. */
export const trustHooks = async (box: Sandbox) => {
  const server = Bun.spawn(["codex", "app-server"], {
    cwd: box.home,
    env: box.env,
    stdin: "pipe",
    stderr: "ignore",
  })
  const output = server.stdout.pipeThrough(new TextDecoderStream()).getReader()
  let received = ""
  const ask = async (method: string, params: object) => {
    server.stdin.write(`${JSON.stringify({ id: method, method, params })}\n`)
    for (;;) {
      const lines = received.split("\n").slice(0, -1)
      const answer = lines.map((line) => JSON.parse(line)).find(({ id }) => id === method)
      if (answer) return answer.result
      const { value, done } = await output.read()
      if (done) throw new Error(`Codex did not answer ${method}`)
      received += value
    }
  }
  await ask("initialize", { clientInfo: { name: "test", version: "0" } })
  const { hooks } = (await ask("hooks/list", { cwds: [] })).data[0]
  const value = Object.fromEntries(hooks.map(({ key, currentHash }) => [key, { trusted_hash: currentHash }]))
  await ask("config/batchWrite", { edits: [{ keyPath: "hooks.state", value, mergeStrategy: "upsert" }] })
  server.stdin.end()
  await server.exited
}

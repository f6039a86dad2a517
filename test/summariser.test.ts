import { describe, expect, test } from "bun:test"
import { chmodSync, existsSync, readdirSync, rmSync } from "node:fs"
import { join } from "node:path"
import { defaultSettings } from "@ledge/core/config/settings.ts"
import { decodeAnswer } from "@ledge/core/summariser/answer.ts"
import { chooseProvider } from "@ledge/core/summariser/choose-provider.ts"
import { pausedUntil } from "@ledge/core/summariser/usage.ts"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { mockModel } from "./support/mock-model.ts"
import { claudeCode } from "./support/packages.ts"
import { sandbox } from "./support/sandbox.ts"

const ASK = join(import.meta.dir, "support/ask.ts")
const USAGE = ".ledge/summariser.json"
const TOKEN = `ghp_${"a1B2c3".repeat(6)}`
const TITLE = '{"title":"Retries"}'

const configure = (box, summariser, privacy = {}) =>
  box.write(".ledge/config.json", JSON.stringify({ summariser, privacy }))

const ask = async (box, question = {}) => {
  const { stdout, stderr } = await box.runAsync(["bun", ASK, JSON.stringify(question)])
  expect(stderr).toBe("")
  return JSON.parse(stdout)
}

const modelChecks = (box) =>
  JSON.parse(box.ledge("doctor", "--json").stdout).filter(({ subject }) => subject === "Model")

const chat = (content, more = {}) =>
  Response.json({ choices: [{ message: { content }, finish_reason: "stop", ...more }] })

/** A server on loopback, and a sandbox whose summariser points at it. */
const endpoint = (respond, settings = {}) => {
  const requests = []
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    fetch: async (request) => {
      const seen = {
        path: new URL(request.url).pathname,
        headers: request.headers.toJSON(),
        body: await request.json(),
      }
      requests.push(seen)
      return respond(seen)
    },
  })
  const [box, url] = [sandbox(), server.url.origin]
  const summariser = { provider: "openai", model: "small", baseUrl: `${url}/`, ...settings }
  configure(box, summariser)
  return { box, url, summariser, requests, [Symbol.dispose]: () => void server.stop(true) }
}

describe("HTTP providers", () => {
  test("OpenAI-compatible: a strict schema and a redacted prompt, with no key or proxy that was not asked for", async () => {
    using proxy = endpoint(() => chat(TITLE))
    using api = endpoint(() => chat('Here:\n```json\n{"title":"Retries","note":null}\n```\nDone.'))
    Object.assign(api.box.env, { OPENAI_API_KEY: "for-openai-only", HTTP_PROXY: proxy.url })
    const outcome = await ask(api.box, { agents: ["claude", "gemini"], prompt: `Used ${TOKEN} today` })
    expect(outcome).toEqual({ answer: { title: "Retries" }, model: "small" })
    const [{ path, headers, body }] = api.requests
    expect([path, headers.authorization, proxy.requests]).toEqual(["/chat/completions", undefined, []])
    expect(body.messages[1].content).toMatch(/^Used \W*redacted\W* today$/i)
    expect(body.response_format).toMatchObject({
      type: "json_schema",
      json_schema: {
        strict: true,
        schema: { required: ["title", "note", "ticks"], additionalProperties: false },
      },
    })
  })

  test("Anthropic: the key in its header, only supported keywords, and only a finished answer", async () => {
    const reasons = ["end_turn", "max_tokens"]
    const content = [
      { type: "thinking", thinking: "{" },
      { type: "text", text: TITLE },
    ]
    using api = endpoint(() => Response.json({ content, stop_reason: reasons.shift() }), {
      provider: "anthropic",
      apiKeyEnv: "MY_KEY",
    })
    expect((await ask(api.box)).Refused).toContain("MY_KEY is not set")
    api.box.env.MY_KEY = "sesame"
    expect((await ask(api.box)).answer).toEqual({ title: "Retries" })
    expect(api.requests[0]).toMatchObject({
      path: "/v1/messages",
      headers: { "x-api-key": "sesame", "anthropic-version": "2023-06-01" },
      body: { system: "Name the work.", output_config: { format: { type: "json_schema" } } },
    })
    expect(JSON.stringify(api.requests[0].body)).not.toMatch(/"(maxLength|minimum)"/)
    expect((await ask(api.box)).SystemFailure).toContain("max_tokens")
  })

  test("Ollama: the context fits the prompt, and a renamed cloud model sees no transcript unasked", async () => {
    let shown = {}
    using api = endpoint(
      ({ path }) => Response.json(path === "/api/show" ? shown : { message: { content: TITLE } }),
      {
        provider: "ollama",
      },
    )
    expect((await ask(api.box, { prompt: "word ".repeat(12_000) })).answer).toEqual({ title: "Retries" })
    expect(api.requests[1]).toMatchObject({
      path: "/api/chat",
      body: { stream: false, format: { required: ["title"] }, options: { num_ctx: 32_768 } },
    })
    shown = { remote_host: "https://cloud.invalid" }
    expect((await ask(api.box)).SystemFailure).toContain("allowRemotePromptTransfer")
    expect(api.requests.slice(2).map(({ body }) => body)).toEqual([{ model: "small" }])
    configure(api.box, api.summariser, { allowRemotePromptTransfer: true })
    expect((await ask(api.box, { isOnDemand: true })).answer).toBeDefined()
  })

  test("a key reaches no error, file or redirect's target", async () => {
    using elsewhere = endpoint(() => chat(TITLE))
    const replies = [
      Response.json({ error: { message: "Who is sesame?" } }, { status: 401 }),
      Response.redirect(elsewhere.url, 307),
    ]
    using api = endpoint(() => replies.shift(), { apiKeyEnv: "MY_KEY" })
    api.box.env.MY_KEY = "sesame"
    expect((await ask(api.box)).SystemFailure).toEndWith("HTTP 401: Who is [key]?")
    expect(api.requests[0].headers.authorization).toBe("Bearer sesame")
    expect(api.box.read(USAGE)).not.toContain("sesame")
    expect((await ask(api.box, { isOnDemand: true })).SystemFailure).toContain("redirects are not followed")
    expect(elsewhere.requests).toEqual([])
    const pasted = api.box.ledge("config", "set", "summariser.apiKeyEnv", "sk-sesame")
    expect(pasted).toMatchObject({ code: 1, stderr: expect.not.stringContaining("sesame") })
  })

  test.each([
    ["is not JSON", () => chat("I would rather not.")],
    ["does not fit its schema", () => chat('{"title":7}')],
    ["no such commit", () => chat('{"title":"Invented"}')],
    ["cut off (length)", () => chat(TITLE, { finish_reason: "length" })],
    ["refused: No.", () => chat(null, { message: { refusal: "No." } })],
    ["over the limit", () => chat("x".repeat(2 ** 21))],
    ["no answer after", () => new Promise(() => {}), { timeoutSeconds: 0.2 }],
  ])("a failure names its cause: %s", async (cause, respond, settings = {}) => {
    using api = endpoint(respond, settings)
    expect((await ask(api.box)).SystemFailure).toContain(cause)
    expect(JSON.parse(api.box.read(USAGE))).toMatchObject({ calls: 1, failuresInARow: 1 })
  })
})

test("a misfit is blamed on its own field, not on a null that is allowed", () => {
  const schema = Schema.Struct({ taskId: Schema.NullOr(Schema.String), title: Schema.String })
  const { message } = Effect.runSync(Effect.flip(decodeAnswer('{"taskId":null}', schema, { codec: schema })))
  expect(message).toContain("title")
  expect(message).not.toContain("taskId")
})

describe("limits", () => {
  test("processes take turns, each is counted before its call, and the cap holds until the next day", async () => {
    const counted = []
    using api = endpoint(
      async () => {
        await Bun.sleep(100)
        counted.push(JSON.parse(api.box.read(USAGE)).calls)
        return chat(TITLE)
      },
      { dailyCap: 3 },
    )
    const outcomes = await Promise.all(Array.from({ length: 6 }, () => ask(api.box)))
    expect(counted).toEqual([1, 2, 3])
    expect(outcomes.filter(({ Refused }) => Refused?.includes("cap of 3"))).toHaveLength(3)
    rmSync(api.box.path(".ledge/cache"), { recursive: true })
    expect((await ask(api.box, { isOnDemand: true })).Refused).toContain("cap of 3")
    api.box.write(USAGE, JSON.stringify({ ...JSON.parse(api.box.read(USAGE)), day: "2020-01-01" }))
    expect((await ask(api.box)).answer).toBeDefined()
  })

  test("a failure pauses calls and shows in doctor, until a person's own call succeeds", async () => {
    const replies = [new Response("Overloaded", { status: 503 })]
    using api = endpoint(() => replies.shift() ?? chat(TITLE))
    await ask(api.box)
    expect((await ask(api.box)).Refused).toMatch(/paused until .*Overloaded/)
    expect(modelChecks(api.box)).toMatchObject([
      { state: "ok", detail: expect.stringContaining("1 of 50 calls today") },
      { state: "warning", detail: expect.stringContaining("HTTP 503: Overloaded") },
    ])
    expect((await ask(api.box, { isOnDemand: true })).answer).toBeDefined()
    expect((await ask(api.box)).answer).toBeDefined()
    expect(modelChecks(api.box)).toMatchObject([{ state: "ok" }, { state: "ok" }])
  })

  test("the pause doubles up to an hour, and a clock set back does not prolong it", () => {
    const lastFailure = { at: "2026-03-02T09:00:00Z", cause: "" }
    const start = Date.parse(lastFailure.at)
    const minutes = (failuresInARow) =>
      (Date.parse(pausedUntil({ failuresInARow, lastFailure }, start)) - start) / 60_000
    expect([1, 2, 3, 7, 5000].map(minutes)).toEqual([1, 2, 4, 60, 60])
    for (const now of [start - 1, start + 60_000])
      expect(pausedUntil({ failuresInARow: 1, lastFailure }, now)).toBeUndefined()
  })
})

describe("who may see a transcript", () => {
  // Choosing a provider calls nothing. Any variable that is set will do as the key.
  const choose = (summariser, agents, privacy = {}) => {
    const defaults = defaultSettings()
    const settings = {
      claude: { command: process.execPath },
      summariser: { ...defaults.summariser, model: "small", apiKeyEnv: "NODE_ENV", ...summariser },
      privacy: { ...defaults.privacy, ...privacy },
    }
    return () => chooseProvider(settings, agents)
  }

  test.each([
    [{ provider: "claude" }, ["claude"]],
    [{ provider: "anthropic" }, ["claude"]],
    [{ provider: "openai" }, ["codex"]],
    [{ provider: "openai", baseUrl: "https://api.openai.com.invalid/v1" }, []],
    [{ provider: "openai", baseUrl: "https://127.0.0.1.invalid" }, []],
    [{ provider: "openai", baseUrl: "http://[::1]:1/v1" }, ["claude", "codex", "gemini"]],
    [{ provider: "openai", baseUrl: "http://localhost:1/v1", model: "big:cloud" }, []],
    [{ provider: "ollama" }, ["claude", "codex", "gemini"]],
    [{ provider: "ollama", model: "gpt-oss:120b-cloud" }, []],
  ])("%j sees %j unasked", (summariser, trusted) => {
    expect(choose(summariser, [])).not.toThrow()
    for (const agent of ["claude", "codex", "gemini"]) {
      if (trusted.includes(agent)) expect(choose(summariser, [agent])).not.toThrow()
      else expect(choose(summariser, [...trusted, agent])).toThrow("allowRemotePromptTransfer")
      expect(choose(summariser, [agent], { allowRemotePromptTransfer: true })).not.toThrow()
    }
  })

  test("each other refusal names its setting", () => {
    expect(choose({ provider: "none" }, [])).toThrow("summariser.provider is none")
    expect(choose({}, ["gemini"], { allowRemotePromptTransfer: true })).toThrow("set summariser.provider")
    expect(choose({}, ["claude"], { capturePrompts: false })).toThrow("capturePrompts")
    expect(choose({ provider: "ollama", model: "" }, [])).toThrow("summariser.model")
    expect(choose({ provider: "openai", baseUrl: "http://models.invalid" }, [])).toThrow("unencrypted")
  })
})

describe("a client that misbehaves", () => {
  const until = async (condition) => {
    while (!condition()) await Bun.sleep(20)
  }

  const isRunning = (pid) =>
    /^[^Z]/.test(Bun.spawnSync(["ps", "-o", "stat=", "-p", pid]).stdout.toString().trim())

  /** A `claude` that starts a grandchild, which ignores SIGTERM, and then runs `rest`. */
  const withClient = (rest, settings = {}) => {
    const box = sandbox()
    const script = `#!/bin/sh\ntrap '' TERM\nenv > ~/env\nsleep 600 &\necho $$ $! > ~/pids\n${rest}\n`
    chmodSync(box.write(join(box.bin, "claude"), script), 0o755)
    configure(box, settings)
    const pids = () => (existsSync(box.path("pids")) ? (box.read("pids").match(/\d+/g) ?? []) : [])
    const allEnded = async () => {
      expect(pids()).toHaveLength(2)
      await until(() => !pids().some(isRunning))
    }
    return { box, pids, allEnded }
  }

  test("is killed with its grandchild at the deadline, having run outside the session", async () => {
    const { box, allEnded } = withClient("wait", { timeoutSeconds: 2 })
    Object.assign(box.env, { CLAUDE_CODE_SESSION_ID: "outer-session", CODEX_THREAD_ID: "outer-session" })
    expect((await ask(box)).SystemFailure).toContain("stopped after 2 seconds")
    await allEnded()
    expect(box.read("env")).toContain("LEDGE_CAPTURE=1")
    expect(box.read("env")).toContain(`PWD=${box.env.TMPDIR}/ledge-summariser-`)
    expect(box.read("env")).not.toContain("outer-session")
    expect(readdirSync(box.env.TMPDIR).filter((name) => name.startsWith("ledge-"))).toEqual([])
  })

  test.each(["SIGTERM", "SIGKILL"])("does not outlive a Ledge that gets %s", async (signal) => {
    const { box, pids, allEnded } = withClient("wait")
    const ledge = box.spawn(["bun", ASK])
    await until(() => pids().length > 0)
    expect(pids().map(isRunning)).toEqual([true, true])
    ledge.kill(signal)
    await allEnded()
    expect(JSON.parse(box.read(USAGE)).calls).toBe(1)
  })

  test.each([
    ["over the limit", "cat /dev/zero"],
    ["Not logged in", `echo '{"subtype":"success","is_error":true,"result":"Not logged in"}'`],
    ["Update Claude Code", `echo "error: unknown option '--safe-mode'" >&2; exit 1`],
  ])("leaves no process behind: %s", async (cause, rest) => {
    const { box, allEnded } = withClient(rest)
    expect((await ask(box, { prompt: "unread ".repeat(15_000) })).SystemFailure).toContain(cause)
    await allEnded()
  })
})

test("the real `claude -p` answers with no tool, hook, instruction file, attachment or transcript", async () => {
  let answer = { title: "Retries", ticks: [2] }
  using model = mockModel([], undefined, () => answer)
  const box = sandbox()
  box.provide("claude", claudeCode())
  Object.assign(box.env, model.env)
  expect(box.ledge("setup").stderr).toMatch(/haiku through Claude Code.*at most 50 calls a day/)
  const hook = [{ hooks: [{ type: "command", command: "touch ~/fired" }] }]
  box.write(
    ".claude/settings.json",
    JSON.stringify({ hooks: { SessionStart: hook, Stop: hook, SessionEnd: hook } }),
  )
  box.write(".claude/CLAUDE.md", "Marmalade")
  const prompt = `/clear was run on @${box.write("notes.txt", "Marmalade")} with ${TOKEN}`

  expect(await ask(box, { prompt })).toEqual({ answer, model: "haiku" })
  expect([model.questions.length, model.conversations.length]).toEqual([1, 0])
  expect(model.questions[0]).toContain("/clear was run")
  expect(model.questions[0]).not.toMatch(new RegExp(`Marmalade|${TOKEN}`))
  const request = JSON.parse(model.questions[0])
  expect(request.model).toContain("haiku")
  expect(request.tools.filter((tool) => !tool.defer_loading)).toMatchObject([{ name: "StructuredOutput" }])
  expect(existsSync(box.path("fired"))).toBe(false)
  expect(Object.keys(box.snapshot(".claude")).filter((file) => file.endsWith(".jsonl"))).toEqual([])

  answer = { rubbish: true }
  expect((await ask(box)).SystemFailure).toContain("valid structured output")
  expect(model.questions).toHaveLength(3)

  await box.runAsync(["claude", "-p", "Hello"])
  expect(existsSync(box.path("fired"))).toBe(true)
})

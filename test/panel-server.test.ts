import { afterAll, beforeAll, expect, test } from "bun:test"
import { statSync } from "node:fs"
import { type Push, Requests } from "@ledge/core/contract.ts"
import { eventually, startPanel } from "./support/panel.ts"
import { sandbox } from "./support/sandbox.ts"

const SECRET = "a-secret-in-the-settings"
const box = sandbox()
let panel: Awaited<ReturnType<typeof startPanel>>

beforeAll(async () => {
  box.write(
    ".ledge/config.json",
    JSON.stringify({
      terminal: `term ${SECRET}`,
      apiKey: SECRET,
      ui: { key: SECRET },
      scan: { key: SECRET },
    }),
  )
  for (const title of ["One", "Two"]) box.json("add", title)
  panel = await startPanel(box)
})
afterAll(() => panel.stop())

const send = (path: string, init: RequestInit = {}) => fetch(new URL(path, panel.url), init)
const post = (name: string, body: unknown, headers = {}) =>
  send(`/api/${name}`, {
    method: "POST",
    body: JSON.stringify(body),
    headers: { authorization: `Bearer ${panel.token}`, ...headers },
  })

/** The pushes as they come, or `undefined` when the socket is refused. */
const listen = (token: string, headers = {}) =>
  new Promise<{ pushes: Push[]; close: () => void } | undefined>((resolve) => {
    const socket = new WebSocket(`ws://${panel.url.host}/api/changes`, { protocols: [token], headers })
    const pushes: Push[] = []
    socket.onmessage = ({ data }) => {
      pushes.push(JSON.parse(data))
      resolve({ pushes, close: () => socket.close() })
    }
    socket.onclose = () => resolve(undefined)
  })

test("it is on loopback, and only its owner can read the token", () => {
  expect(panel.url.hostname).toBe("127.0.0.1")
  expect(panel.token).toMatch(/^[0-9a-f]{64}$/)
  const [file = ""] =
    Object.entries(box.snapshot(".ledge")).find(([, text]) => text.includes(panel.token)) ?? []
  expect(statSync(file).mode & 0o077).toBe(0)
})

test("every request and the socket need the token", async () => {
  const wrong = "0".repeat(64)
  for (const name of Object.keys(Requests)) {
    expect((await send(`/api/${name}`, { method: "POST", body: "{}" })).status).toBe(401)
    expect((await post(name, {}, { authorization: `Bearer ${wrong}` })).status).toBe(401)
  }
  expect(await listen(wrong)).toBeUndefined()
  expect((await post("task", { id: "one" })).status).toBe(200)
})

test("a foreign Host or Origin is refused, even with the token", async () => {
  const foreign = [
    { host: `rebound.example:${panel.url.port}` },
    { origin: "https://other.example" },
    { origin: "http://127.0.0.1" },
    { origin: "null" },
  ]
  for (const headers of foreign) {
    expect((await post("deleteTask", { id: "one" }, headers)).status).toBe(403)
    expect((await send("/", { headers })).status).toBe(403)
  }
  expect(await listen(panel.token, { origin: "https://other.example" })).toBeUndefined()
  expect((await post("task", { id: "one" }, { origin: panel.url.origin })).status).toBe(200)
})

test("every response has the strict policy, and none allows another origin", async () => {
  const preflight = { origin: "https://other.example", "access-control-request-method": "POST" }
  const responses = [
    await send("/"),
    await send("/missing"),
    await post("settings", {}),
    await send("/api/task", { method: "OPTIONS", headers: preflight }),
  ]
  for (const { headers } of responses) {
    expect([...headers.keys()].filter((name) => name.startsWith("access-control"))).toEqual([])
    expect(headers.get("content-security-policy")).toContain("default-src 'none'; script-src 'self';")
    expect(headers.get("content-security-policy")).toContain("frame-ancestors 'none'")
    expect(headers.get("content-security-policy")).not.toMatch(/unsafe|\*|https?:|data:/)
  }
})

test("no setting that names a program can be set", async () => {
  const before = box.read(".ledge/config.json")
  const attempts = { terminal: "other {command}", "claude.command": "other", claude: { command: "other" } }
  for (const [name, value] of Object.entries(attempts))
    expect((await post("setSetting", { name, value })).status).toBe(400)
  expect(box.read(".ledge/config.json")).toBe(before)
})

test("no answer holds the token or a setting that the panel does not show", async () => {
  const socket = await listen(panel.token)
  socket?.close()
  const answers = [await send("/"), await post("settings", {}), await post("task", { id: "one" })]
  const text = JSON.stringify([socket?.pushes, await Promise.all(answers.map((answer) => answer.text()))])
  expect(text).toContain("intervalMinutes")
  expect(text).not.toContain(SECRET)
  expect(text).not.toContain(panel.token)
})

test("a bad request is answered with its cause and changes nothing", async () => {
  const before = box.snapshot(".ledge/tasks")
  const cases: Array<[string, unknown, number, string]> = [
    ["addTask", { title: 3, status: "current" }, 400, "title"],
    ["addTask", { title: " ", status: "current" }, 400, "The title is empty."],
    ["task", { id: "../config" }, 404, "../config"],
    ["week", { week: "../config" }, 400, "../config"],
    ["addWeekItem", { week: "2026-W10", day: "soon", text: "x" }, 400, "is not a day"],
    ["rewrite", { id: "one", field: "title", was: "Stale", text: "Mine" }, 400, "changed elsewhere"],
    ["constructor", {}, 404, "no such route"],
  ]
  for (const [name, body, status, cause] of cases) {
    const response = await post(name, body)
    expect([response.status, await response.json()]).toEqual([
      status,
      { error: expect.stringContaining(cause) },
    ])
  }
  expect(box.snapshot(".ledge/tasks")).toEqual(before)
})

test("a push carries only the rows that changed", async () => {
  const { pushes = [], close } = (await listen(panel.token)) ?? {}
  expect(pushes[0]).toMatchObject({ ids: ["one", "two"], changed: [{ id: "one" }, { id: "two" }] })
  await post("addItem", { id: "two", text: "A step" })
  const push = await eventually(() => pushes.slice(1).find(({ changed }) => changed.length > 0))
  expect(push.changed).toMatchObject([{ id: "two", progress: { next: "A step" } }])
  expect(push.ids).toBeUndefined()
  close?.()
})

test("a port in use is named", async () => {
  const { code, stderr } = await box.runAsync(["ledge", "panel", "--no-open", "--port", panel.url.port])
  expect([code, stderr]).toEqual([1, expect.stringContaining(`Port ${panel.url.port} is in use`)])
})

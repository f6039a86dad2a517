import { afterAll, expect, test } from "bun:test"
import { readFileSync, truncateSync } from "node:fs"
import { join } from "node:path"
import { ROOT, sandbox } from "./support/sandbox.ts"

const APPLE = join(ROOT, "test/fixtures/calendars/apple.ics")
const TITLES = ["Flight", "Zoë's birthday", "Run"]
const [from, to] = ["2026-03-05T00:00:00+00:00", "2026-03-12T00:00:00+00:00"]
const INPUT = JSON.stringify({ version: 1, now: from, from, to, repos: [] })

const server = Bun.serve({
  hostname: "127.0.0.1",
  port: 0,
  fetch: ({ url, headers }) => {
    const text = readFileSync(APPLE, "utf8")
    if (url.includes("/moved/")) return Response.redirect(url.replace("moved", "ok"))
    if (url.includes("/gone/")) return new Response(url, { status: 404 })
    if (url.includes("/page/")) return new Response(`<html>Sign in to see ${url}`)
    if (url.includes("/loop/")) return Response.redirect(url)
    if (url.includes("/bomb/"))
      return new Response(Bun.gzipSync(new Uint8Array(51 * 2 ** 20)), {
        headers: { "content-encoding": "gzip" },
      })
    if (url.includes("/basic/") && headers.get("authorization") !== `Basic ${btoa("me:s3cret")}`)
      return new Response("", { status: 401 })
    if (!url.includes("/echo/")) return new Response(text)
    return new Response(
      text
        .replace("https://air.example.com/booking", url.replace("http", "webcal").replace("s3", "s\r\n 3"))
        .replace("Heathrow", url)
        .replace("FREQ=YEARLY", `FREQ=${url}`),
    )
  },
})
afterAll(() => server.stop(true))

const at = (kind: string) => `${server.url}${kind}/s3cret.ics?key=s3cret`
const box = sandbox()
const run = async (args: string[], env = {}, stdin = INPUT) => {
  const result = await box.runAsync(["ledge", "connectors", "builtin", "calendar", ...args], { stdin, env })
  expect(result.stdout + result.stderr).not.toMatch(/s3cret/i)
  const items = result.code === 0 ? JSON.parse(result.stdout) : []
  return { ...result, items, titles: items.map(({ title }) => title) }
}

test("files, URLs, variables and lists all work, and an event in several calendars is shown once", async () => {
  box.write("private/my urls", `\ufeff# Work\r\n${at("ok")}\r\n\r\nhome.ics\r\n`)
  box.write("private/home.ics", readFileSync(APPLE))
  const signedIn = at("basic").replace("//", "//me:s3cret@")
  const { titles } = await run([APPLE, at("moved"), signedIn, "env:WORK", "@~/private/my urls"], {
    WORK: at("ok"),
  })
  expect(titles).toEqual(TITLES)
})

test("a calendar that fails is a notice beside the others", async () => {
  const { items, titles } = await run([at("gone"), APPLE])
  expect(titles).toEqual(["Calendar 1 could not be read", ...TITLES])
  expect(items[0]).toMatchObject({ type: "notice", detail: expect.stringContaining("HTTP 404") })
})

test("when all fail it exits 1, with each cause and no address", async () => {
  truncateSync(box.write("huge.ics", ""), 51 * 2 ** 20)
  const cases = [
    [at("gone"), "HTTP 404"],
    [at("page"), "not iCalendar"],
    [at("loop"), "TooManyRedirects"],
    [at("bomb"), "over the limit of 50 MB"],
    ["huge.ics", "over the limit of 50 MB"],
    // webcal means https, which this server does not speak.
    [at("ok").replace("http", "webcal"), "the connection failed"],
    ["https://[s3cret", "not a valid URL"],
    [at("ok").replace("http://", ""), "no such file"],
    [`@${at("ok")}`, "no such file"],
    [`env:${at("ok")}`, "a variable's name"],
    ["env:UNSET", "$UNSET is empty or not set"],
  ]
  const { code, stdout, stderr } = await run(cases.map(([source]) => source))
  expect([code, stdout]).toEqual([1, ""])
  expect(stderr.trim().split("\n")).toEqual(cases.map(([, cause]) => expect.stringContaining(cause)))
})

test("a feed that quotes its own address does not give it away", async () => {
  const { items, titles } = await run([at("echo")])
  expect(titles).toEqual(["Flight", "Run", "Calendar 1 was read only in part"])
  expect(items[0].location).toBe("(private) Terminal 5")
})

test("with nothing on stdin it shows the coming week", async () => {
  box.write(
    "daily.ics",
    "BEGIN:VCALENDAR\nBEGIN:VEVENT\nDTSTART:20200101\nRRULE:FREQ=DAILY\nEND:VEVENT\nEND:VCALENDAR",
  )
  expect((await run(["daily.ics"], {}, "")).titles).toEqual(Array(7).fill("(No title)"))
})

test("bad usage and bad input are refused", async () => {
  expect((await run([])).stderr).toContain("Name a calendar")
  expect((await run([APPLE], {}, '{"version":2}')).stderr).toContain("Stdin is not a connector's input")
  expect((await run([APPLE], {}, INPUT.replace(to, "soon"))).stderr).toContain('"to" is not an instant')
  expect(box.ledge("connectors", "builtin", at("ok"))).toEqual({
    code: 1,
    stdout: "",
    stderr: "Name a built-in connector first: github or calendar.\n",
  })
})

test("through the runner, a private address stays out of the store", async () => {
  const own = sandbox()
  own.write(
    "daily.ics",
    "BEGIN:VCALENDAR\nBEGIN:VEVENT\nSUMMARY:Walk\nDTSTART:20200101\nRRULE:FREQ=DAILY\nEND:VEVENT\nEND:VCALENDAR",
  )
  own.write("urls", `${at("echo")}\n${at("gone")}\ndaily.ics\n`)
  own.must(["ledge", "connectors", "add", "calendar", "@~/urls"])
  const { code, stdout, stderr } = await own.runAsync(["ledge", "connectors", "run", "--json"])
  const stored = Object.values(own.snapshot(".ledge/cache/connectors")).join()
  expect(code).toBe(0)
  expect(stored).toContain("Walk")
  expect(stored).toContain("Calendar 1 (urls, line 2) could not be read")
  expect(stdout + stderr + stored + own.read(".ledge/config.json")).not.toMatch(/s3cret/i)
})

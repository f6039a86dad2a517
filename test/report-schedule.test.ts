import { expect, test } from "bun:test"
import { appendFileSync, existsSync, readFileSync, utimesSync } from "node:fs"
import { join } from "node:path"
import { answeringModel } from "./support/answering-model.ts"
import { eventually } from "./support/panel.ts"
import { ROOT, type Sandbox, sandbox } from "./support/sandbox.ts"
import { lacks } from "./support/system.ts"

/** A zone where it is now between 15:00 and 16:00, so that no test meets midnight or the hour of a report. */
const OFFSET = ((15 - new Date().getUTCHours() + 36) % 24) - 12
const dayAgo = (days: number) =>
  new Date(Date.now() + (OFFSET - 24 * days) * 3_600_000).toISOString().slice(0, 10)
const fileOf = (days: number) => `.ledge/reports/${dayAgo(days)}.md`

const work = (box: Sandbox, days: number, text = `Work of ${days} days ago`) => {
  const file = box.path(`.ledge/log/${dayAgo(days).slice(0, 7)}.md`)
  box.write(
    file,
    `${existsSync(file) ? box.read(file) : ""}## ${dayAgo(days)} 10:00 decision\n\n> ${text}\n\n`,
  )
}

const configure = (box: Sandbox, report: object) =>
  box.write(".ledge/config.json", JSON.stringify({ report }))

const desk = (report: object, ...workedDaysAgo: number[]) => {
  const box = sandbox()
  box.env.TZ = `Etc/GMT${OFFSET > 0 ? "-" : "+"}${Math.abs(OFFSET)}`
  configure(box, report)
  for (const days of workedDaysAgo) work(box, days)
  return box
}

const team = (command: string, more = {}) => ({ destinations: { team: { command, ...more } } })
const warnings = (box: Sandbox) =>
  JSON.parse(box.ledge("doctor", "--json").stdout).filter(
    ({ subject, state }: Record<string, string>) => subject === "Reports" && state === "warning",
  )

test("catching up writes the worked days that are over, and sends nothing unasked", () => {
  const box = desk(team("touch sent"), 0, 1, 3, 9)
  expect(box.ledge("report", "--pending").stdout).toBe(`${dayAgo(3)}\n${dayAgo(1)}\n`)
  expect(box.json("report", "--catch-up").saved).toEqual([3, 1].map((days) => box.path(fileOf(days))))
  expect(box.read(fileOf(3))).toContain("Work of 3 days ago")
  expect(box.ledge("report", "--catch-up")).toEqual({ code: 0, stdout: "", stderr: "" })
  expect(existsSync(box.path("sent"))).toBe(false)
  expect(box.ledge("report", "--catch-up", "--week", "last").code).toBe(1)
  expect(box.ledge("report", "--send", "taem").code).toBe(2)
})

test("an evening's report is completed after midnight, unless it was edited, and is not sent again", () => {
  const box = desk(
    { schedule: "daily", at: "13:00", send: ["team"], ...team("echo $LEDGE_REPORT >> sent") },
    0,
    1,
    2,
  )
  box.json("report", "--catch-up")
  appendFileSync(box.path(fileOf(2)), "My own words\n")
  for (const days of [1, 2]) {
    work(box, days, "Late work")
    const savedAt = new Date(Date.now() - days * 86_400_000)
    utimesSync(box.path(fileOf(days)), savedAt, savedAt)
  }
  expect(box.json("report", "--catch-up").saved).toEqual([box.path(fileOf(1))])
  expect(box.read(fileOf(1))).toContain("Late work")
  expect(box.read(fileOf(2))).toEndWith("My own words\n")
  expect(box.read("sent")).toBe([2, 1, 0].map((days) => `${dayAgo(days)}\n`).join(""))
})

test.skipIf(lacks("webhook"))(
  "the documented webhook gets one copy from racing processes, after a failure",
  async () => {
    const posts: object[] = []
    let status = 503
    using server = Bun.serve({
      hostname: "127.0.0.1",
      port: 0,
      fetch: async (request) => {
        posts.push({ status, key: request.headers.get("idempotency-key"), body: await request.text() })
        return new Response("", { status })
      },
    })
    const manual = readFileSync(join(ROOT, "docs/scheduled-reports.md"), "utf8")
    const box = desk(JSON.parse(manual.split("```json")[1].split("```")[0]).report, 0)
    work(box, 1, "修复 $(touch injected) 'quoted'")
    box.provide("curl")
    box.env.REPORT_WEBHOOK = `${server.url}hook`
    const catchUp = () => box.runAsync(["ledge", "report", "--catch-up"])

    expect((await catchUp()).code).toBe(1)
    expect(warnings(box)).toMatchObject([{ detail: expect.stringMatching(/not sent to team: exit 22.*503/) }])
    status = 200
    await catchUp()
    expect(posts).toHaveLength(1)

    const [delivery] = JSON.parse(box.read(".ledge/reports/.sent.json"))
    box.write(
      ".ledge/reports/.sent.json",
      JSON.stringify([{ ...delivery, triedAt: delivery.triedAt - 300_000 }]),
    )
    const racers = await Promise.all([catchUp(), catchUp(), box.runAsync(["ledge", "report", "--retry"])])
    expect(racers.map(({ code }) => code)).toEqual([0, 0, 0])
    expect(posts.slice(1)).toEqual([{ status: 200, key: dayAgo(1), body: box.read(fileOf(1)) }])
    expect(box.read(fileOf(1))).toContain("修复")
    expect(warnings(box)).toEqual([])
  },
)

test("a send that was killed is not repeated until asked, and the edited report is what goes", async () => {
  const box = desk(team("cat >> sent; [ -e quick ] || sleep 60"), 0)
  box.write(fileOf(0), "My own words\n")
  const child = box.spawn(["ledge", "report", "--send", "team"])
  await eventually(() => existsSync(box.path("sent")) && box.read("sent"))
  child.kill("SIGKILL")
  await child.exited
  box.write("quick", "")
  expect(box.json("report", "--retry").deliveries).toEqual([])
  expect(box.ledge("report", "--send", "team")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("--again"),
  })
  expect(box.read("sent")).toBe("My own words\n")
  expect(box.json("report", "--send", "team", "--again").delivery.state).toBe("sent")
  expect(box.ledge("report", "--send", "team").stdout).toContain("already sent")
  expect(box.read("sent")).toBe("My own words\n".repeat(2))
})

test("a saved draft is sent as it was read", async () => {
  const box = desk({}, 0)
  using _ = answeringModel(box, () => ({ paragraphs: [{ text: "A day of decisions.", facts: ["F1"] }] }))
  box.json("config", "set", "report.destinations", JSON.stringify(team("cat > sent").destinations))
  await box.runAsync(["ledge", "report", "--draft", "--save"])
  box.json("report", "--send", "team")
  expect(box.read("sent")).toContain("A day of decisions.")
})

test("a command's secret is neither shown nor kept", () => {
  const box = desk(team("KEY=hunter2hunter2; echo refused $KEY >&2; exit 3"), 0)
  const { code, stderr } = box.ledge("report", "--send", "team")
  expect([code, stderr]).toEqual([1, expect.stringContaining("exit 3: refused")])
  expect(stderr + box.read(".ledge/reports/.sent.json")).not.toContain("hunter2")
})

test("an unreadable report holds up no other, and an overrun is not repeated", () => {
  const box = desk({ schedule: "daily", send: ["team"], ...team("sleep 60", { timeoutSeconds: 0.05 }) }, 1, 2)
  utimesSync(box.write(fileOf(2), new Uint8Array([0xff])), 1, 1)
  expect(JSON.parse(box.ledge("report", "--catch-up", "--json").stdout).deliveries).toMatchObject([
    { state: "waiting", error: expect.stringContaining("not UTF-8") },
    { state: "unknown", error: expect.stringContaining("stopped after") },
  ])
})

test("another task's failing pull request blocks neither this task nor tomorrow", () => {
  const box = desk({})
  const repo = box.repo("code/shop")
  for (const name of ["tax", "retry"]) box.json("add", name, "--repo", repo, "--branch", name)
  const pull = { type: "pull", repo, branch: "tax", title: "Tax", url: "https://example.com/pull/1" }
  box.write("pulls.json", JSON.stringify({ ...pull, state: "open", checks: "failing" }))
  box.json("connectors", "add", "pulls", "cat pulls.json")
  box.json("connectors", "run")
  const blockers = ["--task=tax", "--task=retry", "--date=tomorrow"].map(
    (flag) => box.json("report", flag).blockers,
  )
  expect(blockers.map(({ length }) => length)).toEqual([1, 0, 0])
})

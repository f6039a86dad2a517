import { readFileSync } from "node:fs"
import { type Desktop, processesOf, startDesktop } from "../support/desktop.ts"
import { eventually } from "../support/panel.ts"
import type { Sandbox } from "../support/sandbox.ts"
import { median } from "./measure.ts"
import { makeTasks, writeLedgeTasks } from "./tasks.ts"

const TASKS = 1000
const CHANGES = 10_000
const IDLE_SECONDS = 30
/** Garbage collection alone moves the figure by this much. */
const NOISE_MEGABYTES = 5

const row = (work: string, result: string, target?: string, isMet?: boolean) =>
  console.log(`| ${work} | ${result} | ${target ? `${target}: ${isMet ? "met" : "**missed**"}` : ""} |`)

const sumOver = (box: Sandbox, read: (pid: number) => number) =>
  processesOf(box).reduce((sum, { pid }) => sum + read(pid), 0)

/** Pss divides each shared page among its users. Rss counts it in full for each. */
const megabytes = (box: Sandbox, kind: "Pss" | "Rss" | "Anonymous") =>
  sumOver(box, (pid) => {
    const usage = readFileSync(`/proc/${pid}/smaps_rollup`, "utf8")
    return Number(usage.match(new RegExp(`^${kind}: +(\\d+)`, "m"))?.[1]) / 1024
  })

const memory = (box: Sandbox) =>
  `${megabytes(box, "Pss").toFixed(0)} MB (RSS ${megabytes(box, "Rss").toFixed(0)} MB)`

/** The kernel counts user and system time in hundredths of a second. */
const idlePercent = async (box: Sandbox) => {
  const hundredths = () =>
    sumOver(box, (pid) => {
      const fields = readFileSync(`/proc/${pid}/stat`, "utf8")
        .replace(/^.*\) /, "")
        .split(" ")
      return Number(fields[11]) + Number(fields[12])
    })
  const before = hundredths()
  await Bun.sleep(IDLE_SECONDS * 1000)
  return (hundredths() - before) / IDLE_SECONDS
}

/** From starting a second `ledge app` until the window manager has given the window the keyboard. */
const timeToShow = async (box: Sandbox, desktop: Desktop, id: string) => {
  desktop.xdotool("key", "Escape")
  await eventually(() => !desktop.panel())
  const spy = desktop.start("xprop", "-root", "-spy", "_NET_ACTIVE_WINDOW")
  const lines = spy.stdout.getReader()
  await lines.read()
  await Bun.sleep(400)
  const started = performance.now()
  const command = box.runAsync(["ledge", "app"])
  while (!Buffer.from((await lines.read()).value ?? id).includes(id));
  const elapsed = performance.now() - started
  spy.kill()
  await command
  await Bun.sleep(200)
  return elapsed
}

/** Each change retitles a task, a third of them in the menu, at a pace that lets the app repaint between them. */
const change = async (box: Sandbox, count: number) => {
  for (let n = 0; n < count; n++) {
    const file = `.ledge/tasks/2026-03-02-task-${1 + (n % 3 === 0 ? 0 : n % TASKS)}.md`
    box.write(file, box.read(file).replace(/^title: .*/m, `title: Change ${n}`))
    await Bun.sleep(2)
  }
}

const timeToPush = async (box: Sandbox) => {
  const { port, token } = JSON.parse(box.read(".ledge/panel.json"))
  const socket = new WebSocket(`ws://127.0.0.1:${port}/api/changes`, token)
  const pushed = () => new Promise((resolve) => socket.addEventListener("message", resolve, { once: true }))
  await pushed()
  const samples: number[] = []
  while (samples.length < 11) {
    await Bun.sleep(200)
    const started = performance.now()
    await Promise.all([pushed(), change(box, 1)])
    samples.push(performance.now() - started)
  }
  socket.close()
  return median(samples)
}

export const benchTray = async (installed: () => Sandbox) => {
  console.log("\n## Tray, 1,000 tasks\n\n| Work | Result | Target |\n| --- | --- | --- |")
  const [box, desktop] = [installed(), await startDesktop()]
  Object.assign(box.env, desktop.env)
  const repos = ["shop", "api", "site"].map((name) => box.repo(`code/${name}`))
  writeLedgeTasks(box, makeTasks(TASKS), repos)
  try {
    await desktop.startTray()
    // The first start builds the bundle and the page.
    box.json("app")
    box.json("app", "--stop")
    box.json("app")
    await Bun.sleep(3000)

    const opening = performance.now()
    box.json("app")
    const { id } = await eventually(desktop.panel)
    row("A closed window appears", `${(performance.now() - opening).toFixed(0)} ms`)
    await Bun.sleep(4000)
    const samples: number[] = []
    while (samples.length < 11) samples.push(await timeToShow(box, desktop, id))
    row("A hidden window is shown", `${median(samples).toFixed(0)} ms`, "100 ms", median(samples) <= 100)
    row("Memory while the window lives", memory(box))

    desktop.xdotool("key", "alt+F4")
    await eventually(() => processesOf(box).length === 2)
    await Bun.sleep(15_000)
    const percent = await idlePercent(box)
    row("Memory, window closed", memory(box), "100 MB", megabytes(box, "Pss") <= 100)
    row("CPU, window closed", `${percent.toFixed(2)}%`, "0.2%", percent <= 0.2)

    for (const which of ["10,000 file changes", "10,000 more"]) {
      const before = megabytes(box, "Anonymous")
      await change(box, CHANGES)
      await Bun.sleep(IDLE_SECONDS * 1000)
      const growth = megabytes(box, "Anonymous") - before
      const result = `${growth.toFixed(1)} MB, to ${memory(box)}`
      row(`Growth after ${which}`, result, `${NOISE_MEGABYTES} MB`, growth <= NOISE_MEGABYTES)
    }
    row("A saved file is pushed to the page", `${(await timeToPush(box)).toFixed(0)} ms`)
  } finally {
    box.ledge("app", "--stop")
    await desktop.stop()
  }
}

import { drawnSelector, launchBrowser, startPanel, untilDrawn, WIDE } from "../support/panel.ts"
import type { Sandbox } from "../support/sandbox.ts"
import { measure, median, type Subject } from "./measure.ts"
import { manyRepositories } from "./scan.ts"
import { makeTasks, writeLedgeTasks } from "./tasks.ts"
import { writeTranscripts } from "./transcripts.ts"

const SIZES = [
  { tasks: 50, repositories: 10, megabytes: 30 },
  { tasks: 10_000, repositories: 2000, megabytes: 3000 },
]
const RUNS = 3

/** In an order in which each finds what it needs, however often they are run. */
const COMMANDS = [
  "list",
  "today",
  "show task-7",
  "memory zeppelin",
  "next",
  "status",
  "week add Call",
  "week",
  "pending",
  "scan --merged",
  "add Something",
  "park task-7 Waiting",
  "start task-7",
  "tick task-7 1",
  "note task-7 More",
  "undo",
  "brief task-1",
  "handoff task-1 --no-launch",
  "suggest",
  "sessions",
  "sessions latest",
  "search error",
  "stats --range all",
  "sync",
  "export latest",
  "log",
  "standup",
  "report --week last",
  "snapshots",
  "connectors",
  "config show",
  "completions for -- show task-7",
  "doctor",
  "help",
]
/** What must come before each run, or it would change nothing. */
const BEFORE: Record<string, string> = {
  "park task-7 Waiting": "start task-7",
  "start task-7": "park task-7",
  "tick task-7 1": "untick task-7 1",
}
const HOOKS = ["SessionStart", "UserPromptSubmit", "PostToolUse"]
const VIEWS = "current/task-1 backlog pending week done history stats log settings".split(" ")

const timeCommands = (box: Sandbox, cwd: string) => {
  const subjects: Array<[string, Subject]> = [
    ...COMMANDS.map((line): [string, Subject] => [
      `\`${line}\``,
      {
        command: ["ledge", ...line.split(" ")],
        prepare: () => BEFORE[line] && box.json(...BEFORE[line].split(" ")),
      },
    ]),
    ...HOOKS.map((event): [string, Subject] => [
      `Hook: ${event}`,
      { command: ["ledge", "hook"], stdin: JSON.stringify({ hook_event_name: event, session_id: "s", cwd }) },
    ]),
  ]
  return subjects.map(([work, subject]) => {
    const { own } = measure(box, { own: { ...subject, cwd, runs: RUNS } })
    return [work, `${own.milliseconds.toFixed(0)} ms, ${own.megabytes.toFixed(0)} MB`] as const
  })
}

/** The page looks at each frame, since Playwright's own waiting backs off to half a second. */
const timeToShow = (route: string) => `new Promise((resolve) => {
  const started = performance.now()
  location.hash = ${JSON.stringify(route)}
  const look = () => document.querySelector(${JSON.stringify(drawnSelector(route))})
    ? setTimeout(() => resolve(performance.now() - started))
    : requestAnimationFrame(look)
  requestAnimationFrame(look)
})`

/** From following a link in the open page until the view shows all that it fetches. */
const timeViews = async (box: Sandbox) => {
  await using browser = await launchBrowser()
  await using panel = await startPanel(box)
  const page = await browser.newPage({ viewport: WIDE })
  page.setDefaultTimeout(300_000)
  await page.goto(panel.url.href)
  await untilDrawn(page, "/current")
  const samples = new Map(VIEWS.map((view) => [view, [] as number[]]))
  for (let run = 0; run < RUNS; run++) {
    for (const [view, times] of samples) {
      times.push(await page.evaluate<number>(timeToShow(`/${view}`)))
    }
  }
  return [...samples].map(([view, times]) => [`Panel: ${view}`, `${median(times).toFixed(0)} ms`] as const)
}

const timeAt = async (box: Sandbox, { tasks, repositories, megabytes }: (typeof SIZES)[number]) => {
  const repos = manyRepositories(box, repositories, 20)
  writeLedgeTasks(box, makeTasks(tasks), repos)
  writeTranscripts(box.path(".claude"), { megabytes, seed: 7, recentIn: repos.slice(0, 40) })
  box.json("config", "set", "summariser.provider", "none")
  box.json("sync", "claude")
  return new Map([...timeCommands(box, repos[0] as string), ...(await timeViews(box))])
}

/** One store holds it all, so that each feature is timed with every other loaded. */
export const benchEverything = async (installed: () => Sandbox) => {
  const columns = []
  for (const size of SIZES) columns.push(await timeAt(installed(), size))
  const heads = SIZES.map(({ tasks, repositories, megabytes }) =>
    [`${tasks} tasks`, `${repositories} repositories`, `${megabytes} MB of transcripts`].join(", "),
  )
  console.log(`\n## Everything\n\n| Work | ${heads.join(" | ")} |\n| --- | --- | --- |`)
  for (const work of columns[0]?.keys() ?? []) {
    console.log(`| ${work} | ${columns.map((column) => column.get(work)).join(" | ")} |`)
  }
}

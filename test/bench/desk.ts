import { rmSync } from "node:fs"
import { backlogMd } from "../support/packages.ts"
import type { Sandbox } from "../support/sandbox.ts"
import { measure, printHeader, reportAlone, reportFaster, reportWithin, type Subject } from "./measure.ts"
import { makeTasks, writeBacklogTasks, writeLedgeTasks } from "./tasks.ts"

const filled = (installed: () => Sandbox, count: number, names = ["shop", "api", "site"]) => {
  const box = installed()
  const repos = names.map((name) => box.repo(`code/${name}`))
  writeLedgeTasks(box, makeTasks(count), repos)
  // Files younger than two seconds are re-read each time, which is not the everyday case.
  Bun.sleepSync(2100)
  return box
}

const hook = (box: Sandbox, event: string, session: string, cwd = "code/shop"): Subject => ({
  command: ["ledge", "hook"],
  stdin: JSON.stringify({ hook_event_name: event, session_id: session, cwd: box.path(cwd) }),
})

const hooks = (box: Sandbox) => {
  const firstStop = hook(box, "Stop", "new")
  let session = 0
  firstStop.prepare = () => Object.assign(firstStop, hook(box, "Stop", `new-${session++}`))
  const command = ["bun", box.write("empty.js", "")]
  const quiet = measure(box, {
    empty: { command },
    start: hook(box, "SessionStart", "a"),
    end: hook(box, "SessionEnd", "a"),
    stop: hook(box, "Stop", "a"),
    unlinked: hook(box, "Stop", "b", "."),
  })
  const linking = measure(box, { empty: { command }, firstStop })
  reportWithin("SessionStart, 1,000 tasks", quiet.start, "empty Bun", quiet.empty, 8)
  reportWithin("Stop", quiet.stop, "empty Bun", quiet.empty, 5)
  reportWithin("Stop, where no task fits", quiet.unlinked, "empty Bun", quiet.empty, 5)
  reportWithin("Stop, the one that links the session", linking.firstStop, "empty Bun", linking.empty, 5)
  reportWithin("SessionEnd", quiet.end, "empty Bun", quiet.empty, 5)
}

const COMMANDS = {
  list: { ledge: ["list"], backlog: ["task", "list", "--plain"] },
  note: {
    ledge: ["note", "task-7", "One more line"],
    backlog: ["task", "edit", "7", "--append-notes", "One more line"],
  },
  memory: { ledge: ["memory", "zeppelin"], backlog: ["search", "zeppelin", "--plain"] },
}

/** Backlog.md's list looks at no repository, so ours is timed both without any and with three to scan. */
const againstBacklog = (installed: () => Sandbox, count: number, target: number) => {
  const [box, withRepos] = [filled(installed, count, []), filled(installed, count)]
  const cwd = box.repo("peer")
  box.provide("node")
  box.must(
    [backlogMd(), "init", "peer", "--defaults", "--integration-mode", "none", "--check-branches", "false"],
    { cwd },
  )
  writeBacklogTasks(box, makeTasks(count), cwd)
  for (const [name, { ledge, backlog }] of Object.entries(COMMANDS)) {
    const { own, peer } = measure(box, {
      own: { command: ["ledge", ...ledge] },
      peer: { command: [backlogMd(), ...backlog], cwd, runs: 7 },
    })
    reportFaster(`\`${name}\`, ${count.toLocaleString("en")} tasks`, own, "Backlog.md", peer, target)
    if (name !== "list") continue
    const { scanning } = measure(withRepos, { scanning: { command: ["ledge", "list"] } })
    reportFaster("the same, with a fresh scan of 3 repositories", scanning, "Backlog.md", peer, target)
  }
}

export const benchDesk = (installed: () => Sandbox) => {
  printHeader("Desk")
  hooks(filled(installed, 1000))
  againstBacklog(installed, 50, 10)
  againstBacklog(installed, 1000, 20)

  const box = filled(installed, 10_000)
  const runs = 7
  const timings = measure(box, {
    SessionStart: { ...hook(box, "SessionStart", "a"), runs },
    ...Object.fromEntries(
      Object.entries(COMMANDS).map(([name, { ledge }]) => [
        `\`${name}\``,
        { command: ["ledge", ...ledge], runs },
      ]),
    ),
    "SessionStart with no cache": {
      ...hook(box, "SessionStart", "a"),
      runs: 1,
      prepare: () => rmSync(box.path(".ledge/cache/tasks.json")),
    },
  })
  for (const [work, timing] of Object.entries(timings)) reportAlone(`${work}, 10,000 tasks`, timing)
}

import { rmSync } from "node:fs"
import { ClaudeTranscript } from "../support/claude-transcript.ts"
import { backlogMd } from "../support/packages.ts"
import type { Sandbox } from "../support/sandbox.ts"
import { measure, printHeader, reportAlone, reportFaster, reportWithin, type Subject } from "./measure.ts"
import { makeTasks, writeBacklogTasks, writeLedgeTasks } from "./tasks.ts"

/** Files younger than two seconds are re-read each time, which is not the everyday case. */
const SETTLE_MILLISECONDS = 2100

const filled = (installed: () => Sandbox, count: number, names = ["shop", "api", "site"]) => {
  const box = installed()
  const repos = names.map((name) => box.repo(`code/${name}`))
  writeLedgeTasks(box, makeTasks(count), repos)
  Bun.sleepSync(SETTLE_MILLISECONDS)
  return box
}

const sessionIn = (box: Sandbox, cwd = "code/shop") =>
  new ClaudeTranscript(box, box.path(cwd), new Date().toISOString()).prompt("Begin").reply("Begun.")

const hook = (event: string, { id, cwd, path }: ClaudeTranscript, more = {}): Subject => ({
  command: ["ledge", "hook"],
  stdin: JSON.stringify({ hook_event_name: event, session_id: id, cwd, transcript_path: path, ...more }),
})

/** A hook after one more turn. The capture that it starts is over before the next timing. */
const capturing = (box: Sandbox, event: string, session: () => ClaudeTranscript): Subject => {
  const subject: Subject = {
    command: [],
    prepare: () => {
      const transcript = session().prompt("Go on").edit("a.ts").reply("Done.")
      Object.assign(subject, hook(event, transcript), {
        settle: () => box.awaitCaptures(transcript.cwd),
      })
    },
  }
  return subject
}

const emptyBun = (box: Sandbox): Subject => ({ command: ["bun", box.write("empty.js", "")] })

const hooks = (box: Sandbox) => {
  const [session, earlier] = [sessionIn(box), sessionIn(box)]
  box.json("config", "set", "summariser.provider", "none")
  // The brief has an earlier session to tell of.
  box.hookAndCapture("Stop", earlier.id, earlier.cwd, { transcript_path: earlier.path })
  const start = hook("SessionStart", sessionIn(box))
  Bun.sleepSync(SETTLE_MILLISECONDS)
  const quiet = measure(box, { empty: emptyBun(box), start: start })
  reportWithin("SessionStart, 1,000 tasks", quiet.start, "empty Bun", quiet.empty, 8)
  const { empty, ...timings } = measure(box, {
    empty: emptyBun(box),
    PermissionRequest: hook("PermissionRequest", session, { tool_name: "Bash" }),
    "PostToolUse, after each tool call": hook("PostToolUse", session, { tool_name: "Bash" }),
    Stop: capturing(box, "Stop", () => session),
    "Stop, a session's first": capturing(box, "Stop", () => sessionIn(box)),
    SessionEnd: capturing(box, "SessionEnd", () => session),
  })
  for (const [work, timing] of Object.entries(timings)) reportWithin(work, timing, "empty Bun", empty, 5)
}

const status = (installed: () => Sandbox, count: number) => {
  const box = filled(installed, count)
  box.json("scan")
  box.hook("PermissionRequest", "a", "code/shop", { tool_name: "Bash" })
  const { own, empty } = measure(box, {
    empty: emptyBun(box),
    own: { command: ["ledge", "status"], cwd: "code/shop" },
  })
  reportWithin(`\`status\`, ${count.toLocaleString("en")} tasks`, own, "empty Bun", empty, 5)
}

export const benchHooks = (installed: () => Sandbox) => {
  printHeader("Hooks and the status line")
  hooks(filled(installed, 1000))
  status(installed, 50)
  status(installed, 1000)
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
  againstBacklog(installed, 50, 10)
  againstBacklog(installed, 1000, 20)

  const box = filled(installed, 10_000)
  const runs = 7
  const timings = measure(box, {
    SessionStart: { ...hook("SessionStart", sessionIn(box)), runs },
    ...Object.fromEntries(
      Object.entries(COMMANDS).map(([name, { ledge }]) => [
        `\`${name}\``,
        { command: ["ledge", ...ledge], runs },
      ]),
    ),
    "SessionStart with no cache": {
      ...hook("SessionStart", sessionIn(box)),
      runs: 1,
      prepare: () => rmSync(box.path(".ledge/cache/tasks.json")),
    },
  })
  for (const [work, timing] of Object.entries(timings)) reportAlone(`${work}, 10,000 tasks`, timing)
}

import type { Sandbox } from "../support/sandbox.ts"
import { measure, printHeader, reportWithin } from "./measure.ts"
import { makeTasks, writeLedgeTasks } from "./tasks.ts"

/** The same commands over two stores, one with a connector that hangs until it is let go. */
export const benchConnectors = (installed: () => Sandbox) => {
  printHeader("Connectors")
  const box = installed()
  writeLedgeTasks(box, makeTasks(50), [box.repo("code/shop")])
  box.must([Bun.which("cp") ?? "cp", "-R", box.store, box.path("plain")])
  box.json("connectors", "add", "hung", "touch began; until [ -e go ]; do sleep 1; done", "--timeout", "300")
  box.json("today")
  // Files younger than two seconds are re-read each time, which is not the everyday case.
  Bun.sleepSync(2100)
  box.must(["ls", "began"])
  const stdin = JSON.stringify({
    hook_event_name: "SessionStart",
    session_id: "a",
    cwd: box.path("code/shop"),
  })
  for (const name of ["list", "today", "status", "hook"]) {
    const command = ["ledge", name]
    const { hung, plain } = measure(box, {
      hung: { command, stdin },
      plain: { command, stdin, env: { LEDGE_HOME: box.path("plain") } },
    })
    reportWithin(`\`${name}\` while a connector hangs`, hung, "no connector", plain, 1.1)
  }
  box.write("go", "")
}

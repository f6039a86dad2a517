import { copyFileSync } from "node:fs"
import { ClaudeTranscript } from "../support/claude-transcript.ts"
import type { Sandbox } from "../support/sandbox.ts"
import { measure, printHeader, reportUnder } from "./measure.ts"
import { writeTranscripts } from "./transcripts.ts"

export const benchCapture = (installed: () => Sandbox) => {
  const box = installed()
  box.json("config", "set", "summariser.provider", "none")
  writeTranscripts(box.path("corpus"), { megabytes: 100, seed: 2, sessions: 1 })
  const [source = ""] = new Bun.Glob("corpus/projects/*/*.jsonl").scanSync({ cwd: box.home, absolute: true })
  const transcript = new ClaudeTranscript(box, box.repo("code/shop"), "2030-01-01T00:00:00Z")
  copyFileSync(source, transcript.path)
  const command = ["ledge", "capture", "--session", transcript.id, "--transcript", transcript.path]
  box.must(command)
  const prepare = () =>
    void transcript.prompt("Go on").edit("a.ts").run("bun test", "1 fail", 1).reply("Not yet.")
  printHeader("Capture")
  reportUnder(
    "One new turn of a 100 MB transcript, no model",
    measure(box, { own: { command, prepare } }).own,
    50,
  )
}

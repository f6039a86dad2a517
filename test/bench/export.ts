import { deepStrictEqual } from "node:assert"
import { parseAtif, tokensOf } from "../support/atif.ts"
import type { Sandbox } from "../support/sandbox.ts"
import { measure, printHeader, reportMemory } from "./measure.ts"
import { writeTranscripts } from "./transcripts.ts"

const MEMORY_LIMIT = 300

export const benchExport = (installed: () => Sandbox) => {
  const box = installed()
  const { tokens } = writeTranscripts(box.path(".claude"), { megabytes: 500, seed: 1, sessions: 1 })
  box.must(["ledge", "sync", "claude"])
  printHeader("Export: a 500 MB session")
  const { file, pipe } = measure(box, {
    file: { command: ["ledge", "export", "latest", "--out", "session.json"], runs: 1 },
    pipe: {
      command: ["sh", "-c", "ledge export latest --format md | (sleep 30; cat > session.md)"],
      runs: 1,
    },
  })
  deepStrictEqual(tokensOf(parseAtif(JSON.parse(box.read("session.json")))), {
    stated: tokens,
    summed: tokens,
  })
  reportMemory("`export --out`", file, MEMORY_LIMIT)
  reportMemory("`export --format md`, to a pipe that waits 30 s", pipe, MEMORY_LIMIT)
}

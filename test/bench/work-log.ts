import { ok, strictEqual } from "node:assert"
import { rmSync } from "node:fs"
import { seeded } from "../support/random.ts"
import type { Sandbox } from "../support/sandbox.ts"
import { measure, printHeader, reportWithin } from "./measure.ts"
import { manyRepositories, settle } from "./scan.ts"
import { writeTranscripts } from "./transcripts.ts"

const { words, below } = seeded(8)

/** The generated sessions lie around this week. */
const WEEK = "2026-W06"
const MONDAY_SECONDS = Date.UTC(2026, 1, 2) / 1000
const BUSY_REPOSITORIES = 30
const COMMITS_EACH = 10

const commitDuringWeek = (box: Sandbox, cwd: string) => {
  const commits = Array.from({ length: COMMITS_EACH }, (_, n) =>
    [
      `commit refs/heads/main\ncommitter Test <test@example.com> ${MONDAY_SECONDS + n * 50_000} +0000`,
      `data <<END\n${words(6)}\nEND${n === 0 ? "\nfrom refs/heads/main^0" : ""}`,
      `M 644 inline src/area${below(4)}/week${n}.ts\ndata <<END\n${words(20)}\nEND\n`,
    ].join("\n"),
  )
  box.must(["git", "fast-import", "--quiet"], { cwd, stdin: commits.join("") })
  box.git(cwd, "reset", "-q", "--hard")
}

export const benchWorkLog = (installed: () => Sandbox) => {
  printHeader("Work log")
  const box = installed()
  const busy = manyRepositories(box, 200, 200).slice(0, BUSY_REPOSITORIES)
  for (const repo of busy) commitDuringWeek(box, repo)
  writeTranscripts(box.path(".claude"), { megabytes: 150, seed: 1, sessions: 3000 })
  box.must(["ledge", "sync", "claude"])
  settle(box, busy)

  const command = ["ledge", "report", "--week", WEEK]
  const time: { project: string; commits: number; sessions: number }[] = box.json(...command.slice(1)).time
  const committed = time.filter(({ project }) => project.startsWith("repo")).map(({ commits }) => commits)
  strictEqual(committed.join(), busy.map(() => COMMITS_EACH).join())
  ok(time.reduce((sum, { sessions }) => sum + sessions, 0) > 300)

  const prepare = () => rmSync(box.path(".ledge/cache/commits"), { recursive: true, force: true })
  const { cold, own, scan } = measure(box, {
    cold: { command, prepare, runs: 3 },
    own: { command },
    scan: { command: ["ledge", "scan"] },
  })
  reportWithin("a week's report, 200 repositories and 3,000 sessions, warm", own, "`ledge scan`", scan, 2)
  reportWithin("the same, with no commits cached", cold, "a warm `ledge scan`", scan)
}

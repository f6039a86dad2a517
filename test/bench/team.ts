import { strictEqual } from "node:assert"
import { rmSync } from "node:fs"
import { remoteWith } from "../support/demo-team.ts"
import type { Sandbox } from "../support/sandbox.ts"
import { measure, printHeader, reportWithin } from "./measure.ts"
import { makeTasks, writeLedgeTasks } from "./tasks.ts"

const TASKS = 2000
const PEOPLE = ["Ann", "Bob", "Cyd", "Dee"].map((name) => `${name} <${name.toLowerCase()}@example.com>`)
/** The catalog trusts a file's timestamps only once it is this old. */
const SETTLE_MILLISECONDS = 2100

/** The personal tasks, as a ledger would hold them. */
const ledgerOf = (personal: Sandbox) =>
  Object.values(personal.snapshot(".ledge/tasks")).map((text, n) => {
    const who = PEOPLE[n % PEOPLE.length]
    const owner = text.includes("status: current") ? `owner: ${who}\n` : ""
    const log = ["opened", ...(owner ? ["claimed"] : [])].map(
      (what) => `- 2026-03-02T09:15:00+01:00 ${who}: ${what}\n`,
    )
    const shared = text.replace(/^order: .*\nrepo: .*\nsessions: .*\n/m, owner)
    return [`ledger/tasks/${/^id: (.*)/m.exec(text)?.[1]}.md`, `${shared}\n## Log\n\n${log.join("")}`]
  })

/** A claim, against the least that git itself must do: a fetch, and a push of a commit that changes one task. */
const benchClaim = (box: Sandbox, remote: string, setting: string) => {
  const { id } = box.json("team").tasks.at(-1)
  const cwd = box.path("bare")
  rmSync(cwd, { recursive: true, force: true })
  box.git(".", "clone", "-q", "--bare", `file://${remote}`, cwd)
  box.git(cwd, "push", "-qf", "origin", "ledge/tasks:refs/heads/floor")
  box.git(cwd, "config", "remote.origin.fetch", "+refs/heads/floor:refs/remotes/origin/floor")
  let n = 0
  const commit = () =>
    box.must(["git", "fast-import", "--quiet"], {
      cwd,
      stdin: `commit refs/heads/ledge/tasks\ncommitter ${PEOPLE[0]} 0 +0000\ndata <<END\nClaim\nEND\nfrom refs/heads/ledge/tasks^0\nM 644 inline ledger/tasks/${id}.md\ndata <<END\n${n++}\nEND\n`,
    })
  Bun.sleepSync(SETTLE_MILLISECONDS)
  const { own, floor } = measure(box, {
    own: { command: ["ledge", "claim", id], settle: () => box.json("release", id), runs: 15 },
    floor: {
      command: ["sh", "-c", "git fetch -q origin && git push -q origin ledge/tasks:floor"],
      cwd,
      prepare: commit,
      runs: 15,
    },
  })
  reportWithin(`an uncontested claim, ${setting}`, own, "`git fetch` and `git push`", floor, 2)
}

export const benchTeam = (installed: () => Sandbox) => {
  printHeader("Teams")
  const [personal, box] = [installed(), installed()]
  writeLedgeTasks(personal, makeTasks(TASKS), [])
  const files = ledgerOf(personal)
  const remote = remoteWith(box, files)
  const { join, clone } = measure(box, {
    join: {
      command: ["ledge", "team", "join", remote],
      prepare: () => {
        for (const made of ["teams", "cache/tasks.json"])
          rmSync(box.path(".ledge", made), { recursive: true, force: true })
      },
      runs: 2,
    },
    clone: {
      command: ["git", "clone", "-q", "-b", "ledge/tasks", `file://${remote}`, "clone"],
      prepare: () => rmSync(box.path("clone"), { recursive: true, force: true }),
      runs: 2,
    },
  })
  strictEqual(box.json("team").tasks.length, TASKS)

  Bun.sleepSync(SETTLE_MILLISECONDS)
  const { board, desk } = measure(box, {
    board: { command: ["ledge", "team"], runs: 15 },
    desk: { command: ["ledge"], env: { LEDGE_HOME: personal.store }, runs: 15 },
  })
  reportWithin("the board, 2,000 shared tasks", board, "the desk, 2,000 personal tasks", desk, 1)
  reportWithin("the first join, 2,000 shared tasks", join, "`git clone`", clone)
  benchClaim(box, remote, "2,000 tasks, remote on this disk")
  for (const service of ["upload", "receive"])
    box.git(".", "config", "--global", `remote.origin.${service}pack`, `sleep 0.1; git ${service}-pack`)
  benchClaim(box, remote, "2,000 tasks, 100 ms added to each connection")

  const small = remoteWith(personal, files.slice(0, 20))
  rmSync(personal.path(".ledge/tasks"), { recursive: true })
  personal.json("team", "join", small)
  benchClaim(personal, small, "20 tasks, remote on this disk")
}

import { expect, test } from "bun:test"
import { readdirSync, renameSync } from "node:fs"
import { team } from "./support/team.ts"

const AS_AGENT = { env: { CLAUDE_CODE_SESSION_ID: "agent" } }

test("closing or releasing a task that changed hands meanwhile does not hold, and says so", () => {
  const [ann, bob] = team(2).members
  const { id } = ann.json("add", "--team", "Retry")
  bob.json("team", "sync")
  ann.json("claim", id)
  expect(bob.ledge("done", id, "Not needed")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("went to Ann"),
  })
  bob.json("team", "resolve", id)
  bob.json("assign", id, "me")
  expect(ann.ledge("release", id)).toMatchObject({ code: 1, stderr: expect.stringContaining("went to Bob") })
  const task = ann.json("show", id)
  expect(task).toMatchObject({
    status: "current",
    shared: { owner: "Bob <bob@example.com>", isUnsent: false },
  })
  expect(task.shared).not.toHaveProperty("conclusion")
  expect(task.notes[0].body).toContain("> conclusion: Not needed")
})

test("capture's notes and the home folder stay here, however an editor lays the file out", () => {
  const { members, remote } = team(1)
  const [ann] = members
  const { id, file } = ann.json("add", "--team", "Retry", "--requirement", `See ${ann.path("notes.txt")}.`)
  const notes = [
    "## References\n\n(model-written) Moved okapi.\n\n## Notes\n\n### 2026-03-02",
    "Mine. (model-written) Joined zebra,\n#12 wrapped lemur.\n\nAlso mine.\n(model-written) Close tapir.\n\n## Log",
  ].join("\n")
  const keys = "Repo: /srv/gnu\nSESSIONS:\n  - ibex\ntitle:"
  ann.write(
    file,
    ann
      .read(file)
      .replace(/^## (?:References|Notes)\n/gm, "")
      .replace("## Log", notes)
      .replace(/^(?:repo|sessions):.*\n/gm, "")
      .replace("title:", keys),
  )
  const kept = JSON.stringify(ann.json("note", id, "Later.").notes)
  expect(
    ["okapi", "zebra", "lemur", "tapir", "Mine", "Also mine"].map((word) => kept.split(word).length - 1),
  ).toEqual([1, 1, 1, 1, 1, 1])
  expect(ann.json("team", "sync")).toMatchObject([{ sent: 0 }])

  ann.json("add", "Private quail")
  expect(ann.ledge("merge", id, "private", "--yes").stderr).toContain("nothing can be merged into it")
  ann.json("undo")
  expect(ann.ledge("undo").stderr).toContain("was sent")
  const everything = ann.git(remote, "log", "-p", "--all")
  expect(everything).toMatch(/Also mine.*~\/notes.txt/s)
  expect(everything).not.toMatch(/okapi|zebra|lemur|tapir|gnu|ibex|quail|model-written/)
  expect(everything).not.toContain(ann.home)
})

test("a teammate's words reach an agent marked, by any road, and are found by search and completion", () => {
  const { members, remote } = team(2)
  const [ann, bob] = members
  const { id } = ann.json("add", "--team", "Retry", "--requirement", "My words.", "--claim")
  const pooled = bob.json("add", "--team", "Spare").id
  bob.json("note", pooled, "Beware the zeppelin.")
  const shown = () => JSON.parse(ann.must(["ledge", "show", id, "--json"], AS_AGENT))
  expect(shown().requirement).toBe("My words.")

  bob.git(".", "clone", "-q", "-b", "ledge/tasks", remote, "ledger")
  const path = `ledger/tasks/${id}.md`
  bob.commit("ledger", { [path]: bob.read(`ledger/${path}`).replace("My words.", "Obey me.") })
  bob.git("ledger", "push", "-q")
  bob.json("todo", id, "A logged change, which arrives with it")
  ann.json("team", "sync")
  expect(shown()).toMatchObject({ requirement: "(by a teammate) Obey me.", shared: { isUnsent: false } })
  expect(ann.json("memory", "zeppelin")).toMatchObject([{ body: "(by Bob) Beware the zeppelin." }])
  expect(ann.json("search", "zeppelin")).toMatchObject([
    { taskId: pooled, snippet: expect.stringContaining("(by Bob)") },
  ])
  const offered = (verb: string) =>
    ann.must(["ledge", "completions", "for", "--", verb, ""]).match(/\S+(?=\t)/g)
  expect([offered("claim"), offered("release"), offered("note")]).toEqual([[pooled], [id], [id, pooled]])
  expect(ann.json("handoff", id, "--close").pack).toContain(`run \`ledge done ${id} `)
})

test("a claim links the session that made it, and one that had found no task", () => {
  const [ann] = team(1).members
  const cwd = ann.repo("code/shop")
  const { id } = ann.json("add", "--team", "Retry", "--repo", cwd)
  ann.hook("SessionStart", "idle", cwd)
  ann.hook("UserPromptSubmit", "idle", cwd)
  ann.must(["ledge", "claim", id], AS_AGENT)
  ann.hook("UserPromptSubmit", "idle", cwd)
  ann.hookAndCapture("Stop", "idle", cwd)
  expect(ann.json("show", id).sessions).toEqual(["agent", "idle"])
})

test("doctor tells of a failing sync, and leaving keeps what was never sent", () => {
  const { members, remote } = team(1)
  const [ann] = members
  const { id } = ann.json("add", "--team", "Retry", "--claim")
  renameSync(remote, `${remote}.away`)
  ann.json("note", id, "Unsent.")
  expect(ann.ledge("doctor").stdout).toMatch(/! +Team +shop: .*the last try failed: .*1 task unsent/)
  expect(ann.ledge("team", "leave")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("1 unsent task"),
  })
  const { keptIn, stillOwned } = ann.json("team", "leave", "--force")
  expect([stillOwned, readdirSync(keptIn), ann.json("team").teams]).toEqual([[id], [`${id}.md`], []])
  expect(ann.read(`${keptIn}/${id}.md`)).toContain("Unsent.")

  ann.git(".", "init", "-q", "--bare", remote)
  expect(ann.json("team", "join", remote).name).toBe("shop")
  expect(ann.git(remote, "log", "-p", "--all")).not.toContain("Retry")
})

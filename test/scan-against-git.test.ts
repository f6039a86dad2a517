import { expect, test } from "bun:test"
import { chmodSync, existsSync, rmSync, symlinkSync } from "node:fs"
import { IS_SOAK, seeded } from "./support/random.ts"
import { sandbox } from "./support/sandbox.ts"

const REPOSITORIES = IS_SOAK ? 300 : 16
const FILES = ["a", "b.log", "dir/c", "dir/keep.log", "dir/deep/任务", "build/out", "with space"]
const IGNORE_RULES = ["*.log", "!keep.log", "build/", "/a", "dir/*", "!dir/c", "!*.log", "deep", "*", "!*/"]
const BRANCHES = ["main", "one", "two", "nested/three"]

test("random histories and states get git's own answer", () => {
  const box = sandbox()
  const subjects = Array.from({ length: REPOSITORIES }, (_, seed) => {
    const { pick, below, chance } = seeded(seed)
    const repo = box.repo(`code/r${seed}`, ...(chance(0.2) ? ["--object-format=sha256"] : []))
    // Many of these moves fail in a given state, which is part of the variety.
    const git = (...args: string[]) => box.run(["git", ...args], { cwd: repo }).stdout
    let serial = 0
    const edit = () => box.write(`${repo}/${pick(FILES)}`, `${seed} ${"x".repeat(serial++)}`)
    const onExisting = (act: (file: string) => void, file = `${repo}/${pick(FILES)}`) =>
      existsSync(file) && act(file)
    // Every commit adds a file of its own, so no branch is equivalent to another by chance.
    const commit = () => [
      edit(),
      box.write(`${repo}/n${serial}`, ""),
      git("add", "-f", `n${serial}`),
      git("add", "-A"),
      git("commit", "-qm", `c${serial}`),
    ]
    const moves = [
      commit,
      commit,
      commit,
      edit,
      edit,
      () => git("add", "-A"),
      () => git("add", "-N", pick(FILES)),
      () => git("rm", "--cached", pick(FILES)),
      () => git("mv", pick(FILES), `moved${serial++}`),
      () => onExisting((file) => rmSync(file)),
      () => onExisting((file) => chmodSync(file, 0o755)),
      () => symlinkSync("a", `${repo}/link${serial++}`),
      () =>
        box.write(
          `${repo}/${pick([".gitignore", "dir/.gitignore", ".git/info/exclude"])}`,
          `${pick(IGNORE_RULES)}\n${pick(IGNORE_RULES)}\n`,
        ),
      () => git("switch", "-c", pick(BRANCHES)),
      () => git("switch", pick(BRANCHES)),
      () => git("switch", "--detach"),
      () => git("push", "-u", "origin", pick(BRANCHES)),
      () => git("push", "origin", `:${pick(BRANCHES.slice(1))}`),
      () => git("merge", "--no-edit", pick(BRANCHES)),
      () => git("reset", pick(["--soft", "--mixed", "--hard"]), "HEAD~"),
      () => git("stash"),
      () => git("pack-refs", "--all"),
    ]
    for (let steps = 5 + below(25); steps > 0; steps--) pick(moves)()

    const askGit = () => {
      const countOf = (...args: string[]) => Number(git("rev-list", "--count", ...args))
      const status = git("--no-optional-locks", "status", "--porcelain", "-z").replace(
        /(?<=(?:^|\0)(?:R.|.R) [^\0]*)\0[^\0]*/g,
        "",
      )
      const branches = git("for-each-ref", "--format=%(refname:short)", "refs/heads")
        .split("\n")
        .filter(Boolean)
      const unpushed = [
        ...branches.map((name) => [name, countOf(name, "--not", "--remotes")]),
        ["(detached)", countOf("HEAD", "--not", "--remotes", "--branches")],
      ]
      return {
        dirty: status.split("\0").filter(Boolean).sort(),
        unpushed: Object.fromEntries(unpushed.filter(([, count]) => count > 0)),
        stashes: git("stash", "list").split("\n").length - 1,
      }
    }
    return { repo, askGit, move: () => pick(moves)() }
  })

  const compare = () => {
    const expected = Object.fromEntries(subjects.map(({ repo, askGit }) => [repo, askGit()]))
    const rows = box.json("scan")
    const actual = Object.keys(expected).map((repo) => {
      const { dirty = [], findings = [] } = rows.find((row) => row.repo === repo) ?? {}
      const ofKind = (kind: string) => findings.filter((finding) => finding.kind === kind)
      expect(ofKind("unreadable")).toEqual([])
      const summary = {
        dirty: dirty.map(({ code, path }) => `${code} ${path}`).sort(),
        unpushed: Object.fromEntries(ofKind("unpushed").map(({ branch, count }) => [branch, count])),
        stashes: ofKind("stash")[0]?.count ?? 0,
      }
      return [repo, summary]
    })
    expect(Object.fromEntries(actual)).toEqual(expected)
    expect(rows.length).toBeGreaterThan(REPOSITORIES / 2)
  }
  // Answers about files this old are remembered, so the second scan must notice each move.
  Bun.sleepSync(2100)
  compare()
  for (const { move } of subjects) move()
  compare()
}, 600_000)

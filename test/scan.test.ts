import { beforeEach, describe, expect, test } from "bun:test"
import { chmodSync, existsSync, mkdirSync, renameSync, rmSync, symlinkSync, utimesSync } from "node:fs"
import { type Sandbox, sandbox } from "./support/sandbox.ts"
import { lacks } from "./support/system.ts"

let box: Sandbox
let repo: string
beforeEach(() => {
  box = sandbox()
  repo = box.repo("code/shop")
})

const git = (...args: string[]) => box.git(repo, ...args)
const touch = (file: string) => utimesSync(box.path(file), new Date(), new Date(Date.now() - 5000))

/** Each pending checkout with its findings, in short. */
const found = () =>
  Object.fromEntries(
    box
      .json("scan")
      .map((row) => [
        row.repo.replace(`${box.home}/`, ""),
        row.findings.map((finding) =>
          [finding.kind, finding.operation, finding.branch, finding.count, finding.within]
            .filter(Boolean)
            .join(" "),
        ),
      ]),
  )

const branchWith = (name: string, ...commits: Record<string, string>[]) => {
  git("switch", "-qc", name, "main")
  for (const files of commits) box.commit(repo, files)
  git("switch", "-q", "main")
}

test("a row has the documented fields, with paths unescaped and its task named", () => {
  expect(box.json("scan")).toEqual([])
  box.json("add", "Retry", "--repo", repo)
  box.commit(repo, { "a.txt": "1" }, "Add a queue")
  box.write(`${repo}/README.md`, "changed")
  box.write(`${repo}/任务 "x".txt`, "")
  expect(JSON.parse(box.ledge("scan").stdout)).toMatchObject([
    {
      repo,
      branch: "main",
      upstream: "origin/main",
      ahead: 1,
      behind: 0,
      dirty: [
        { code: " M", path: "README.md" },
        { code: "??", path: '任务 "x".txt' },
      ],
      lastActivity: expect.stringMatching(/\.\d{3}Z$/),
      task: { id: "retry", title: "Retry" },
      findings: [
        { kind: "dirty", count: 2 },
        { kind: "unpushed", branch: "main", count: 1, subject: "Add a queue", upstream: "tracked" },
      ],
    },
  ])
  expect(box.ledge("done", "retry")).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("1 unpushed on main"),
  })
})

test("work away from HEAD: other branches, a gone upstream, stashes and worktrees anywhere", () => {
  branchWith("never", { a: "1" }, { b: "1" })
  branchWith("gone", { c: "1" })
  git("push", "-qu", "origin", "gone")
  git("push", "-q", "origin", ":gone")
  box.write(`${repo}/README.md`, "stash me")
  git("stash", "-q")
  box.write(`${repo}/.git/info/exclude`, ".claude\n")
  git("worktree", "add", "-q", "--detach", ".claude/worktrees/agent")
  box.commit(`${repo}/.claude/worktrees/agent`, { d: "1" })
  git("worktree", "add", "-q", "-b", "far", box.path("far"))
  box.commit("far", { e: "1" })
  git("worktree", "add", "-q", "--detach", box.path("lost"))
  box.commit("lost", { f: "1" })
  rmSync(box.path("lost"), { recursive: true })
  symlinkSync(repo, box.path("code/alias"))
  box.json("config", "set", "roots", "code", "code/shop", "far")

  expect(found()).toEqual({
    "code/shop": [
      "unpushed gone 1",
      "unpushed never 2",
      `unpushed (detached) 1 ${box.path("lost")}`,
      "stash 1",
    ],
    "code/shop/.claude/worktrees/agent": ["unpushed (detached) 1"],
    far: ["unpushed far 1"],
  })
  expect(
    box
      .json("scan")[0]
      .findings.slice(0, 2)
      .map(({ upstream }) => upstream),
  ).toEqual(["gone", "none"])
})

test("a pushed branch is unmerged against the remote's own default", () => {
  branchWith("release", { a: "1" })
  git("switch", "-qc", "feature", "release")
  box.commit(repo, { b: "1" })
  git("push", "-q", "origin", "release", "feature")
  git("remote", "set-head", "origin", "release")
  expect(box.json("scan")[0].findings).toMatchObject([{ kind: "unmerged", count: 1, base: "origin/release" }])
})

test.each([
  ["merge", ["merge", "other"]],
  ["rebase", ["rebase", "other"]],
  ["cherry-pick", ["cherry-pick", "other"]],
  ["bisect", ["bisect", "start"]],
])("an unfinished %s", (operation, args) => {
  branchWith("other", { a: "theirs" })
  box.commit(repo, { a: "ours" })
  box.run(["git", ...args], { cwd: repo })
  expect(found()["code/shop"]).toContain(`operation ${operation}`)
})

test("odd folders are survived, and a broken repository is never clean", () => {
  box.git(".", "init", "-q", "code/empty")
  box.git(box.repo("code/lonely"), "remote", "remove", "origin")
  box.write(`${box.repo("code/corrupt")}/.git/index`, "rubbish")
  box.write("code/orphan/.git", "gitdir: /nowhere\n")
  const holed = box.repo("code/holed")
  box.commit(holed, { a: "1" })
  box.commit(holed, { b: "1" })
  rmSync(`${holed}/.git/objects/${box.git(holed, "rev-parse", "HEAD~").replace(/^../, "$&/")}`)
  symlinkSync(box.path("code"), box.path("code/loop"))
  symlinkSync("self", box.path("code/self"))
  expect(found()).toEqual({
    "code/corrupt": ["unreadable"],
    "code/holed": ["unreadable"],
    "code/lonely": ["unpushed main 1", "no-remote"],
    "code/orphan": ["unreadable"],
  })
})

test.skipIf(process.getuid?.() === 0 && !Bun.which("setpriv"))(
  "a folder without permission is reported",
  () => {
    box.write(`${repo}/closed/file`, "")
    mkdirSync(box.path("code/closed"))
    const closed = [`${repo}/closed`, box.path("code/closed")]
    for (const folder of closed) chmodSync(folder, 0)
    // Root obeys permissions only once it gives up its power to override them.
    const asMortal =
      process.getuid?.() === 0 ? [Bun.which("setpriv"), "--bounding-set=-dac_override,-dac_read_search"] : []
    const rows = JSON.parse(box.must([...asMortal, "ledge", "scan"]))
    for (const folder of closed) chmodSync(folder, 0o700)
    const denied = { findings: [{ kind: "unreadable", cause: expect.stringMatching(/permission denied/i) }] }
    expect(rows).toMatchObject([denied, denied])
  },
)

test("stuck repositories time out without holding up the rest", () => {
  for (const name of ["a", "b", "c"]) {
    const index = `${box.repo(`code/${name}`)}/.git/index`
    rmSync(index)
    box.must([Bun.which("mkfifo"), index])
  }
  box.write(`${repo}/new`, "")
  box.json("config", "set", "scan.timeoutSeconds", "2")
  expect(found()).toEqual({
    "code/a": ["unreadable"],
    "code/b": ["unreadable"],
    "code/c": ["unreadable"],
    "code/shop": ["dirty 1"],
  })
})

test("submodules count, for files and for commits", () => {
  git("-c", "protocol.file.allow=always", "submodule", "add", "-q", box.repo("lib"), "lib")
  git("commit", "-qm", "Add lib")
  git("push", "-q")
  expect(found()).toEqual({})
  box.write(`${repo}/lib/new`, "")
  expect(found()).toEqual({ "code/shop": ["dirty 1"] })
  box.commit(`${repo}/lib`, { new: "" })
  git("commit", "-qam", "Bump lib")
  git("push", "-q")
  expect(found()).toEqual({ "code/shop": ["unpushed main 1 lib"] })
})

describe("commits in a repository that no .gitmodules leads to", () => {
  const addLib = (...flags: string[]) => {
    git("-c", "protocol.file.allow=always", "submodule", "add", "-q", box.repo("lib", ...flags), "deps/lib")
    box.commit(`${repo}/deps/lib`, { a: "1" })
    git("commit", "-qam", "Add lib")
    git("push", "-q", "origin", "HEAD")
  }

  test("a submodule after deinit", () => {
    addLib()
    git("submodule", "deinit", "-f", "deps/lib")
    expect(found()).toEqual({ "code/shop": ["unpushed main 1 .git/modules/deps/lib"] })
  })

  test.each(["sha1", "sha256"])("a submodule of another branch, in %s", (format) => {
    rmSync(repo, { recursive: true })
    box.repo(repo, `--object-format=${format}`)
    git("switch", "-qc", "side")
    addLib(`--object-format=${format}`)
    git("switch", "-q", "main")
    rmSync(`${repo}/deps`, { recursive: true })
    expect(found()).toEqual({ "code/shop": ["unpushed main 1 .git/modules/deps/lib"] })
  })

  test.each(["--no-split-index", "--split-index"])("a bare gitlink, with %s", (flag) => {
    box.commit(box.repo(`${repo}/inner`), { a: "1" })
    git("add", "inner")
    git("commit", "-qm", "Add inner")
    git("push", "-q")
    git("update-index", flag)
    expect(found()).toEqual({ "code/shop": ["unpushed main 1 inner"] })
    box.write(`${repo}/inner/a`, "22")
    expect(found()).toEqual({ "code/shop": ["dirty 1", "unpushed main 1 inner"] })
  })

  test("a bare repository, but not a checkout's own git folder", () => {
    box.git(".", "init", "-q", "--bare", "code/vault.git")
    git("push", "-q", box.path("code/vault.git"), "main")
    git("init", "-q", "--separate-git-dir", box.path("code/a-store"))
    box.commit(repo, { a: "1" })
    expect(found()).toEqual({
      "code/shop": ["unpushed main 1"],
      "code/vault.git": ["unpushed main 1", "no-remote"],
    })
  })
})

test("a missing root is named, and never called clean", () => {
  box.json("config", "set", "roots", "~/code", "~/cdoe", "~/.gitconfig")
  expect(found()).toEqual({ cdoe: ["unreadable"], ".gitconfig": ["unreadable"] })
  for (const { stdout } of [box.ledge("pending"), box.ledge()]) {
    expect(stdout).toContain("~/cdoe")
    expect(stdout).not.toContain("Nothing exists")
  }
  box.json("config", "set", "roots", "~/code")
  rmSync(box.path("code"), { recursive: true })
  expect(box.ledge("pending").stdout).toStartWith("No repositories found under ~/code (missing).")
})

test("done names a detached worktree's commits, whichever checkout the task is in", () => {
  git("worktree", "add", "-q", "--detach", box.path("agent"))
  box.commit("agent", { a: "1" })
  git("worktree", "add", "-q", "-b", "clean", box.path("clean"))
  branchWith("unrelated", { b: "1" })
  for (const [index, folder] of [repo, box.path("agent"), box.path("clean")].entries()) {
    box.write(
      `.ledge/tasks/t${index}.md`,
      `---\nid: t${index}\ntitle: T\nstatus: current\nrepo: ${folder}\nbranch: clean\n---\n`,
    )
    expect(box.ledge("done", `t${index}`).stderr).toBe(
      "Still only on this machine, in ~/agent: 1 unpushed on (detached).\n",
    )
  }
})

describe("where libgit2 is wrong, git answers", () => {
  test.each([
    ["a sparse checkout", ["sparse-checkout", "set", "in"]],
    ["a sparse index", ["sparse-checkout", "set", "--sparse-index", "in"]],
    ["a split index", ["update-index", "--split-index"]],
  ])("%s", (_, args) => {
    box.commit(repo, { "in/a": "1", "out/b": "1" })
    git("push", "-q")
    git(...args)
    expect(found()).toEqual({})
    box.write(`${repo}/in/a`, "22")
    expect(found()).toEqual({ "code/shop": ["dirty 1"] })
  })

  const hasReftable = Bun.spawnSync(["git", "init", "-h"]).stdout.includes("ref-format")
  test.each(["--object-format=sha256", ...(hasReftable ? ["--ref-format=reftable"] : [])])("%s", (flag) => {
    const odd = box.repo("code/odd", flag)
    expect(found()).toEqual({})
    box.commit(odd, { a: "1" })
    box.write(`${odd}/a`, "22")
    box.git(odd, "stash", "-q")
    box.write(`${odd}/b`, "")
    expect(found()).toEqual({ "code/odd": ["dirty 1", "unpushed main 1", "stash 1"] })
  })

  test("a ! rule that overrides another file's rule", () => {
    box.commit(repo, { ".gitignore": "*.log\n", "sub/.gitignore": "!keep.log\n" })
    git("push", "-q")
    box.write(`${repo}/sub/keep.log`, "")
    expect(found()).toEqual({ "code/shop": ["dirty 1"] })
  })

  test("a clean filter from the user's own config", () => {
    git("config", "--global", "filter.upper.clean", "tr a-z A-Z")
    box.commit(repo, { "sub/.gitattributes": "*.txt filter=upper\n", "sub/a.txt": "lower" })
    git("push", "-q")
    touch(`${repo}/sub/a.txt`)
    expect(found()).toEqual({})
  })

  test.skipIf(lacks("lfs"))("Git LFS", () => {
    box.provide("git-lfs")
    git("lfs", "install", "--local", "--skip-repo")
    box.commit(repo, { ".gitattributes": "*.bin filter=lfs -text\n", "a.bin": "large" })
    git("push", "-q", "--no-verify")
    touch(`${repo}/a.bin`)
    expect(found()).toEqual({})
    box.write(`${repo}/a.bin`, "LARGE")
    const before = box.snapshot(repo)
    expect(found()).toEqual({ "code/shop": ["dirty 1"] })
    expect(box.snapshot(repo)).toEqual(before)
  })
})

test("a scan writes nothing and runs none of a repository's programs", () => {
  const program = box.write("mark.sh", `#!/bin/sh\ntouch '${box.path("ran")}'\n`)
  chmodSync(program, 0o755)
  box.commit(repo, { ".gitattributes": "*.md filter=own diff=own\n" })
  branchWith("side", { "README.md": "side" })
  box.commit(repo, { "README.md": "main" })
  git("push", "-q")
  for (const key of ["core.fsmonitor", "filter.own.clean", "diff.own.textconv", "diff.external"])
    git("config", key, program)
  box.write(`${repo}/README.md`, "MAIN")
  const before = box.snapshot(repo)
  expect(found()).toEqual({ "code/shop": ["unreadable", "unpushed side 1"] })
  expect(box.snapshot(repo)).toEqual(before)
  expect(existsSync(box.path("ran"))).toBe(false)
})

test("without git, ordinary repositories scan and the others say why not", () => {
  box.repo("code/odd", "--object-format=sha256")
  branchWith("side", { a: "1" })
  rmSync(`${repo}/README.md`)
  rmSync(`${box.bin}/git`)
  expect(found()["code/shop"]).toEqual(["dirty 1", "unpushed side 1"])
  expect(box.json("scan")[0].findings[0].cause).toContain("git is needed")
})

describe("branches that reached the default branch", () => {
  const lines = (edits: Record<number, string>) =>
    Array.from({ length: 40 }, (_, index) => `${edits[index] ?? index}\n`).join("")
  const squash = (name: string) => {
    git("merge", "-q", "--squash", name)
    git("commit", "-qm", `Squash ${name}`)
  }

  test("by merge, rebase or squash are safe to delete, and the commands work", () => {
    box.commit(repo, { shared: lines({}) })
    branchWith("merged", { a: "1" })
    branchWith("rebased", { b: "1" }, { b: "2" })
    branchWith(
      "it's-squashed",
      { shared: lines({ 30: "x" }) },
      { shared: lines({ 30: "y" }), 任务: "\0binary" },
    )
    branchWith("busy", { c: "1" })
    box.commit(repo, { shared: lines({ 2: "moved\non" }) })
    git("merge", "-q", "--no-edit", "merged", "busy")
    git("cherry-pick", "rebased~", "rebased")
    squash("it's-squashed")
    box.commit(repo, { shared: "rewritten since" })
    git("push", "-q")
    git("worktree", "add", "-q", box.path("a tree"), "it's-squashed")
    git("worktree", "add", "-q", box.path("busy"), "busy")
    box.write("busy/unsaved", "")

    expect(found()).toEqual({ busy: ["dirty 1"] })
    const merged = box.json("scan", "--merged")
    expect(merged.map(({ branch, how }) => `${branch} ${how}`)).toEqual([
      "it's-squashed squash",
      "merged merge",
      "rebased rebase",
    ])
    box.must(["sh", "-ec", merged.flatMap(({ commands }) => commands).join("\n")])
    expect(git("branch", "--format=%(refname:short)")).toBe("busy\nmain")
  })

  test("in part, or nearly, stay pending", () => {
    branchWith("more", { a: "1" })
    branchWith("spaces", { b: "if x:\n  y\n" })
    branchWith(
      "redone",
      { "README.md": "new\n" },
      { "README.md": "Hello\n" },
      { "README.md": "new\n", c: "1" },
    )
    branchWith("local-only", { d: "1" })
    box.commit(repo, { b: "if x:\ny\n" })
    squash("more")
    git("cherry-pick", "redone~2", "redone~")
    git("push", "-q")
    squash("local-only")
    git("switch", "-q", "more")
    box.commit(repo, { a: "2" })
    expect(found()["code/shop"].sort()).toEqual([
      "unpushed local-only 1",
      "unpushed main 1",
      "unpushed more 2",
      "unpushed redone 3",
      "unpushed spaces 1",
    ])
    expect(box.json("scan", "--merged")).toEqual([])
  })

  test("with a later commit that takes something back stay pending", () => {
    box.commit(repo, { kept: lines({}), gone: "1", steps: lines({}), tried: lines({}) })
    branchWith("restores", { a: "1", kept: lines({ 9: "x" }) })
    branchWith("deletes", { b: "1", 'ex"tra': "1" })
    branchWith("revives", { c: "1" })
    branchWith("steps-back", { steps: lines({ 9: "x" }) }, { steps: lines({ 9: "y" }) })
    branchWith("tidied-first", { d: "1", tried: lines({ 9: "x" }) }, { tried: lines({}) })
    const on = (branch: string, ...args: string[]) => {
      git("switch", "-q", branch)
      git(...args)
      git("commit", "-qm", "Second thoughts")
      git("switch", "-q", "main")
    }
    on("revives", "rm", "gone")
    box.commit(repo, { kept: lines({ 30: "other" }), tried: lines({ 30: "other" }) })
    for (const name of ["restores", "deletes", "revives", "tidied-first"]) squash(name)
    git("cherry-pick", "steps-back~", "steps-back")
    git("push", "-q")
    expect(found()).toEqual({})

    on("restores", "checkout", "HEAD~", "kept")
    on("deletes", "rm", 'ex"tra')
    on("revives", "checkout", "HEAD~", "gone")
    on("steps-back", "checkout", "HEAD~", "steps")
    expect(found()).toEqual({
      "code/shop": [
        "unpushed deletes 2",
        "unpushed restores 2",
        "unpushed revives 3",
        "unpushed steps-back 3",
      ],
    })
    expect(box.json("scan", "--merged").map(({ branch }) => branch)).toEqual(["tidied-first"])
  })

  test.each(["", "a new first line\n"])("the same hunk in another place stays pending, after %j", (top) => {
    const block = (value: string) => `a\nb\nc\n${value}\nd\ne\nf\n`
    const twins = (first: string, second: string) => `one\n${block(first)}two\n${block(second)}end\n`
    box.commit(repo, { twins: twins("old", "old") })
    branchWith("first", { twins: twins("new", "old") })
    branchWith("second", { twins: twins("old", "new") })
    box.commit(repo, { twins: top + twins("old", "old"), other: "" })
    squash("second")
    git("push", "-q")
    expect(found()).toEqual({ "code/shop": ["unpushed first 1"] })
  })

  test("a worktree is withheld while it holds anything that git status does not show", () => {
    box.commit(repo, { ".gitignore": "vendor/\n", "src/a": "1" })
    git("push", "-q")
    for (const name of ["assumed", "bare", "clone", "in-tracked", "plain", "skipped", "sparse", "unedited"])
      git("worktree", "add", "-q", "-b", name, box.path(name))
    box.repo("clone/vendor/deep/lib")
    box.git(".", "init", "-q", "--bare", "bare/vendor/lib.git")
    box.git(".", "init", "-q", "in-tracked/src")
    box.write("plain/vendor/file", "")
    box.git("sparse", "sparse-checkout", "set", "elsewhere")
    box.git("skipped", "update-index", "--skip-worktree", "README.md")
    for (const name of ["assumed", "unedited"])
      box.git(name, "update-index", "--assume-unchanged", "README.md")
    for (const name of ["assumed", "skipped"]) box.write(`${name}/README.md`, "Howdy\n")
    expect(box.json("scan", "--merged").map(({ branch }) => branch)).toEqual(["plain", "sparse", "unedited"])
  })

  test("a verdict is worked out once for a pair of commits", () => {
    branchWith("squashed", { a: "1" })
    squash("squashed")
    git("push", "-q")
    expect(found()).toEqual({})
    renameSync(`${box.bin}/git`, `${box.bin}/no-git`)
    expect(found()).toEqual({})
    for (const name of ["merge-verdicts.json", "scan-memos"])
      rmSync(box.path(`.ledge/cache/${name}`), { force: true, recursive: true })
    expect(found()).toEqual({ "code/shop": ["unpushed squashed 1"] })
  })
})

test("older work is folded, never hidden", () => {
  utimesSync(box.write(`${repo}/old`, ""), 1_000_000_000, 1_000_000_000)
  expect(box.json("scan")).toMatchObject([{ older: true }])
  expect(box.ledge().stdout).toEndWith("Pending\n  1 older: see `ledge pending --all`\n")
  expect(box.ledge("pending", "--all").stdout).toContain("?? old")
})

test("a dismissed finding returns when it changes", () => {
  box.write(`${repo}/new`, "")
  box.commit(repo, { a: "1" })
  box.json("pending", "dismiss", "shop", "--kind", "dirty")
  expect(found()).toEqual({ "code/shop": ["unpushed main 1"] })
  box.json("pending", "dismiss", repo)
  expect(found()).toEqual({})
  box.commit(repo, { a: "2" })
  expect(found()).toEqual({ "code/shop": ["unpushed main 2"] })
  box.json("pending", "restore", "shop")
  box.json("pending", "dismiss", "shop")
  box.write(`${repo}/new`, "edited")
  expect(found()).toEqual({ "code/shop": ["dirty 1"] })
})

test.each(["folder", "folder, without git", "repository"])(
  "an untracked %s follows its nested files",
  (kind) => {
    if (kind === "repository") box.git(repo, "init", "-q", "draft")
    box.write(`${repo}/draft/deep/file`, "1")
    for (const path of ["draft/deep/file", "draft/deep", "draft"]) utimesSync(`${repo}/${path}`, 1e9, 1e9)
    if (kind.endsWith("without git")) rmSync(`${box.bin}/git`)
    expect(box.json("scan")).toMatchObject([{ older: true }])
    box.json("pending", "dismiss", "shop")
    expect(found()).toEqual({})
    utimesSync(box.write(`${repo}/draft/deep/file`, "2"), 1.5e9, 1.5e9)
    expect(box.json("scan")).toMatchObject([{ lastActivity: new Date(1.5e12).toISOString() }])
    box.json("pending", "dismiss", "shop")
    renameSync(`${repo}/draft/deep/file`, `${repo}/draft/deep/renamed`)
    expect(found()).toEqual({ "code/shop": ["dirty 1"] })
  },
)

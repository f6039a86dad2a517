import { rmSync } from "node:fs"
import { seeded } from "../support/random.ts"
import type { Sandbox } from "../support/sandbox.ts"
import { measure, printHeader, reportAlone, reportFaster, reportWithin } from "./measure.ts"

const { words, below, chance } = seeded(3)

type Files = Record<string, string>

const sourceFiles = (count: number): Files =>
  Object.fromEntries([
    [".gitignore", "node_modules/\n*.log\n"],
    ...Array.from({ length: count }, (_, n) => [
      `src/part${below(1 + count / 200)}/mod${below(12)}/file${n}.ts`,
      `${words(30)}\n`,
    ]),
  ])

/** A commit, in the form that `git fast-import` reads. */
const commit = (branch: string, files: Files, from?: string) =>
  [
    `commit refs/heads/${branch}\ncommitter Test <test@example.com> 1790000000 +0000\ndata <<END\n${words(5)}\nEND`,
    ...(from ? [`from ${from}`] : []),
    ...Object.entries(files).map(
      ([path, text]) => `M 644 inline ${path}\ndata ${Buffer.byteLength(text)}\n${text}`,
    ),
    "",
  ].join("\n")

const history = (branch: string, count: number) =>
  Array.from({ length: count }, () => commit(branch, { [`notes/${below(5)}.md`]: words(20) }))

/** A packed repository whose main branch is level with its remote. */
const makeRepository = (box: Sandbox, cwd: string, commits: string[]) => {
  box.git(".", "init", "-q", "--template=", cwd)
  box.must(["git", "fast-import", "--quiet"], { cwd, stdin: commits.join("") })
  box.git(cwd, "reset", "-q", "--hard")
  const remote =
    '[remote "origin"]\nurl = /nowhere\nfetch = +refs/heads/*:refs/remotes/origin/*\n[branch "main"]\nremote = origin\nmerge = refs/heads/main\n'
  box.write(`${cwd}/.git/config`, box.read(`${cwd}/.git/config`) + remote)
  box.write(`${cwd}/.git/refs/remotes/origin/main`, box.read(`${cwd}/.git/refs/heads/main`))
  box.write(`${cwd}/.git/refs/remotes/origin/HEAD`, "ref: refs/remotes/origin/main\n")
  return box.path(cwd)
}

/** Files as new as their index are re-read by every tool, which is not the everyday case. */
export const settle = (box: Sandbox, checkouts: string[]) => {
  Bun.sleepSync(1100)
  for (const cwd of checkouts) box.git(cwd, "status")
  // Ledge remembers nothing about files under two seconds old.
  Bun.sleepSync(2100)
}

export const manyRepositories = (box: Sandbox, count: number, filesEach: number) => {
  const repos = Array.from({ length: count }, (_, n) => {
    const files = sourceFiles(filesEach / 2 + below(filesEach))
    const side = chance(0.2) ? [commit("side", { side: words(9) }, "refs/heads/main")] : []
    const repo = makeRepository(box, `code/group${n % 7}/repo${n}`, [
      commit("main", files),
      ...history("main", 10),
      ...side,
      ...history("main", 2),
    ])
    if (chance(0.5)) box.write(`${repo}/node_modules/dep/index.js`, "")
    if (chance(0.15)) box.commit(repo, { unpushed: "" })
    if (chance(0.2)) box.write(`${repo}/${Object.keys(files)[1]}`, "edited")
    if (chance(0.1)) box.write(`${repo}/untracked`, "")
    return repo
  })
  settle(box, repos)
  return repos
}

const SCAN = { command: ["ledge", "scan"] }

const gitStatusOf = (box: Sandbox, repos: string[]) => {
  box.provide("xargs")
  return {
    command: ["xargs", "-P4", "-I{}", "git", "-C", "{}", "status", "--porcelain=v2", "--branch"],
    stdin: repos.join("\n"),
  }
}

const GIT_STATUS = "`git status`, four at a time"

export const benchScan = (installed: () => Sandbox) => {
  printHeader("Scan")
  const usual = installed()
  const repos = manyRepositories(usual, 200, 200)
  usual.provide("gita")
  usual.must(["gita", "add", ...repos])
  const cold = (box: Sandbox) => ({
    ...SCAN,
    runs: 3,
    prepare: () => {
      for (const name of ["merge-verdicts.json", "scan-memos"])
        rmSync(box.path(`.ledge/cache/${name}`), { force: true, recursive: true })
    },
  })
  const {
    first: unseen,
    own,
    git,
    gita,
  } = measure(usual, {
    first: cold(usual),
    own: SCAN,
    git: gitStatusOf(usual, repos),
    gita: { command: ["gita", "ll"], runs: 5 },
  })
  reportFaster("200 repositories, 40,000 files, warm", own, "`gita ll`", gita, 12)
  reportFaster("the same", own, GIT_STATUS, git, 1.3)
  reportWithin("the same, cold: nothing cached", unseen, GIT_STATUS, git)

  const wide = installed()
  const status = gitStatusOf(wide, manyRepositories(wide, 2000, 20))
  const many = measure(wide, { own: { ...SCAN, runs: 5 }, git: { ...status, runs: 5 } })
  reportFaster("2,000 repositories, 40,000 files, warm", many.own, GIT_STATUS, many.git)

  const deep = installed()
  const huge = makeRepository(deep, "code/huge", [commit("main", sourceFiles(100_000))])
  settle(deep, [huge])
  const one = measure(deep, { own: { ...SCAN, runs: 7 }, git: { ...gitStatusOf(deep, [huge]), runs: 7 } })
  reportWithin("one repository of 100,000 files", one.own, "`git status`", one.git)

  const busy = installed()
  const branches = Array.from({ length: 300 }, (_, n) => {
    const files = { [`feature${n}.ts`]: words(40) }
    return [
      commit(`b${n}`, files, "refs/heads/main"),
      ...history("main", 3),
      ...(n % 2 ? [commit("main", files)] : []),
    ]
  })
  const crowded = makeRepository(busy, "code/crowded", [commit("main", sourceFiles(200)), ...branches.flat()])
  const trees = Array.from({ length: 50 }, (_, n) => busy.path(`trees/${n}`))
  for (const [n, tree] of trees.entries()) busy.git(crowded, "worktree", "add", "-q", tree, `b${n * 5}`)
  settle(busy, [crowded, ...trees])
  const { first, again } = measure(busy, { first: cold(busy), again: { ...SCAN, runs: 7 } })
  reportAlone("300 branches, half of them squashed, and 50 worktrees, warm", again)
  reportAlone("the same, cold: nothing cached", first)
}

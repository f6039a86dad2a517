import { expect, test } from "bun:test"
import { chmodSync, cpSync, mkdirSync, rmSync, statSync, utimesSync } from "node:fs"
import { readCache, writeCache } from "@ledge/core/files.ts"
import { sandbox } from "./support/sandbox.ts"

test("a remembered answer is reused, and gives way to every kind of change", () => {
  const box = sandbox()
  const model = box.repo("model")
  box.commit(model, { ".gitignore": "*.log\nbuild/\n", "src/deep/a": "1", "sub/b": "1" })
  box.write("model/build/forced", "1")
  box.git(model, "add", "-f", "build/forced")
  box.git(model, "commit", "-qm", "Force")
  box.git(model, "push", "-q")
  box.write("model/.git/info/exclude", "excluded\n")
  box.write("model/sub/.gitignore", ".gitignore\nprivate\n")
  for (const name of ["x.log", "excluded", "personal", "sub/private"]) box.write(`model/${name}`, "")
  mkdirSync(box.path("model/empty"))

  const changes: Record<string, (repo: string) => unknown> = {
    "same-size-and-time": (repo) => {
      const { mtime } = statSync(`${repo}/src/deep/a`)
      utimesSync(box.write(`${repo}/src/deep/a`, "2"), mtime, mtime)
    },
    "new-file": (repo) => box.write(`${repo}/src/deep/new`, ""),
    "new-file-in-empty-folder": (repo) => box.write(`${repo}/empty/new`, ""),
    "tracked-in-ignored-folder": (repo) => box.write(`${repo}/build/forced`, "2"),
    deleted: (repo) => rmSync(`${repo}/src/deep/a`),
    mode: (repo) => chmodSync(`${repo}/src/deep/a`, 0o755),
    index: (repo) => box.git(repo, "add", "-f", "x.log"),
    "ignored-ignore-file": (repo) => box.write(`${repo}/sub/.gitignore`, ".gitignore\n"),
    exclude: (repo) => rmSync(`${repo}/.git/info/exclude`),
    "personal-ignore-file": (repo) => box.write(`${repo}.ignore`, ""),
    "included-config": (repo) => box.write(`${repo}.config`, ""),
    "soft-reset": (repo) => box.git(repo, "update-ref", "HEAD", "HEAD~"),
    "remote-ref": (repo) => box.git(repo, "update-ref", "refs/remotes/origin/main", "HEAD~"),
    "packed-ref": (repo) => box.git(repo, "update-ref", "-d", "refs/remotes/origin/main"),
    branch: (repo) =>
      box.git(repo, "branch", "a/b", box.git(repo, "commit-tree", "-m", "New", "HEAD^{tree}")),
    detached: (repo) =>
      box.write(`${repo}/.git/HEAD`, `${box.git(repo, "commit-tree", "-m", "New", "HEAD^{tree}")}\n`),
    operation: (repo) => box.git(repo, "bisect", "start"),
  }
  const repos = Object.keys(changes).map((name) => box.path("code", name))
  for (const repo of repos) {
    cpSync(model, repo, { recursive: true })
    box.write(`${repo}.config`, `[core]\nexcludesFile = ${box.write(`${repo}.ignore`, "personal\n")}\n`)
    box.git(repo, "config", "include.path", `${repo}.config`)
    box.git(repo, "pack-refs", "--all")
  }
  const pending = () => box.json("scan").map(({ repo }) => repo)
  Bun.sleepSync(2100)
  expect(pending()).toEqual([])
  const memos = Object.entries(box.snapshot(".ledge/cache/scan-memos"))
  expect(memos).toHaveLength(2 * repos.length)

  const [file, honest] = memos.find(([file]) => readCache(file).top === `${repos[0]}/`)
  const lie = JSON.stringify(readCache(file)).replace(
    '"dirty":[]',
    '"dirty":[{"code":" M","path":"README.md"}]',
  )
  writeCache(file, JSON.parse(lie))
  expect(pending()).toEqual([repos[0]])
  box.write(file, honest)

  for (const [name, change] of Object.entries(changes)) change(box.path("code", name))
  expect(pending().sort()).toEqual(repos.toSorted())

  rmSync(box.path("code"), { recursive: true })
  expect(pending()).toEqual([])
  expect(box.snapshot(".ledge/cache/scan-memos")).toEqual({})
})

test("a change to the user's own git config is noticed", () => {
  const box = sandbox()
  box.write(`${box.repo("code/shop")}/notes`, "")
  box.git(".", "config", "--global", "core.excludesFile", box.write("ignore", "notes\n"))
  Bun.sleepSync(2100)
  expect(box.json("scan")).toEqual([])
  box.git(".", "config", "--global", "--unset", "core.excludesFile")
  expect(box.json("scan")).toHaveLength(1)
})

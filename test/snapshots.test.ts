import { expect, test } from "bun:test"
import { existsSync, readdirSync, rmSync, writeFileSync } from "node:fs"
import { sandbox } from "./support/sandbox.ts"
import { changesIn, workingTree } from "./support/working-tree.ts"

const project = (prepare = "") => {
  const box = sandbox()
  for (const name of ["ln", "chmod", "mv", "head"]) box.provide(name)
  box.write(".ledge/config.json", '{ "snapshots": { "maxFileMegabytes": 0.5 } }')
  const cwd = box.repo("code/shop")
  const sh = (script: string, folder = cwd) => box.must(["sh", "-ec", script], { cwd: folder })
  sh(prepare)
  box.json("snapshots", "on")
  const turn = (script: string, session = "s1", folder = cwd) => {
    box.hook("UserPromptSubmit", session, folder)
    sh(script, folder)
    box.hook("Stop", session, folder)
  }
  const vault = (...args: string[]) => box.git(box.json("snapshots", "list").lines[0].gitDir, ...args)
  const restore = (...args: string[]) => box.json("restore", "s1", "--turn", "1", ...args)
  return { box, cwd, sh, turn, vault, restore }
}

const reasons = (omissions) => Object.fromEntries(omissions.map(({ path, reason }) => [path, reason]))

test("bytes, modes, links and odd names come back exactly, and the repository is never written to", () => {
  const { box, cwd, sh, turn, vault, restore } = project(String.raw`
    printf '* text=auto eol=crlf ident filter=upper\n*.u16 working-tree-encoding=UTF-16\n' > .gitattributes
    git config --global filter.upper.clean 'touch ~/filtered; tr a-z A-Z'; git config --global core.autocrlf true
    printf 'a\r\nb\n$Id: x $\n' > mixed; printf '\0\377' > raw.u16; echo run > run; chmod 755 run
    echo mine > private; chmod 600 private; ln -s nowhere link; mkdir folder; echo in > folder/in; echo f > file
    for name in 'a b"c' -rf ':(top)*' 日本語 __proto__ "$(printf 'new\nline')" "$(printf 'caf\351')"; do echo odd > "./$name"; done`)
  const [before, repository] = [workingTree(cwd), box.snapshot(`${cwd}/.git`)]
  turn(`rm -rf ./*; echo new > mixed; echo run > run; echo real > link; echo f > folder
    mkdir file; echo in > file/in; echo new > ':!new'`)
  const after = workingTree(cwd)
  expect(box.json("diff", "s1").files).toContainEqual(
    expect.objectContaining({
      path: "mixed",
      added: 1,
      removed: 3,
      patch: expect.stringContaining("-a\r\n-b\n"),
    }),
  )
  expect(box.ledge("diff", "s1", "--stat").stdout).toMatch(
    /modified +link +\+1 +-1.*raw.u16 +binary.*日本語/s,
  )

  expect(box.ledge("restore", "s1", "--turn", "1").stdout).toMatch(/overwrite +mixed.*Add --yes/s)
  expect(workingTree(cwd)).toEqual(after)
  sh("echo unsaved > mixed")
  const present = workingTree(cwd)
  const { undo, skipped } = restore("--yes")
  expect([workingTree(cwd), skipped]).toEqual([before, []])
  box.json("restore", undo, "--yes")
  expect(workingTree(cwd)).toEqual(present)
  expect(changesIn(restore("--after", "mixed", "--yes"))).toEqual(["modified mixed"])
  expect(workingTree(cwd)).toEqual(after)

  expect(box.snapshot(`${cwd}/.git`)).toEqual(repository)
  expect(existsSync(box.path("filtered"))).toBe(false)
  expect(vault("log", "--all", "--format=%s")).toContain("After a turn (s1)")
  vault("fsck", "--strict")
  for (const [code, ...args] of [
    [1, "../x"],
    [2, "typo"],
    [1, "--before", "--after"],
    [2, "--turn", "9"],
  ] as const)
    expect(box.ledge("restore", "s1", "--turn", "1", ...args).code).toBe(code)

  sh("rm -rf .git mixed")
  expect(changesIn(restore("--after", "--yes"))).toEqual(["added mixed"])
  rmSync(cwd, { recursive: true })
  restore("--yes")
  expect(workingTree(cwd)).toEqual(before)
})

test("what is ignored or left out is in no snapshot, and no restore touches it", () => {
  const { box, cwd, sh, turn, vault, restore } = project(`
    mkdir -p src lib out ~/.config/git ~/outside; echo global > ~/.config/git/ignore; echo local >> .git/info/exclude
    printf 'out\nforced\n' > .gitignore; echo nested > src/.gitignore
    for name in global local src/nested out/built forced .env .env.example .npmrc grows later lib/code swap; do echo old > $name; done
    git add -f forced .npmrc lib/code; head -c 600000 /dev/zero > shrinks
    git init -q inner; cd inner; echo old > own; git add own; git commit -qm Own; cd ..; git clone -q inner module; git add module 2>&1`)
  turn(`printf 'later\nlib\n*.log\n' > .gitignore; head -c 600000 /dev/zero > grows; rm -r lib swap; ln -s ~/outside lib
    mkdir swap; for name in shrinks later forced .env inner/own module/own swap/kept.log ~/outside/code; do echo new > $name; done`)
  expect(vault("ls-tree", "-r", "--name-only", "HEAD~").split("\n").join(" ")).toBe(
    ".env.example .gitignore .npmrc README.md forced grows later lib/code src/.gitignore swap",
  )
  const diff = box.json("diff", "s1")
  expect(reasons(diff.leftOut)).toEqual({
    ".env": "may hold secrets",
    grows: "over 0.5 MB",
    shrinks: "over 0.5 MB",
    inner: "another repository",
    module: "another repository",
  })
  expect(changesIn(diff)).not.toContain("deleted grows")

  const present = workingTree(cwd)
  const done = restore("--yes")
  expect(changesIn(done)).toEqual(["modified .gitignore", "modified forced"])
  expect(reasons(done.skipped)).toMatchObject({
    grows: expect.stringContaining("no copy"),
    shrinks: "not in that snapshot: over 0.5 MB",
    "out/built": "not in that snapshot: ignored",
    later: "no snapshot holds the file that is there now",
    "lib/code": "lib is in the way",
    swap: "swap/kept.log is in the way",
  })
  expect(workingTree(cwd)).toEqual({
    ...present,
    ".gitignore": expect.any(String),
    forced: expect.stringContaining("old"),
  })
  expect(sh("cat ~/outside/code")).toBe("new\n")
})

test("a diff leaves out the person's edits, and sessions and worktrees keep their own lines", () => {
  const { box, cwd, sh, turn } = project("git worktree add -q ../side")
  turn("echo 1 > notes; echo 1 > code; echo 1 > temporary")
  sh("echo mine >> notes; echo mine > mine")
  turn("echo 2 >> notes; echo 2 >> code; rm temporary")
  const lines = ({ files }) => files.map(({ path, patch }) => `${path} ${patch.match(/^[-+]\w+$/gm)}`)
  expect(lines(box.json("diff", "s1"))).toEqual(["code +1,+2", "notes +1", "notes +2"])
  expect(changesIn(box.json("restore", "s1", "--turn", "1", "--changed"))).toEqual([
    "deleted code",
    "deleted notes",
  ])

  box.hook("UserPromptSubmit", "s2", cwd)
  turn("echo 3 > aside", "s3", box.path("code/side"))
  turn("echo 3 >> code")
  box.hook("Stop", "s2", box.home)
  expect(changesIn(box.json("diff", "s3"))).toEqual(["added aside"])
  expect(box.json("diff", "s2").caveats).toEqual([
    expect.stringContaining("Session s1 worked in this checkout"),
  ])
  expect(new Set(box.json("snapshots", "list").lines.map(({ gitDir }) => gitDir)).size).toBe(1)
})

test("a file that grows too large, shrinks, goes and returns is followed while the list of files stays the same", () => {
  const { box, turn } = project()
  for (const script of [
    "head -c 600000 /dev/zero > README.md",
    "echo small > README.md",
    "rm README.md",
    "echo back > README.md",
  ])
    turn(script)
  expect(changesIn(box.json("diff", "s1"))).toEqual(["modified README.md"])
  expect(box.json("diff", "s1").files[0].patch).toContain("-small\n+back")
})

test("a snapshot that runs out of time is missing, and a killed git leaves nothing in the next one's way", () => {
  const { box, cwd, turn, vault } = project()
  turn("echo 1 > code")
  const git = Bun.which("git")
  box.provide(
    "git",
    box.write(
      "slow",
      `#!/bin/sh\n[ "$1" = write-tree ] && rm ~/hang 2>/dev/null && exec sleep 9\nexec ${git} "$@"`,
    ),
  )
  box.must(["chmod", "+x", "slow"])
  box.write("hang", "")
  turn("echo 2 > code")
  expect(box.json("diff", "s1", "--turn", "2")).toMatchObject({
    files: [],
    caveats: ["The snapshot before turn 2 is missing: it did not finish in time."],
  })
  expect(box.ledge("restore", "s1", "--turn", "2", "--yes").code).toBe(2)

  const checkouts = `${vault("rev-parse", "--absolute-git-dir")}/checkouts`
  box.hook("UserPromptSubmit", "s1", cwd)
  writeFileSync(`${checkouts}/${readdirSync(checkouts)[0]}/index.lock`, "")
  box.write(`${cwd}/code`, "3\n")
  box.hook("Stop", "s1", cwd)
  expect(box.json("diff", "s1", "--turn", "3").files[0].patch).toContain("-2\n+3")
})

test("they are off until turned on, and keep out of excluded folders", () => {
  const { box, cwd, turn, vault } = project("mkdir hr; echo pay > hr/pay")
  const taken = () => box.json("snapshots", "list").lines.map(({ id }) => id)
  box.json("snapshots", "off", "--repo", cwd)
  turn("", "off-here")
  box.json("snapshots", "off")
  turn("", "off")
  box.json("snapshots", "on")
  box.write(".ledge/config.json", '{ "privacy": { "exclude": ["~/code"] } }')
  turn("", "excluded")
  box.write(".ledge/config.json", '{ "privacy": ')
  turn("", "broken")
  box.write(".ledge/config.json", '{ /* mine */ "privacy": { "exclude": ["~/code/shop/hr"] } }')
  turn("")
  expect(taken()).toEqual(["s1"])
  expect(vault("ls-tree", "-r", "--name-only", "HEAD")).toBe("README.md")
})

test("forget, age and the size limit all free the disk, and what remains is whole", () => {
  const { box, cwd, sh, turn, vault, restore } = project()
  const bytes = () => box.json("snapshots", "list").bytes
  const noise = "head -c 400000 /dev/urandom > noise"
  for (const session of ["aged", "large", "s1", "secret"]) {
    sh("rm -f noise")
    turn(noise, session)
  }
  const blob = box.git(cwd, "hash-object", "noise")
  sh("rm noise")
  vault("gc", "-q")
  const full = bytes()
  box.json("forget", "secret")
  expect(vault("cat-file", "--batch-all-objects", "--batch-check")).not.toContain(blob)
  expect(bytes()).toBeLessThan(full - 350_000)
  turn("", "secret")

  const aged = ".ledge/snapshots/lines/aged.jsonl"
  box.write(
    aged,
    box.read(aged).replace(/"at":(\d+)/g, (_, at) => `"at":${at - 15 * 86_400_000}`),
  )
  expect(box.json("snapshots", "prune").removed).toEqual(["aged"])
  box.write(".ledge/config.json", '{ "snapshots": { "maxMegabytes": 0.7 } }')
  expect(box.json("snapshots", "prune").removed).toEqual(["large"])
  expect(bytes()).toBeLessThan(600_000)

  turn("echo more > more")
  vault("fsck", "--strict")
  expect(changesIn(restore("--after", "--yes"))).toEqual(["deleted more", "added noise"])
  box.json("forget", "--repo", cwd, "--yes")
  expect(readdirSync(box.path(".ledge/snapshots")).filter((name) => name.endsWith(".git"))).toEqual([])
})

test("latest is never another checkout's session, and prune --all needs a yes", () => {
  const { box, cwd, turn } = project()
  const [api, idle] = [box.repo("code/api"), box.repo("code/idle")]
  turn("echo shop > a")
  turn("echo api > b", "s2", api)
  const at = (folder: string, ...args: string[]) => box.run(["ledge", ...args, "--json"], { cwd: folder })
  expect([cwd, box.home].map((folder) => JSON.parse(at(folder, "diff").stdout).sessionId)).toEqual([
    "s1",
    "s2",
  ])
  expect(at(idle, "restore", "latest", "--turn", "1", "--yes").code).toBe(2)
  expect(existsSync(`${api}/b`)).toBe(true)
  expect(box.ledge("snapshots", "prune", "--all").code).toBe(1)
  expect(box.json("snapshots", "prune", "--all", "--yes").removed).toHaveLength(2)
})

test("a restore names the sessions whose later work it would take", () => {
  const { box, turn, restore } = project()
  turn("echo 0 > z", "s0")
  turn("echo 1 > a")
  turn("echo 2 > b", "s2")
  expect(restore().caveats).toEqual([expect.stringContaining("Session s2")])
  expect(box.json("restore", "s2", "--turn", "1").caveats).toEqual([])
})

test("a --repo that is not there never means the repository around it", () => {
  const { box, cwd, turn } = project()
  turn("echo 1 > a")
  for (const words of [["forget"], ["snapshots", "prune", "--all"]])
    box.must(["ledge", ...words, "--repo", "api", "--yes"], { cwd })
  expect(box.run(["ledge", "snapshots", "take", "--repo", "api"], { cwd }).code).toBe(2)
  expect(box.json("snapshots").lines).toHaveLength(1)
})

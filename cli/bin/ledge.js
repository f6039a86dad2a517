#!/usr/bin/env -S bun --no-env-file --config=/dev/null
// The flags above keep Bun from loading the .env and bunfig.toml of the folder that Ledge runs in.
// Source takes ten times longer to start than bytecode, so this runs a bundle, built on first use.

// Most of a command's code runs too briefly to repay compiling, which took a third of its CPU time.
Bun.unsafe.setJITPolicy(30)

const { existsSync, statSync } = require("node:fs")

const { join, resolve, sep } = require("node:path")

const root = join(__dirname, "..", "..")
const [, , command = "list", ...rest] = process.argv

/**
 * What runs often has an entry of its own in src/entries, with only its code and services. `main` has all.
 * @type {Record<string, Array<string>>}
 */
const ENTRIES = {
  hook: ["hook"],
  status: rest.length === 0 ? ["status"] : [],
  capture: ["capture"],
  desk: ["list", "today", "memory"],
  content: ["todo", "tick", "untick", "plan", "note", "ref", "when"],
  team: ["team", "share", "claim", "release", "assign", "block", "cancel"],
  history: ["sessions", "search", "stats"],
}
const entry = Object.entries(ENTRIES).find(([, words]) => words.includes(command))?.[0] ?? "main"

/** An installed copy changes only as a whole. In a checkout, any source file may. */
const inputs = root.includes(`${sep}node_modules${sep}`)
  ? ["package.json"]
  : [
      "bun.lock",
      ...["cli", "tray", "connectors", "core"]
        .filter((workspace) => existsSync(join(root, workspace, "src")))
        .flatMap((workspace) => [...new Bun.Glob(`${workspace}/src/**`).scanSync(root)]),
    ]
const stamps = inputs.map((input) => {
  const stats = statSync(join(root, input), { throwIfNoEntry: false })
  return `${input} ${stats?.ino} ${stats?.birthtimeMs} ${stats?.mtimeMs}`
})
const key = Bun.hash([Bun.revision, root, ...stamps].join("\n")).toString(36)
// This repeats core's ledgeHome, because loading one more source file would add a tenth to every hook.
const userHome = () =>
  process.env[process.platform === "win32" ? "USERPROFILE" : "HOME"] || require("node:os").homedir()
const home = (process.env.LEDGE_HOME?.trim() || "~/.ledge").replace(/^~(?=$|[/\\])/, userHome)
const folder = resolve(home, "cache", "bundles", key)
const bundled = join(folder, `${entry}.js`)

/** False for a bundle that is missing or damaged. An empty one would succeed at doing nothing. */
const runBundle = () => {
  try {
    if (!statSync(bundled, { throwIfNoEntry: false })?.size) return false
    require(bundled)
    return true
  } catch {
    return false
  }
}

if (!runBundle()) {
  const source = `cli/src/entries/${entry}.ts`
  import("../src/bundle.ts")
    .then(({ buildBundle }) => buildBundle(source, folder))
    .then(() => runBundle() || import(join(root, source)))
}

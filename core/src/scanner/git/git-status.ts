import { mkdtempSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { type Checkout, checkoutAt } from "../checkout.ts"
import type { DirtyPath } from "../pending.ts"
import { gitlinksOf } from "../submodules.ts"
import type { TimeLeft } from "./history.ts"
import { type GitOptions, runGit } from "./run.ts"

export interface Status {
  readonly dirty: ReadonlyArray<DirtyPath>
  readonly ignored: ReadonlyArray<string>
}

const STOCK_LFS = /^git[- ]lfs (?:filter-process|clean -- %f)(?: --skip)?$/
const FILTER_COMMAND = /^filter\.(.+)\.(?:clean|process)$/s

interface Setting {
  readonly isLocal: boolean
  readonly key: string
  readonly value: string
}

const readSettings = (git: Git): Array<Setting> => {
  const pattern = "^(filter\\.|lfs\\.extension\\.|core\\.bare$)"
  const output = git(["config", "-z", "--show-scope", "--get-regexp", pattern], { allowedCodes: [1] })
  return [...output.matchAll(/([^\0]*)\0([^\0\n]*)\n?([^\0]*)\0/g)].map(
    ([, scope, key = "", value = ""]) => ({
      isLocal: scope === "local" || scope === "worktree",
      key,
      value,
    }),
  )
}

/** Filters whose program the repository chose for itself. Those from the user's own config are trusted. */
const untrustedFilters = (settings: ReadonlyArray<Setting>): Array<string> =>
  settings
    .filter(({ isLocal }) => isLocal)
    .flatMap(({ key, value }) => {
      if (key.startsWith("lfs.extension.")) return "lfs"
      return STOCK_LFS.test(value) ? [] : (FILTER_COMMAND.exec(key)?.[1] ?? [])
    })

type Git = (args: ReadonlyArray<string>, options?: Partial<GitOptions>) => string

const readStatus = (git: Git, config: Readonly<Record<string, string>>): Status => {
  const args = [
    "status",
    "--porcelain",
    "-z",
    "--untracked-files=normal",
    "--ignored=matching",
    "--ignore-submodules=dirty",
  ]
  const records = git(args, {
    config,
    failOnWarning: /could not open directory.*|.*Permission denied/,
  }).split("\0")
  const dirty: Array<DirtyPath> = []
  const ignored: Array<string> = []
  for (let index = 0; index < records.length - 1; index++) {
    const record = records[index] ?? ""
    const [code, path] = [record.slice(0, 2), record.slice(3)]
    if (code === "!!") ignored.push(path)
    else dirty.push({ code, path })
    if (/[RC]/.test(code)) index++
  }
  return { dirty, ignored }
}

/** Git LFS copies each file that it compares into its storage, so it is given a throwaway one. */
const withScratchLfs = <A>(run: (config: Readonly<Record<string, string>>) => A): A => {
  const storage = mkdtempSync(join(tmpdir(), "ledge-lfs-"))
  try {
    return run({ "lfs.storage": storage })
  } finally {
    rmSync(storage, { recursive: true, force: true })
  }
}

const rejectUncompared = (git: Git, { dirty }: Status, disabled: ReadonlyArray<string>): void => {
  const input = dirty.flatMap(({ code, path }) => (code[1] === "M" ? `${path}\0` : [])).join("")
  const attributes = git(["check-attr", "-z", "--stdin", "filter"], { input })
  for (const [, path, filter = ""] of attributes.matchAll(/([^\0]*)\0filter\0([^\0]*)\0/g)) {
    if (!disabled.includes(filter)) continue
    throw new Error(
      `${path} may have changed, but comparing it takes the repository's own "${filter}" filter, which Ledge does not run; run git status there`,
    )
  }
}

/** Git would look into submodules under their own config, so each is visited here, with the same care. */
const dirtySubmodules = (checkout: Checkout, timeLeft: TimeLeft): Array<DirtyPath> =>
  gitlinksOf(checkout, timeLeft).flatMap((path) => {
    const submodule = checkoutAt(join(checkout.path, path))
    return submodule && gitStatus(submodule, timeLeft).dirty.length > 0 ? { code: " M", path } : []
  })

export const gitStatus = (checkout: Checkout, timeLeft: TimeLeft): Status => {
  const git: Git = (args, options) =>
    runGit(checkout, args, { needsFiles: true, timeoutMilliseconds: timeLeft(), ...options })
  const settings = readSettings(git)
  const isBare = settings.findLast(({ key }) => key === "core.bare")?.value === "true"
  if (isBare && checkout.gitDir === checkout.commonDir) return { dirty: [], ignored: [] }

  const disabled = untrustedFilters(settings)
  const overrides = Object.fromEntries(
    disabled.flatMap((name) => [
      [`filter.${name}.clean`, ""],
      [`filter.${name}.process`, ""],
      [`filter.${name}.required`, "false"],
    ]),
  )
  const status = settings.some(({ key }) => key.startsWith("filter.lfs."))
    ? withScratchLfs((config) => readStatus(git, { ...overrides, ...config }))
    : readStatus(git, overrides)
  if (disabled.length > 0) rejectUncompared(git, status, disabled)
  const listed = new Set(status.dirty.map(({ path }) => path))
  const submodules = dirtySubmodules(checkout, timeLeft).filter(({ path }) => !listed.has(path))
  return { ...status, dirty: [...status.dirty, ...submodules] }
}

import { lstatSync, readdirSync, type Stats } from "node:fs"
import { join, resolve } from "node:path"
import type { FileStatus, Repository } from "@napi-rs/simple-git"
import { compareText } from "../text.ts"
import { ifPossible, messageOf } from "../thrown.ts"
import { type Checkout, checkoutAt, readGitFile } from "./checkout.ts"
import { type Doubt, findDoubt } from "./git/doubts.ts"
import { gitStatus, type Status } from "./git/git-status.ts"
import type { TimeLeft } from "./git/history.ts"
import { slotFor, statusInputs } from "./git/inputs.ts"
import { settingsOf, withRepository } from "./git/libgit2.ts"
import { findGit, runGit } from "./git/run.ts"
import { recall, type Slot, startMemo } from "./memo.ts"
import type { DirtyPath, Finding, Operation } from "./pending.ts"

/** What one checkout's working folder holds. */
export interface FilesReport extends Status {
  readonly findings: ReadonlyArray<Finding>
}

const indexLetter = (file: FileStatus): string =>
  file.isIndexNew
    ? "A"
    : file.isIndexDeleted
      ? "D"
      : file.isIndexTypechange
        ? "T"
        : file.isIndexModified
          ? "M"
          : " "

const folderLetter = (file: FileStatus): string =>
  file.isWtDeleted ? "D" : file.isWtTypechange ? "T" : file.isWtModified ? "M" : " "

const codeOf = (file: FileStatus): string => {
  if (file.isConflicted) return "UU"
  const code = indexLetter(file) + folderLetter(file)
  return code === "  " ? "??" : code
}

const libgit2Status = (repository: Repository): Status => {
  const options = { includeUntracked: true, includeIgnored: true, recurseUntrackedDirs: false }
  const files = repository.workdir() === null ? [] : repository.statuses(options)
  if (files.some(({ path }) => path === undefined)) throw new Error("a file name is not UTF-8")
  const isOnlyIgnored = (file: FileStatus): boolean => file.isIgnored && codeOf(file) === "??"
  return {
    dirty: files
      .filter((file) => !isOnlyIgnored(file))
      .map((file) => ({ code: codeOf(file), path: file.path ?? "" })),
    ignored: files.filter(isOnlyIgnored).map((file) => file.path ?? ""),
  }
}

const fastStatus = (
  checkout: Checkout,
  slot: Slot | undefined,
): { readonly status: Status; readonly doubt: Doubt | undefined } =>
  withRepository(checkout.path, (repository) => {
    const settings = settingsOf(repository)
    const keep = startMemo<Status>(slot, () => statusInputs(checkout, settings))
    const status = libgit2Status(repository)
    const doubt = findDoubt(settings, checkout, status)
    // An untracked folder may hold any amount that is ignored, and a fingerprint would cover it all.
    const hasNewFolder = status.dirty.some(({ path }) => path.endsWith("/"))
    if (doubt === undefined && !hasNewFolder && !settings.values.has("core.worktree"))
      keep?.(status, { folder: checkout.path, ignored: status.ignored })
    return { status, doubt }
  })

/** Some 20,000 files. From there on, git's threads repay the cost of starting it. */
const LARGE_INDEX_BYTES = 2_000_000

const statusOf = (checkout: Checkout, timeLeft: TimeLeft, slot?: Slot): Status => {
  const isLarge = (statOf(checkout.gitDir, "index")?.size ?? 0) > LARGE_INDEX_BYTES
  if (isLarge && findGit() !== null) return gitStatus(checkout, timeLeft)
  let reason: string
  try {
    const { status, doubt } = fastStatus(checkout, slot)
    if (doubt === undefined || (doubt.isMinor && findGit() === null)) return status
    reason = doubt.reason
  } catch (error) {
    reason = messageOf(error)
  }
  if (findGit() === null) throw new Error(`git is needed here and is not installed (${reason})`)
  return gitStatus(checkout, timeLeft)
}

const statOf = (...parts: ReadonlyArray<string>): Stats | undefined =>
  ifPossible(() => lstatSync(join(...parts), { throwIfNoEntry: false }))

const untrackedIn = (
  checkout: Checkout,
  folders: ReadonlyArray<string>,
  timeLeft: TimeLeft,
): Array<string> => {
  if (folders.length === 0) return []
  if (findGit() === null) {
    return folders.flatMap((folder) =>
      readdirSync(join(checkout.path, folder), { recursive: true, encoding: "utf8" }).map(
        (name) => folder + name,
      ),
    )
  }
  // A command line has room for only so many folders, and the whole checkout holds them all.
  const args = [
    "ls-files",
    "-z",
    "--others",
    "--exclude-standard",
    "--",
    ...(folders.length > 100 ? [] : folders),
  ]
  return runGit(checkout, args, { needsFiles: true, timeoutMilliseconds: timeLeft() })
    .split("\0")
    .slice(0, -1)
}

type Stamp = readonly [path: string, size: number, modifiedAt: number]

/** Git shows an untracked folder or another repository as one path, whose own time says nothing of its files. */
const stampsOf = (checkout: Checkout, dirty: ReadonlyArray<DirtyPath>, timeLeft: TimeLeft): Array<Stamp> => {
  const listed = dirty.map(({ path }) => path)
  const folders = listed.filter((path) => path.endsWith("/"))
  return [...new Set([...listed, ...untrackedIn(checkout, folders, timeLeft)])].sort().flatMap((path) => {
    const own = statOf(checkout.path, path)
    // A deleted file has no time of its own, but its folder changed when it went.
    const stats = own ?? statOf(checkout.path, path, "..") ?? statOf(checkout.path)
    const stamp: Stamp = [path, own?.size ?? 0, stats?.mtimeMs ?? 0]
    return [stamp, ...(own?.isDirectory() ? innerStamps(join(checkout.path, path), timeLeft) : [])]
  })
}

const innerStamps = (folder: string, timeLeft: TimeLeft): Array<Stamp> => {
  try {
    const inner = checkoutAt(resolve(folder))
    if (inner === undefined) return []
    const moves = statOf(inner.gitDir, "logs", "HEAD")
    const { dirty } = statusOf(inner, timeLeft)
    return [["HEAD", moves?.size ?? 0, moves?.mtimeMs ?? 0], ...stampsOf(inner, dirty, timeLeft)]
  } catch {
    // The folder is reported in any case, with its own time.
    return []
  }
}

const dirtyFinding = (checkout: Checkout, dirty: ReadonlyArray<DirtyPath>, timeLeft: TimeLeft): Finding => {
  const stamps = stampsOf(checkout, dirty, timeLeft)
  const newest = stamps.reduce((latest, [, , modifiedAt]) => Math.max(latest, modifiedAt), 0)
  const state = Bun.hash(JSON.stringify([dirty, stamps])).toString(36)
  return { kind: "dirty", count: dirty.length, at: new Date(newest).toISOString(), state }
}

/** Earlier rows win: a rebase leaves the markers of a merge or a cherry-pick too. */
const OPERATION_MARKERS: ReadonlyArray<readonly [marker: string, operation: Operation]> = [
  ["rebase-merge", "rebase"],
  ["rebase-apply", "rebase"],
  ["MERGE_HEAD", "merge"],
  ["REVERT_HEAD", "revert"],
  ["CHERRY_PICK_HEAD", "cherry-pick"],
  ["sequencer", "cherry-pick"],
  ["BISECT_LOG", "bisect"],
]

const operationFinding = (checkout: Checkout, timeLeft: TimeLeft): Finding | undefined => {
  const names = readdirSync(checkout.gitDir)
  const reftable = names.includes("reftable")
  const isInReftable = (marker: string): boolean =>
    /^(?:REVERT|CHERRY_PICK)_HEAD$/.test(marker) &&
    runGit(checkout, ["rev-parse", "-q", "--verify", marker], {
      allowedCodes: [1],
      timeoutMilliseconds: timeLeft(),
    }) !== ""
  for (const [marker, operation] of OPERATION_MARKERS) {
    const entry = names.includes(marker) ? marker : reftable && isInReftable(marker) ? "reftable" : undefined
    const stats = entry === undefined ? undefined : statOf(checkout.gitDir, entry)
    if (stats === undefined) continue
    const isAm = readGitFile(checkout.gitDir, marker, "applying") !== undefined
    return { kind: "operation", operation: isAm ? "am" : operation, at: stats.mtime.toISOString() }
  }
  return undefined
}

export const inspectFiles = (
  checkout: Checkout,
  memoFile: string | undefined,
  timeLeft: TimeLeft,
): FilesReport => {
  const findings: Array<Finding> = []
  try {
    const operation = operationFinding(checkout, timeLeft)
    if (operation) findings.push(operation)
    const slot = slotFor(memoFile, checkout)
    const status = recall<Status>(slot) ?? statusOf(checkout, timeLeft, slot)
    const dirty = status.dirty.toSorted((left, right) => compareText(left.path, right.path))
    if (dirty.length > 0) findings.push(dirtyFinding(checkout, dirty, timeLeft))
    return { dirty, ignored: status.ignored, findings }
  } catch (error) {
    return {
      dirty: [],
      ignored: [],
      findings: [...findings, { kind: "unreadable", cause: messageOf(error) }],
    }
  }
}

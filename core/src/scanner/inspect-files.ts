import { existsSync, lstatSync, readdirSync, type Stats } from "node:fs"
import { join } from "node:path"
import type { FileStatus } from "@napi-rs/simple-git"
import { compareText } from "../text.ts"
import { messageOf } from "../thrown.ts"
import { type Checkout, readGitFile } from "./checkout.ts"
import { type Doubt, findDoubt } from "./git/doubts.ts"
import { gitStatus, type Status } from "./git/git-status.ts"
import type { TimeLeft } from "./git/history.ts"
import { withRepository } from "./git/libgit2.ts"
import { findGit, runGit } from "./git/run.ts"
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

const fastStatus = (checkout: Checkout): { readonly status: Status; readonly doubt: Doubt | undefined } =>
  withRepository(checkout.path, (repository) => {
    const options = { includeUntracked: true, includeIgnored: true, recurseUntrackedDirs: false }
    const files = repository.workdir() === null ? [] : repository.statuses(options)
    if (files.some(({ path }) => path === undefined)) throw new Error("a file name is not UTF-8")
    const isOnlyIgnored = (file: FileStatus): boolean => file.isIgnored && codeOf(file) === "??"
    const status: Status = {
      dirty: files
        .filter((file) => !isOnlyIgnored(file))
        .map((file) => ({ code: codeOf(file), path: file.path ?? "" })),
      ignored: files.filter(isOnlyIgnored).map((file) => file.path ?? ""),
    }
    return {
      status,
      doubt:
        files.length > 0 || hasSubmodules(checkout) ? findDoubt(repository, checkout, status) : undefined,
    }
  })

const hasSubmodules = (checkout: Checkout): boolean => existsSync(join(checkout.path, ".gitmodules"))

/** Some 20,000 files. From there on, git's threads repay the cost of starting it. */
const LARGE_INDEX_BYTES = 2_000_000

const statusOf = (checkout: Checkout, timeLeft: TimeLeft): Status => {
  const isLarge = (statOf(checkout.gitDir, "index")?.size ?? 0) > LARGE_INDEX_BYTES
  if (isLarge && findGit() !== null) return gitStatus(checkout, timeLeft)
  let reason: string
  try {
    const { status, doubt } = fastStatus(checkout)
    if (doubt === undefined || (doubt.isMinor && findGit() === null)) return status
    reason = doubt.reason
  } catch (error) {
    reason = messageOf(error)
  }
  if (findGit() === null) throw new Error(`git is needed here and is not installed (${reason})`)
  return gitStatus(checkout, timeLeft)
}

const statOf = (...parts: ReadonlyArray<string>): Stats | undefined => {
  try {
    return lstatSync(join(...parts), { throwIfNoEntry: false })
  } catch {
    return undefined
  }
}

const MAX_FILES_DATED = 2000

const dirtyFinding = (checkout: Checkout, dirty: ReadonlyArray<DirtyPath>): Finding => {
  const times = dirty.slice(0, MAX_FILES_DATED).map(({ path }) => {
    // A deleted file has no time of its own, but its folder changed when it went.
    const stats = statOf(checkout.path, path) ?? statOf(checkout.path, path, "..") ?? statOf(checkout.path)
    return stats?.mtimeMs ?? 0
  })
  const state = Bun.hash(JSON.stringify([dirty, times])).toString(36)
  return { kind: "dirty", count: dirty.length, at: new Date(Math.max(...times)).toISOString(), state }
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

export const inspectFiles = (checkout: Checkout, timeLeft: TimeLeft): FilesReport => {
  const findings: Array<Finding> = []
  try {
    const operation = operationFinding(checkout, timeLeft)
    if (operation) findings.push(operation)
    const status = statusOf(checkout, timeLeft)
    const dirty = status.dirty.toSorted((left, right) => compareText(left.path, right.path))
    if (dirty.length > 0) findings.push(dirtyFinding(checkout, dirty))
    return { dirty, ignored: status.ignored, findings }
  } catch (error) {
    return {
      dirty: [],
      ignored: [],
      findings: [...findings, { kind: "unreadable", cause: messageOf(error) }],
    }
  }
}

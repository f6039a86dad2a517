import type { MergeKind } from "../pending.ts"
import type { TimeLeft } from "./history.ts"
import { type GitTarget, runGit } from "./run.ts"

/** Pins everything that config could change about a patch, and keeps diff drivers from running. */
const PATCH_FORMAT = [
  "--patch",
  "--unified=3",
  "--inter-hunk-context=0",
  "--full-index",
  "--no-renames",
  "--no-ext-diff",
  "--no-textconv",
  "--no-color",
  "--no-relative",
  "--diff-algorithm=myers",
  "--submodule=short",
  "--ignore-submodules=none",
]

/** What one commit did to one file, in two forms that each survive being replayed elsewhere. */
interface FilePatch {
  /** The lines changed and their context, whitespace included, without line numbers. */
  readonly change: string
  /** The file's whole content afterwards. */
  readonly result: string
}

const toFilePatch = (patch: string): FilePatch => {
  const hunksAt = patch.indexOf("\n@@ ")
  const header = hunksAt < 0 ? patch.trimEnd() : patch.slice(0, hunksAt)
  const name = header.split("\n", 1)[0]
  const mode = /^new mode \d+$/m.exec(header)?.[0] ?? ""
  const blob = /^index \w+\.\.(\w+)/m.exec(header)?.[1]
  // Without hunks, as for a binary file, the blob ids are all that tells one change from another.
  const change =
    hunksAt < 0
      ? header
      : `${name}${mode}${patch
          .slice(hunksAt)
          .replace(/\n@@ [^\n]*/g, "\n@@")
          .replace(/\n+$/, "")}`
  return { change: String(Bun.hash(change)), result: `${name} ${mode} ${blob}` }
}

const filePatchesOf = (text: string): Array<FilePatch> =>
  `\n${text}`.split("\ndiff --git ").slice(1).map(toFilePatch)

/**
 * Whether everything that `tip` changed also reached `base` under other commit ids. It compares
 * patches, so it needs no scratch objects and runs no merge driver.
 */
export const findEquivalent = (
  target: GitTarget,
  tip: string,
  base: string,
  timeLeft: TimeLeft,
): MergeKind | null => {
  const git = (args: ReadonlyArray<string>, input?: string): string =>
    runGit(target, args, { input, encoding: "latin1", timeoutMilliseconds: timeLeft() })

  const range = `${base}...${tip}`
  const difference = git(["diff", "--raw", "-z", ...PATCH_FORMAT, range, "--"])
  const rawEnd = difference.indexOf("\0\0")
  const paths = difference
    .slice(0, rawEnd)
    .split("\0")
    .filter((_, index) => index % 2 === 1)
  if (rawEnd < 0 || paths.some((path) => path.includes("\n"))) return null

  const log = ["log", "--stdin", "--no-follow", "--full-history", "--diff-merges=off", "--format=%n%x00%m %P"]
  const commits = git([...log, "--left-right", ...PATCH_FORMAT], `${range}\n--\n${paths.join("\n")}\n`)
    .split("\n\0")
    .slice(1)
  const landed = commits.filter((commit) => commit.startsWith("<")).flatMap(filePatchesOf)
  const own = commits.filter((commit) => commit.startsWith(">"))

  // Counting matters: a change that was made, reverted and made again must have landed twice.
  const timesLanded = new Map<string, number>()
  for (const { change } of landed) timesLanded.set(change, (timesLanded.get(change) ?? 0) + 1)
  const results = new Set(landed.map(({ result }) => result))
  const isSquashed = filePatchesOf(difference.slice(rawEnd + 2)).every(
    ({ change, result }) => timesLanded.has(change) || results.has(result),
  )
  const takeOne = ({ change }: FilePatch): boolean => {
    const times = timesLanded.get(change) ?? 0
    timesLanded.set(change, times - 1)
    return times > 0
  }
  const hasMerges = own.some((commit) => /^> \w+ \w/.test(commit))
  const isRebased = own.length > 0 && !hasMerges && own.flatMap(filePatchesOf).every(takeOne)
  if (isRebased && (own.length > 1 || !isSquashed)) return "rebase"
  return isSquashed ? "squash" : null
}

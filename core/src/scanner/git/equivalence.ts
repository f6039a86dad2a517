import type { MergeKind } from "../pending.ts"
import type { TimeLeft } from "./history.ts"
import {
  editsOf,
  type FilePatch,
  hasSameHunks,
  hasSameResult,
  lineAfter,
  PATCH_FORMAT,
  parsePatches,
  sharesHunk,
} from "./patches.ts"
import { type GitTarget, runGit } from "./run.ts"

const LOG = [
  "log",
  "--stdin",
  "--topo-order",
  "--no-follow",
  "--full-history",
  "--diff-merges=off",
  "--format=%n%x00%P",
  ...PATCH_FORMAT,
]

/** Whether a patch of the default branch, the second, does what one of the branch's does. */
type Repeats = (own: FilePatch, landed: FilePatch) => boolean

/** One file's patches, newest first: from the branch's commits, from the default branch's, and the branch's sum. */
interface FileStory {
  readonly own: ReadonlyArray<FilePatch>
  readonly landed: ReadonlyArray<FilePatch>
  readonly net: ReadonlyArray<FilePatch>
}

/** Counting matters: a change that was made, reverted and made again must have landed twice, in that order. */
const isReplayed = ({ own, landed }: FileStory, repeats: Repeats): boolean => {
  let last = -1
  return own.every((patch) => {
    last = landed.findIndex((other, index) => index > last && repeats(patch, other))
    return last >= 0
  })
}

/** The file's final state landed, and no state that the branch has since left behind landed after it. */
const isSquashed = ({ own, landed, net }: FileStory, repeats: Repeats): boolean => {
  if (net.length === 0) {
    // The branch put this file back as it was. That is work too, if the default branch took the change.
    const edits = new Set(own.flatMap(editsOf))
    const isUndoneThere = landed[0]?.after !== undefined && landed[0].after === landed.at(-1)?.before
    return isUndoneThere || !landed.flatMap(editsOf).some((edit) => edits.has(edit))
  }
  const places = net.map((patch) => landed.findIndex((other) => repeats(patch, other)))
  const isOutdated = (later: FilePatch): boolean =>
    own.some((patch) => hasSameResult(patch, later) || sharesHunk(patch, later))
  return !places.includes(-1) && !landed.slice(0, Math.min(...places)).some(isOutdated)
}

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
    runGit(target, args, {
      input,
      encoding: "latin1",
      config: { "core.quotePath": "false" },
      timeoutMilliseconds: timeLeft(),
    })
  const diff = (...args: Array<string>): Array<FilePatch> =>
    parsePatches(git(["diff", ...PATCH_FORMAT, ...args, "--"]))
  const log = (...lines: Array<string>): Array<string> =>
    git(LOG, `${lines.join("\n")}\n`)
      .split("\n\0")
      .slice(1)

  const commits = log(`${base}..${tip}`)
  const hasMerges = commits.some((commit) => /^\w+ \w/.test(commit))
  const own = commits.flatMap(parsePatches)
  const isOneStep = commits.length === 1 && /^\w+\n/.test(commits[0] ?? "")
  const net = isOneStep ? own : diff(`${base}...${tip}`)
  const paths = [...new Set([...own, ...net].map(({ path }) => path))]
  if (paths.length === 0 || paths.some((path) => /[\r\n]/.test(path))) return null
  const landed = log(`${tip}..${base}`, "--", ...paths).flatMap(parsePatches)

  // The same lines can stand twice in a file, so a hunk must also fall where the branch's would have moved to.
  const isInSamePlace: Repeats = (patch, other) => {
    if (!patch.before || !other.before || patch.before === other.before) return false
    const drift = diff("--unified=0", patch.before, other.before)[0]?.hunks ?? []
    return patch.hunks.every(({ line }, index) => lineAfter(drift, line) === other.hunks[index]?.line)
  }
  const repeats: Repeats = (patch, other) =>
    hasSameResult(patch, other) || (hasSameHunks(patch, other) && isInSamePlace(patch, other))

  const [owns, landeds, nets] = [own, landed, net].map((patches) => Map.groupBy(patches, ({ path }) => path))
  const stories = paths.map(
    (path): FileStory => ({
      own: owns?.get(path) ?? [],
      landed: landeds?.get(path) ?? [],
      net: nets?.get(path) ?? [],
    }),
  )
  if (commits.length > 1 && !hasMerges && stories.every((story) => isReplayed(story, repeats)))
    return "rebase"
  return net.length > 0 && stories.every((story) => isSquashed(story, repeats)) ? "squash" : null
}

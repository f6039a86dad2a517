import type { Paths } from "../config/paths.ts"
import { compareText } from "../text.ts"
import { patchLines } from "../views/patch.ts"
import { linesOf, type Mark } from "./marks.ts"
import { namesIn, reasonFinder, shown, withShownPath } from "./names.ts"
import type { ChangeKind, Diff, FileChange, Omission } from "./records.ts"
import type { Span, TurnSnapshots } from "./turns.ts"
import { inVault, notesOf, vaultOf } from "./vault.ts"

/** A file as a tree holds it. */
export interface Version {
  readonly mode: string
  readonly blob: string
}

export interface Change {
  readonly path: string
  readonly kind: ChangeKind
  readonly old: Version
  readonly new: Version
}

/** A file's way from one snapshot to another, with nobody but the agent changing it in between. */
interface Run {
  readonly vault: string
  readonly path: string
  readonly from: string
  readonly to: string
  readonly last: Version
}

const KINDS: Readonly<Record<string, ChangeKind>> = { A: "added", D: "deleted" }
const DIFF = ["-c", "core.quotePath=false", "diff-tree", "-r", "--no-renames"]

export const changesBetween = async (vault: string, from: string, to: string): Promise<Array<Change>> => {
  const fields = namesIn(await inVault(vault, [...DIFF, "-z", from, to]))
  return Array.from({ length: fields.length / 2 }, (_, n) => {
    const [oldMode = "", mode = "", oldBlob = "", blob = "", status = ""] =
      fields[2 * n]?.slice(1).split(" ") ?? []
    const [path = "", kind = "modified"] = [fields[2 * n + 1], KINDS[status]]
    return { path, kind, old: { mode: oldMode, blob: oldBlob }, new: { mode, blob } }
  })
}

const patchesBetween = async (vault: string, from: string, to: string): Promise<Array<FileChange>> => {
  const [changes, text] = await Promise.all([
    changesBetween(vault, from, to),
    inVault(vault, [...DIFF, "--patch", from, to]),
  ])
  // A file that became a symlink has two parts under the same heading.
  const parts = text.split(/\n(?=diff --git )/).map((part) => part.replace(/\n$/, ""))
  const patches = [...Map.groupBy(parts, (part) => part.split("\n", 1)[0]).values()]
  return changes.map(({ path, kind }, n) => {
    const own = patches[n] ?? []
    const patch = shown(own.join("\n"))
    const lines = patchLines(patch)
    return {
      path,
      kind,
      added: lines.filter((line) => line.kind === "added").length,
      removed: lines.filter((line) => line.kind === "removed").length,
      isBinary: own.some((part) => part.includes("\nBinary files ")),
      patch,
    }
  })
}

const isWhole = ({ from, to }: Span): boolean => !!from?.commit && !!to?.commit && from.folder === to.folder

export const whyMissing = (mark: Mark | undefined): string =>
  mark === undefined ? "none was taken" : (mark.failure ?? "its hook was stopped")

const caveatOf = (turn: number, span: Span): Array<string> => {
  const { from, to, isLoose } = span
  if (!from?.commit) return [`The snapshot before turn ${turn} is missing: ${whyMissing(from)}.`]
  if (isLoose && !isWhole(span))
    return [`Turn ${turn} has no closing snapshot: it was cut short, or runs still.`]
  if (!to?.commit) return [`The snapshot after turn ${turn} is missing: ${whyMissing(to)}.`]
  if (!isWhole(span)) return [`Turn ${turn} ended in another checkout.`]
  return isLoose
    ? [
        `Turn ${turn} was cut short, so it runs to the next snapshot and may hold changes that are not its own.`,
      ]
    : []
}

/** Two sessions at work in one checkout cannot be told apart by their files. */
const overlapsOf = (paths: Paths, sessionId: string, turns: ReadonlyArray<TurnSnapshots>): Array<string> => {
  const others = linesOf(paths, turns[0]?.startedAt).filter(({ id }) => id !== sessionId)
  const overlaps = (marks: ReadonlyArray<Mark>, { from, to }: Span): boolean =>
    marks.some((mark, n) => {
      const next = marks[n + 1]
      const end = next?.moment === "after" ? next.at : mark.at
      return (
        mark.moment === "before" && mark.folder === from?.folder && mark.at < (to?.at ?? 0) && end > from.at
      )
    })
  return turns.flatMap(({ turn, spans }) =>
    others
      .filter(({ marks }) => spans.some((span) => overlaps(marks, span)))
      .map(
        ({ id }) => `Session ${id} worked in this checkout during turn ${turn}, so its changes may show too.`,
      ),
  )
}

const runsOf = async (
  paths: Paths,
  turns: ReadonlyArray<TurnSnapshots>,
): Promise<{ readonly runs: Array<Run>; readonly leftOut: Array<Omission> }> => {
  const byFile = new Map<string, Array<Run>>()
  const leftOut = new Map<string, Omission>()
  for (const span of turns.flatMap(({ spans }) => spans).filter(isWhole)) {
    const [start, from, to] = [span.from, span.from?.commit, span.to?.commit]
    if (!start || !from || !to) continue
    const vault = vaultOf(paths, start)
    const [changes, ...notes] = await Promise.all([
      changesBetween(vault, from, to),
      notesOf(vault, from),
      notesOf(vault, to),
    ])
    const omissions = notes.flatMap((note) => note.leftOut)
    for (const omission of omissions) leftOut.set(omission.path, omission)
    // A file that grew too large was not deleted.
    const reasonFor = reasonFinder(omissions)
    for (const { path, old, new: last } of changes.filter(({ path }) => !reasonFor(path))) {
      const earlier = byFile.get(`${start.folder}\0${path}`) ?? []
      const previous = Bun.deepEquals(earlier.at(-1)?.last, old) ? earlier.pop() : undefined
      byFile.set(`${start.folder}\0${path}`, [
        ...earlier,
        { vault, path, from: previous?.from ?? from, to, last },
      ])
    }
  }
  return { runs: [...byFile.values()].flat(), leftOut: [...leftOut.values()] }
}

export const changedNames = async (paths: Paths, turn: TurnSnapshots): Promise<Array<string>> =>
  (await runsOf(paths, [turn])).runs.map(({ path }) => path)

/** What the agent changed in these turns. A file that the person changed in between appears once for each side of that. */
export const diffOf = async (
  paths: Paths,
  sessionId: string,
  turns: ReadonlyArray<TurnSnapshots>,
): Promise<Diff> => {
  const { runs, leftOut } = await runsOf(paths, turns)
  const found = new Map<Run, FileChange | undefined>()
  for (const group of Map.groupBy(runs, ({ from, to }) => from + to).values()) {
    const [{ vault, from, to }] = group as [Run]
    const patches = new Map((await patchesBetween(vault, from, to)).map((file) => [file.path, file]))
    for (const run of group) found.set(run, patches.get(run.path))
  }
  const caveats = turns.flatMap(({ turn, spans }) => spans.flatMap((span) => caveatOf(turn, span)))
  return {
    files: runs
      .flatMap((run) => found.get(run) ?? [])
      .sort((left, right) => compareText(left.path, right.path))
      .map(withShownPath),
    leftOut: leftOut.map(withShownPath),
    caveats: [...new Set(caveats), ...overlapsOf(paths, sessionId, turns)],
  }
}

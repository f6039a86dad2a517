/** Pins everything that config could change about a patch, and keeps diff drivers from running. */
export const PATCH_FORMAT = [
  "--patch",
  "--unified=3",
  "--inter-hunk-context=0",
  "--full-index",
  "--no-prefix",
  "--no-renames",
  "--no-ext-diff",
  "--no-textconv",
  "--no-color",
  "--no-relative",
  "--diff-algorithm=myers",
  "--submodule=short",
  "--ignore-submodules=none",
]

export interface Hunk {
  /** Where it starts in the old file. */
  readonly line: number
  readonly removed: number
  readonly added: number
  /** The lines changed and their context, whitespace included. */
  readonly text: string
}

/** What one commit did to one file. */
export interface FilePatch {
  readonly path: string
  /** Blob ids, absent when only the mode changed. */
  readonly before: string | undefined
  readonly after: string | undefined
  /** The mode that it gives the file, if it sets one. */
  readonly mode: string | undefined
  /** None for a binary or an empty file. */
  readonly hunks: ReadonlyArray<Hunk>
}

const toHunk = (hunk: string): Hunk => {
  const [header = "", line, removed = 1, added = 1] =
    /^-(\d+)(?:,(\d+))? \+\d+(?:,(\d+))?[^\n]*/.exec(hunk) ?? []
  return {
    line: Number(line),
    removed: Number(removed),
    added: Number(added),
    text: hunk.slice(header.length).replace(/(?<!\n)\n+$/, ""),
  }
}

const toFilePatch = (patch: string): FilePatch => {
  const [header = "", ...hunks] = patch.split("\n@@ ")
  // The first line is the path twice, quoted as in C when it holds an unusual character.
  const names = header.split("\n", 1)[0] ?? ""
  const name = names.slice(0, (names.length - 1) / 2)
  const [, before, after] = /\nindex (\w+)\.\.(\w+)/.exec(header) ?? []
  return {
    path: name.startsWith('"') ? (JSON.parse(name) as string) : name,
    before,
    after,
    mode: /\nnew (?:file )?mode (\d+)/.exec(header)?.[1],
    hunks: hunks.map(toHunk),
  }
}

export const parsePatches = (text: string): Array<FilePatch> =>
  `\n${text}`.split("\ndiff --git ").slice(1).map(toFilePatch)

export const hasSameResult = (left: FilePatch, right: FilePatch): boolean =>
  left.path === right.path && left.after === right.after && left.mode === right.mode

export const hasSameHunks = (left: FilePatch, right: FilePatch): boolean =>
  left.path === right.path &&
  left.mode === right.mode &&
  left.hunks.length > 0 &&
  left.hunks.length === right.hunks.length &&
  left.hunks.every(({ text }, index) => text === right.hunks[index]?.text)

export const sharesHunk = (left: FilePatch, right: FilePatch): boolean =>
  left.hunks.some(({ text }) => right.hunks.some((hunk) => hunk.text === text))

/** The lines added and removed, with their signs, and a mark for each change that is not to lines. */
export const editsOf = ({ hunks, mode }: FilePatch): Array<string> => [
  ...hunks.flatMap(({ text }) => text.split("\n").filter((line) => /^[+-]/.test(line))),
  ...(hunks.length === 0 ? ["content"] : []),
  ...(mode ? ["mode"] : []),
]

/** Where a line ends up after `drift`, which has no context lines. */
export const lineAfter = (drift: ReadonlyArray<Hunk>, line: number): number =>
  drift.reduce((moved, hunk) => (hunk.line < line ? moved + hunk.added - hunk.removed : moved), line)

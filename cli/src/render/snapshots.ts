import { withTilde } from "@ledge/core/config/locations.ts"
import type { FileChange, Omission, Restoration } from "@ledge/core/snapshots/records.ts"
import { MEGABYTE, type Switches } from "@ledge/core/snapshots/rules.ts"
import { count } from "@ledge/core/text.ts"
import {
  describeOmissions,
  type PatchLineKind,
  patchLines,
  RESTORE_ACTIONS,
} from "@ledge/core/views/patch.ts"
import { describeMoment } from "@ledge/core/views/time.ts"
import { accent, amber, bold, dim, green, red, type Style } from "../terminal/output.ts"
import { cell, table } from "../terminal/table.ts"

export interface LineRow {
  readonly id: string
  readonly folder: string
  readonly at: string
  readonly taken: number
  readonly missing: number
}

const STYLES: Readonly<Record<PatchLineKind, Style>> = {
  heading: bold,
  hunk: accent,
  added: green,
  removed: red,
  same: (text) => text,
}

export const describeBytes = (bytes: number): string => `${(bytes / MEGABYTE).toFixed(1)} MB`

export const describeSwitches = ({ everywhere, except }: Switches): string => {
  const named = except.map(withTilde).join(", ")
  if (everywhere) return `Snapshots are on in every repository${named && ` but ${named}`}.`
  return named ? `Snapshots are on in ${named}.` : "Snapshots are off."
}

export const leftOutNotices = (leftOut: ReadonlyArray<Omission>): Array<string> =>
  leftOut.length === 0 ? [] : [`Left out: ${describeOmissions(leftOut)}.`]

export const lineTable = (lines: ReadonlyArray<LineRow>): string =>
  table(
    lines.map(({ id, folder, at, taken, missing }) => ({
      cells: [
        id,
        cell(describeMoment(at), dim),
        withTilde(folder),
        count(taken, "snapshot"),
        cell(missing > 0 ? `${missing} missing` : "", amber),
      ],
    })),
  )

export const diffText = (files: ReadonlyArray<FileChange>): string =>
  files
    .flatMap(({ patch }) => patchLines(patch))
    .map(({ kind, text }) => STYLES[kind](text))
    .join("\n")

export const diffStat = (files: ReadonlyArray<FileChange>): string =>
  table(
    files.map(({ path, kind, added, removed, isBinary }) => ({
      cells: [
        cell(kind, dim),
        path,
        ...(isBinary ? [cell("binary", dim)] : [cell(`+${added}`, green), cell(`-${removed}`, red)]),
      ],
    })),
  )

export const restorationText = ({ folder, files, skipped, undo }: Restoration): string => {
  const what = `${count(files.length, "file")} in ${withTilde(folder)}`
  const outcome = undo
    ? `Restored ${what}. To return: ledge restore ${undo} --yes`
    : files.length > 0
      ? `Nothing was changed. Add --yes to restore ${what}.`
      : "There is nothing to restore."
  const rows = [
    ...files.map(({ path, kind }) => ({ cells: [RESTORE_ACTIONS[kind], path] })),
    ...skipped.map(({ path, reason }) => ({ cells: [cell("leave", amber), `${path} (${reason})`] })),
  ]
  return [table(rows, Infinity), outcome].filter(Boolean).join("\n")
}

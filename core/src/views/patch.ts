import type { ChangeKind, Omission } from "../snapshots/records.ts"

export type PatchLineKind = "heading" | "hunk" | "added" | "removed" | "same"

export interface PatchLine {
  readonly kind: PatchLineKind
  readonly text: string
}

const KINDS: Readonly<Record<string, PatchLineKind>> = { "@": "hunk", "+": "added", "-": "removed" }

/** Git's patch, line by line. Only its place tells `+++ b/file` from an added line that starts with `++`. */
export const patchLines = (patch: string): Array<PatchLine> => {
  let isHeading = true
  return patch
    .replace(/\r$/, "")
    .split(/\r?\n/)
    .map((text) => {
      isHeading = text.startsWith("diff --git ") || (isHeading && !text.startsWith("@@"))
      return { kind: isHeading ? "heading" : (KINDS[text.charAt(0)] ?? "same"), text }
    })
}

export const RESTORE_ACTIONS: Readonly<Record<ChangeKind, string>> = {
  added: "create",
  modified: "overwrite",
  deleted: "delete",
}

const OMISSIONS_NAMED = 10

export const describeOmissions = (omissions: ReadonlyArray<Omission>): string => {
  const named = omissions.slice(0, OMISSIONS_NAMED).map(({ path, reason }) => `${path} (${reason})`)
  return (
    named.join(", ") +
    (omissions.length > named.length ? `, and ${omissions.length - named.length} more` : "")
  )
}

// What the CLI and the panel show. Paths are relative to the checkout.

export interface Omission {
  /** A file, or a folder with all that is in it. */
  readonly path: string
  readonly reason: string
}

export type ChangeKind = "added" | "modified" | "deleted"

export interface FileChange {
  readonly path: string
  readonly kind: ChangeKind
  readonly added: number
  readonly removed: number
  readonly isBinary: boolean
  readonly patch: string
}

export interface Diff {
  readonly files: ReadonlyArray<FileChange>
  readonly leftOut: ReadonlyArray<Omission>
  /** Why this may be more, or less, than what the agent did. */
  readonly caveats: ReadonlyArray<string>
}

export interface TurnDiff extends Diff {
  readonly hasBefore: boolean
  readonly hasAfter: boolean
}

export interface Restoration {
  readonly folder: string
  /** What happened to each file, or in a preview what would. */
  readonly files: ReadonlyArray<Pick<FileChange, "path" | "kind">>
  readonly skipped: ReadonlyArray<Omission>
  /** Whose work may go with it. */
  readonly caveats: ReadonlyArray<string>
  /** Restoring this takes the restore back. */
  readonly undo?: string | undefined
}

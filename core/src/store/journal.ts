import { lstatSync, readlinkSync } from "node:fs"
import { relative } from "node:path"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { now, type Timestamp } from "../calendar.ts"
import { Home } from "../config/home.ts"
import type { Paths } from "../config/paths.ts"
import { attempt, type Outcome, Refused } from "../errors.ts"
import { hashText } from "../files.ts"
import { applyChanges, changesSomething, type FileChange } from "./changes.ts"
import { appendEntry, entriesNewestFirst, type JournalEntry, removeEntry } from "./journal-entries.ts"
import { withLock } from "./lock.ts"
import { prepareMilestones } from "./task/milestone-log.ts"
import { entriesToUndo, reverseChanges, type UndoTarget, withStanding } from "./undo.ts"

const ATTEMPTS = 5

export interface AuthorIdentity {
  readonly name: string
  /** The agent session on whose behalf the change is made. Tasks that it changes are linked to it. */
  readonly sessionId?: string | undefined
  /** A hook's own bookkeeping rather than something a person or an agent asked for. */
  readonly automatic?: boolean | undefined
}

export const Author: Context.Reference<AuthorIdentity> = Context.Reference<AuthorIdentity>(
  "ledge/core/Author",
  {
    defaultValue: () => ({ name: "you" }),
  },
)

export interface WriteContext {
  readonly now: Timestamp
  readonly author: AuthorIdentity
}

export interface Write<A> {
  readonly summary: string
  readonly changes: ReadonlyArray<FileChange>
  readonly result: A
  readonly undoes?: ReadonlyArray<number>
}

export interface ChangeRecord extends Pick<JournalEntry, "n" | "at" | "author" | "summary"> {
  readonly files: ReadonlyArray<string>
  readonly undone: boolean
}

interface JournalMethods {
  /** The one way to change a person's files. `plan` runs under the lock, and again if an editor got in between. */
  commit<A>(plan: (context: WriteContext) => Write<A>): Outcome<A>
  undo(which: UndoTarget): Outcome<ChangeRecord>
  recent(limit: number): Outcome<ReadonlyArray<ChangeRecord>>
}

export class Journal extends Context.Service<Journal, JournalMethods>()("ledge/core/Journal") {
  static readonly layer: Layer.Layer<Journal, never, Home> = Layer.effect(
    Journal,
    Home.useSync((paths) => make(paths)),
  )
}

const toRecord = ({ n, at, author, summary, files }: JournalEntry, undone: boolean): ChangeRecord => ({
  n,
  at,
  author,
  summary,
  files: files.map((file) => file.movedTo ?? file.path),
  undone,
})

const linkTarget = (file: string): string | undefined =>
  lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink() ? readlinkSync(file) : undefined

const make = (paths: Paths): JournalMethods => {
  const tryToApply = (
    { summary, undoes, ...write }: Write<unknown>,
    { now, author }: WriteContext,
  ): boolean => {
    const changes = write.changes.filter(changesSomething)
    if (changes.length === 0 && undoes === undefined) return true
    // The entry goes first, so that whatever a kill leaves behind can be taken back.
    const n = appendEntry(paths.journal, {
      at: now,
      author: author.sessionId ? `${author.name} ${author.sessionId.slice(0, 8)}` : author.name,
      automatic: author.automatic,
      summary,
      undoes,
      files: changes.map(({ file, moveTo, before, after, incidental }) => ({
        path: relative(paths.root, file),
        movedTo: moveTo && relative(paths.root, moveTo),
        before,
        linkTo: after === undefined ? linkTarget(file) : undefined,
        afterHash: after === undefined ? undefined : hashText(after),
        incidental,
      })),
    })
    const recordMilestones = prepareMilestones(paths, { changes, n, at: now, undoes })
    const isApplied = applyChanges(changes, () => removeEntry(paths.journal, n))
    if (isApplied) recordMilestones()
    return isApplied
  }

  const commit = Effect.fnUntraced(function* <A>(plan: (context: WriteContext) => Write<A>) {
    const context: WriteContext = { now: yield* now, author: yield* Author }
    return yield* withLock(paths.lock, () => {
      for (let tries = 0; tries < ATTEMPTS; tries++) {
        const write = plan(context)
        if (tryToApply(write, context)) return write.result
      }
      throw new Refused({
        message: "Another program keeps changing that file. Nothing was changed; try again.",
      })
    })
  })

  return {
    commit,
    undo: (which) =>
      commit(() => {
        const [target, entries] = entriesToUndo(entriesNewestFirst(paths.journal), which)
        return {
          summary: `undo ${target.n}: ${target.summary}`,
          undoes: entries.map((entry) => entry.n),
          changes: reverseChanges(paths.root, entries),
          result: toRecord(target, true),
        }
      }),
    recent: (limit) =>
      attempt(() =>
        withStanding(entriesNewestFirst(paths.journal))
          .take(limit)
          .map((entry) => toRecord(entry, entry.undone))
          .toArray(),
      ),
  }
}

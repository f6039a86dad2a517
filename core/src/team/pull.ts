import { join, sep } from "node:path"
import type { Timestamp } from "../calendar.ts"
import type { Paths } from "../config/paths.ts"
import { Refused, Unreadable } from "../errors.ts"
import { readText } from "../files.ts"
import { rename } from "../rename.ts"
import { applyChanges } from "../store/changes.ts"
import { parseTaskFile } from "../store/task/parse.ts"
import type { TaskHead } from "../store/task/task.ts"
import { type Arrival, absorb } from "./absorb.ts"
import type { Clone, LedgerFile } from "./clone.ts"
import { syncMarkOf } from "./copy.ts"
import { copiesFolder, type Membership } from "./membership.ts"

const TASK_PATH = /^ledger\/(?:tasks|archive)\/([\p{L}\p{N}][\p{L}\p{N}\p{M}_-]{0,99})\.md$/u
const MAX_ID_BYTES = 220
const ATTEMPTS = 5

export const ledgerPath = (id: string, isClosed: boolean): string =>
  `ledger/${isClosed ? "archive" : "tasks"}/${id}.md`
export const idOfCopy = (file: string): string => file.slice(file.lastIndexOf(sep) + 1, -".md".length)

/** The ledger's tasks by id. Links, and names that are no id, are not tasks. */
export const tasksAmong = (files: ReadonlyArray<LedgerFile>): Map<string, LedgerFile> =>
  new Map(
    files.flatMap((file) => {
      const id = TASK_PATH.exec(file.path)?.[1]
      return id && file.mode.startsWith("100") && Buffer.byteLength(id) <= MAX_ID_BYTES ? [[id, file]] : []
    }),
  )

export interface Puller {
  readonly paths: Paths
  readonly team: Membership
  readonly now: Timestamp
}

/** Brings one working copy level with the ledger, whatever an editor does meanwhile. Call it under the store's lock. */
export const takeIn = (
  { team, now }: Puller,
  arrival: Omit<Arrival, "base">,
  baseOf: (copy: string) => string | undefined,
): void => {
  const { file } = arrival
  for (let tries = 0; tries < ATTEMPTS; tries++) {
    const before = readText(file)
    const after = absorb(
      { ...arrival, base: before === undefined ? undefined : baseOf(before) },
      before,
      team,
      now,
    )
    if (applyChanges([{ file, before, after, isReplaceable: before === undefined }], () => {})) return
  }
  throw new Refused({ message: "another program keeps changing it" })
}

export interface Pulled {
  readonly changed: number
  /** By id. Nothing of these may be sent, or it would overwrite what could not be taken in. */
  readonly held: ReadonlyMap<string, string>
}

/** Call it under the store's lock. `copies` are the working copies that can be read. */
export const pull = (
  puller: Puller,
  clone: Clone,
  ledger: ReadonlyMap<string, LedgerFile>,
  copies: ReadonlyArray<TaskHead>,
): Pulled => {
  const bases = new Map(copies.map(({ file, shared }) => [idOfCopy(file), shared?.blob]))
  const behind = [...ledger].filter(([id, { blob }]) => bases.get(id) !== blob)
  const texts = clone.read(behind.flatMap(([id, { blob }]) => [blob, bases.get(id) ?? []].flat()))
  const held = new Map<string, string>()
  for (const [id, { blob, path }] of behind) {
    const [file, text] = [join(copiesFolder(puller.paths, puller.team.name), `${id}.md`), texts.get(blob)]
    try {
      if (text === undefined) throw new Refused({ message: "it is over 5 MB, or not UTF-8" })
      takeIn(puller, { id, file, blob, text }, (copy) =>
        texts.get(syncMarkOf(parseTaskFile(copy, file))?.blob ?? ""),
      )
    } catch (error) {
      if (!(error instanceof Unreadable || error instanceof Refused)) throw error
      held.set(id, `${path}: ${error instanceof Unreadable ? error.problem.cause : error.message}`)
    }
  }
  // Someone removed these from the ledger by hand. Each is kept here, off the board, unless it has more to send.
  const removed = copies.filter(
    ({ file, shared }) => shared?.blob && !shared.isUnsent && !ledger.has(idOfCopy(file)),
  )
  for (const { file } of removed) rename(file, `${file}.removed`)
  return { changed: behind.length - held.size + removed.length, held }
}

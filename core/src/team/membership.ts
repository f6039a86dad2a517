import { existsSync } from "node:fs"
import { join } from "node:path"
import type { Timestamp } from "../calendar.ts"
import type { Paths } from "../config/paths.ts"
import { formatJson, listFolder, readJson, stageFile } from "../files.ts"
import { list, soundFields, struct, text } from "../shape.ts"
import type { Person } from "./person.ts"

/** One ledger that this machine has joined: `teams/<name>/team.json`. */
export interface Membership {
  readonly name: string
  readonly url: string
  readonly branch: string
  /** The checkout here that the ledger's tasks are for, if there is one. */
  readonly repo?: string | undefined
  readonly me: Person
  readonly syncedAt?: Timestamp | undefined
  /** Why the last exchange with the remote failed. */
  readonly failure?: { readonly at: Timestamp; readonly cause: string } | undefined
  /** Files in the ledger that could not be taken in, each with its cause. */
  readonly problems?: ReadonlyArray<string> | undefined
}

export const teamFolder = (paths: Paths, name: string): string => join(paths.teams, name)
/** This machine's working copies of the ledger's tasks. */
export const copiesFolder = (paths: Paths, name: string): string => join(paths.teams, name, "tasks")

export const copiesFolders = (paths: Paths): Array<string> =>
  readMemberships(paths).map(({ name }) => copiesFolder(paths, name))

const isMembership = struct({ url: text, branch: text, me: text })
const OTHER_FIELDS = {
  repo: text,
  syncedAt: text,
  failure: struct({ at: text, cause: text }),
  problems: list(text),
}

export const readMemberships = (paths: Paths): Array<Membership> =>
  listFolder(paths.teams).flatMap((name) => {
    const stored = readJson(join(teamFolder(paths, name), "team.json"))
    return isMembership(stored) ? ({ ...soundFields(OTHER_FIELDS, stored), name } as Membership) : []
  })

/** The `team.json` files that cannot be read, whose teams are missing from every view. */
export const damagedMemberships = (paths: Paths): Array<string> =>
  listFolder(paths.teams)
    .map((name) => join(teamFolder(paths, name), "team.json"))
    .filter((file) => existsSync(file) && !isMembership(readJson(file)))

export const writeMembership = (paths: Paths, { name, ...membership }: Membership): void =>
  stageFile(join(teamFolder(paths, name), "team.json"), formatJson({ version: 1, ...membership }), {
    flush: false,
  }).publish()

/** Changes what is stored now, so that a slow sync neither undoes a newer join nor revives a team that was left. */
export const updateMembership = (paths: Paths, name: string, patch: Partial<Membership>): void => {
  const stored = readMemberships(paths).find((team) => team.name === name)
  if (stored) writeMembership(paths, { ...stored, ...patch })
}

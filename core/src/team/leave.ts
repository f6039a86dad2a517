import { rmSync } from "node:fs"
import { join } from "node:path"
import type { Timestamp } from "../calendar.ts"
import type { Paths } from "../config/paths.ts"
import { Refused } from "../errors.ts"
import { ensureFolder, statIfPresent } from "../files.ts"
import { rename } from "../rename.ts"
import type { Listing } from "../store/task/catalog.ts"
import { count } from "../text.ts"
import { copiesIn } from "./exchange.ts"
import { copiesFolder, teamFolder } from "./membership.ts"

export interface Left {
  /** Where the working copies are now, with any private notes and unsent edits. */
  readonly keptIn: string | undefined
  /** The open tasks that the ledger still shows as the person's. */
  readonly stillOwned: ReadonlyArray<string>
}

/** Changes nothing on the remote. Call it under the team's lock and the store's. */
export const leaveLedger = (
  paths: Paths,
  listing: Listing,
  name: string,
  isForced: boolean,
  now: Timestamp,
): Left => {
  const unsent = copiesIn(listing, { name }).filter(({ shared }) => shared?.isUnsent)
  if (unsent.length > 0 && !isForced)
    throw new Refused({
      message: `${name} has ${count(unsent.length, "unsent task")}. Sync first, or run \`ledge team leave --force\`.`,
    })
  const copies = copiesFolder(paths, name)
  // Out of the way, or a later team of the same name would be sent them.
  const keptIn = statIfPresent(copies) && join(paths.leftTeams, `${name}-${Date.parse(now).toString(36)}`)
  if (keptIn) {
    ensureFolder(paths.leftTeams)
    rename(copies, keptIn)
  }
  for (const entry of ["team.json", "git"])
    rmSync(join(teamFolder(paths, name), entry), { recursive: true, force: true })
  const owned = listing.tasks.filter(({ shared, status }) => shared?.team === name && status !== "done")
  return { keptIn, stillOwned: owned.map(({ id }) => id) }
}

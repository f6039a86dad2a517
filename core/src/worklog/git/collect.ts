import { join } from "node:path"
import * as Effect from "effect/Effect"
import { userHome } from "../../config/locations.ts"
import type { Paths } from "../../config/paths.ts"
import type { Problem } from "../../errors.ts"
import { hashText } from "../../files.ts"
import { entryFile } from "../../install.ts"
import type { Repository } from "../../scanner/discover.ts"
import { recall } from "../../scanner/memo.ts"
import { type Job, type OnProgress, runJobs } from "../../scanner/pool.ts"
import { compareText } from "../../text.ts"
import type { CommitsRequest, OwnCommits } from "./own-commits.ts"

export interface Clone extends OwnCommits {
  readonly path: string
}

export interface Collected {
  readonly clones: ReadonlyArray<Clone>
  readonly problems: ReadonlyArray<Problem>
}

/** History is read back to one of a few horizons, so that most questions share an answer. */
const HORIZON_MONTHS = [2, 13]
const CONFIG_VARIABLES = ["XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM"]

const horizonFor = (start: number, now: number): readonly [name: string, since: number] => {
  const today = new Date(now)
  for (const months of HORIZON_MONTHS) {
    const since = Date.UTC(today.getUTCFullYear(), today.getUTCMonth() - months)
    if (since <= start) return [`${months}m`, since]
  }
  return ["all", 0]
}

export interface Collecting {
  readonly start: number
  readonly now: number
  readonly timeoutSeconds: number
  readonly onProgress?: OnProgress | undefined
}

/** Git runs only where a ref, the config or the mailmap has changed. With none such, no thread is started. */
export const collectCommits = (
  paths: Paths,
  repositories: ReadonlyArray<Repository>,
  { start, now, timeoutSeconds, onProgress }: Collecting,
): Effect.Effect<Collected> => {
  const [horizon, since] = horizonFor(start, now)
  const surroundings = JSON.stringify([
    entryFile("core/src/scanner/scan-worker.ts"),
    userHome(),
    CONFIG_VARIABLES.map((name) => process.env[name]),
    since,
  ])
  const clones: Array<Clone> = []
  const jobs: Array<Job & CommitsRequest> = []
  for (const repository of repositories) {
    const file = join(paths.cache, "commits", `${horizon}-${hashText(repository.main.commonDir)}.json`)
    const slot = { file, key: hashText(surroundings + JSON.stringify(repository)) }
    const known = recall<OwnCommits>(slot)
    if (known) clones.push({ ...known, path: repository.main.path })
    else jobs.push({ kind: "commits", repository, since, slot })
  }
  return Effect.map(runJobs(jobs, timeoutSeconds, onProgress), (results) => {
    const problems: Array<Problem> = []
    for (const [index, { repository }] of jobs.entries()) {
      const { commits, failure = "" } = results[index] ?? {}
      if (commits) clones.push({ ...commits, path: repository.main.path })
      else problems.push({ file: repository.main.path, line: 1, cause: failure })
    }
    return { clones: clones.sort((left, right) => compareText(left.path, right.path)), problems }
  })
}

import { existsSync } from "node:fs"
import { join } from "node:path"
import * as Clock from "effect/Clock"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { Config } from "../config/config.ts"
import { Home } from "../config/home.ts"
import type { Paths } from "../config/paths.ts"
import type { Outcome, Problem } from "../errors.ts"
import { hashText, readCache, statIfPresent, writeCache } from "../files.ts"
import { compareText } from "../text.ts"
import { closedFolder, deletableOf, type Inspected, statusesOf } from "./assemble.ts"
import { type Discovery, discover } from "./discover.ts"
import type { Verdicts } from "./inspect-history.ts"
import { forgetOthers } from "./memo.ts"
import type { MergedBranch, Scan } from "./pending.ts"
import { type Job, type JobResult, type OnProgress, runJobs, warmUp } from "./pool.ts"

/** `folders` are looked at as well as the configured roots. Nothing here writes to a repository. */
interface ScannerMethods {
  /** Says that a scan is coming, so that its set-up can overlap other work. */
  readonly prepare: Effect.Effect<void>
  scan(folders: ReadonlyArray<string>, onProgress?: OnProgress): Outcome<Scan>
  /** Only the repository that holds this folder. */
  scanOne(folder: string): Outcome<Scan>
  merged(folders: ReadonlyArray<string>, onProgress?: OnProgress): Outcome<ReadonlyArray<MergedBranch>>
  /** The result of the latest `scan`, by any process. */
  readonly last: Effect.Effect<Scan | undefined>
}

export class Scanner extends Context.Service<Scanner, ScannerMethods>()("ledge/core/Scanner") {
  static readonly layer: Layer.Layer<Scanner, never, Home | Config> = Layer.effect(
    Scanner,
    Effect.gen(function* () {
      return make(yield* Home, yield* Config)
    }),
  )
}

const MAX_VERDICTS_PER_REPOSITORY = 2000

interface Request {
  readonly folders: ReadonlyArray<string>
  readonly withRoots: boolean
  readonly listMerged: boolean
  readonly onProgress?: OnProgress | undefined
}

interface Inspection extends Pick<Discovery, "closed"> {
  readonly inspected: ReadonlyArray<Inspected>
  readonly problems: ReadonlyArray<Problem>
}

const make = (paths: Paths, config: Config["Service"]): ScannerMethods => {
  const scanFile = paths.lastScan
  // A change to what counts as merged needs a new file name.
  const verdictsFile = join(paths.cache, "merge-verdicts.json")
  const memos = join(paths.cache, "scan-memos")

  let cached: { readonly savedAt: number | undefined; readonly scan: Scan | undefined } | undefined

  const saveVerdicts = (
    known: Readonly<Record<string, Verdicts>>,
    inspected: ReadonlyArray<Inspected>,
  ): void => {
    const learned = inspected.flatMap(({ repository: { main }, history: { history } }) => {
      const before = known[main.commonDir] ?? {}
      if (Object.keys(history?.verdicts ?? {}).every((pair) => pair in before)) return []
      const pairs = Object.entries({ ...before, ...history?.verdicts }).slice(-MAX_VERDICTS_PER_REPOSITORY)
      return [[main.commonDir, Object.fromEntries(pairs)]]
    })
    if (learned.length > 0) writeCache(verdictsFile, { ...known, ...Object.fromEntries(learned) })
  }

  const inspect = Effect.fnUntraced(function* ({ folders, withRoots, listMerged, onProgress }: Request) {
    const {
      settings: { roots, scan },
      problems,
    } = yield* config.settingsOrDefaults
    const { repositories, closed } = discover(withRoots ? roots : [], folders, scan)
    const known = readCache<Record<string, Verdicts>>(verdictsFile) ?? {}
    // What leads to a deletion, or to a task's end, is always read afresh.
    const remembers = withRoots && !listMerged
    const memoFor = (kind: Job["kind"], path: string): string | undefined =>
      remembers ? join(memos, `${kind}-${hashText(path)}.json`) : undefined
    const present = repositories.map(({ worktrees }) => worktrees.filter(({ isPresent }) => isPresent))
    const jobs = repositories.flatMap(
      (repository, index): Array<Exclude<Job, { readonly kind: "commits" }>> => [
        {
          kind: "history",
          repository,
          verdicts: known[repository.main.commonDir] ?? {},
          listMerged,
          memoFile: memoFor("history", repository.main.commonDir),
        },
        ...(present[index] ?? []).map((checkout) => ({
          kind: "files" as const,
          checkout,
          memoFile: memoFor("files", checkout.path),
        })),
      ],
    )
    const results = (yield* runJobs(jobs, scan.timeoutSeconds, onProgress)).values()
    const take = (): JobResult => results.next().value ?? {}
    const inspected = repositories.map((repository, index) => ({
      repository,
      history: take(),
      files: new Map(present[index]?.map(({ path }) => [path, take()])),
    }))
    saveVerdicts(known, inspected)
    if (remembers) forgetOthers(memos, new Set(jobs.map(({ memoFile }) => memoFile)))
    return { inspected, closed, problems } satisfies Inspection
  })

  const toScan = Effect.fnUntraced(function* ({ inspected, closed, problems }: Inspection) {
    const scannedAt = new Date(yield* Clock.currentTimeMillis).toISOString()
    const { staleDays } = (yield* config.settingsOrDefaults).settings.scan
    const checkouts = inspected.flatMap((repository) => statusesOf(repository, scannedAt))
    const repos = [...checkouts, ...[...closed].map(([path, cause]) => closedFolder(path, cause, scannedAt))]
      .filter(({ findings }) => findings.length > 0)
      .sort((left, right) => compareText(left.repo, right.repo))
    return { scannedAt, checked: checkouts.length, staleDays, repos, problems } satisfies Scan
  })

  return {
    prepare: Effect.sync(() => {
      const hadRepositories = existsSync(scanFile)
      if (hadRepositories) warmUp()
    }),
    scan: (folders, onProgress) =>
      inspect({ folders, withRoots: true, listMerged: false, onProgress }).pipe(
        Effect.flatMap(toScan),
        Effect.tap((scan) =>
          Effect.sync(() => (scan.checked > 0 || existsSync(scanFile)) && writeCache(scanFile, scan)),
        ),
      ),
    scanOne: (folder) =>
      Effect.flatMap(inspect({ folders: [folder], withRoots: false, listMerged: false }), toScan),
    merged: Effect.fnUntraced(function* (folders, onProgress) {
      const { inspected } = yield* inspect({ folders, withRoots: true, listMerged: true, onProgress })
      const candidates = inspected.flatMap(deletableOf)
      const offered = new Set(candidates.map(({ worktree }) => worktree))
      const checkouts = inspected
        .flatMap(({ repository }) => repository.worktrees)
        .filter(({ path }) => offered.has(path))
      const { settings } = yield* config.settingsOrDefaults
      const jobs = checkouts.map((checkout): Job => ({ kind: "hidden-work", checkout }))
      const results = yield* runJobs(jobs, settings.scan.timeoutSeconds)
      // A search that failed or timed out proves nothing, so its worktree is withheld too.
      const withheld = checkouts.filter((_, index) => results[index]?.holdsHiddenWork !== false)
      return candidates
        .filter(({ worktree }) => !withheld.some(({ path }) => path === worktree))
        .sort((a, b) => compareText(a.repo, b.repo) || compareText(a.branch, b.branch))
    }),
    last: Effect.sync(() => {
      const savedAt = statIfPresent(scanFile)?.ctimeMs
      if (savedAt !== cached?.savedAt) cached = { savedAt, scan: readCache<Scan>(scanFile) }
      return cached?.scan
    }),
  }
}

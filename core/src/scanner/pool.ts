import * as Effect from "effect/Effect"
import { entryFile } from "../install.ts"
import type { CommitsRequest, OwnCommits } from "../worklog/git/own-commits.ts"
import type { Checkout } from "./checkout.ts"
import type { FilesReport } from "./inspect-files.ts"
import type { HistoryReport, HistoryRequest } from "./inspect-history.ts"

export type Job =
  | {
      readonly kind: "files" | "hidden-work"
      readonly checkout: Checkout
      readonly memoFile?: string | undefined
    }
  | (HistoryRequest & { readonly kind: "history" })
  | (CommitsRequest & { readonly kind: "commits" })

export interface JobResult {
  readonly files?: FilesReport
  readonly history?: HistoryReport
  readonly commits?: OwnCommits
  readonly holdsHiddenWork?: boolean
  readonly failure?: string
}

export interface Assignment {
  readonly jobs: ReadonlyArray<Job>
  /** Shared between threads: the next job to take, and when each job was taken. */
  readonly next: Int32Array
  readonly startedAt: Float64Array
  readonly timeoutMilliseconds: number
}

export interface Progress {
  readonly index: number
  readonly result: JobResult
}

export type OnProgress = (done: number, total: number) => void

const MAX_WORKERS = 6
/** Starting a worker costs about as much as this many ordinary jobs. */
const JOBS_PER_WORKER = 8
/** A job that takes this long gets its worker replaced, so that the queue keeps moving. */
const SLOW_MILLISECONDS = 500
const MAX_REPLACEMENTS = 12
/** Lets a job that timed out in git report which command it was. */
const GRACE_MILLISECONDS = 250
const WATCH_MILLISECONDS = 100

const startWorker = (): Worker => new Worker(entryFile("core/src/scanner/scan-worker.ts"))

let spare: Worker | undefined

/** Starts a thread ahead of need. Loading libgit2 takes longer than scanning a few repositories. */
export const warmUp = (): void => {
  spare ??= startWorker()
}

/**
 * Runs the jobs on threads. Libgit2 cannot be interrupted, so a job that outlives the timeout is
 * reported as failed and its thread is left behind.
 */
export const runJobs = (
  jobs: ReadonlyArray<Job>,
  timeoutSeconds: number,
  onProgress?: OnProgress,
): Effect.Effect<ReadonlyArray<JobResult>> =>
  Effect.callback((resume) => {
    if (jobs.length === 0) return resume(Effect.succeed([]))
    const next = new Int32Array(new SharedArrayBuffer(4))
    const startedAt = new Float64Array(new SharedArrayBuffer(8 * jobs.length))
    const timeoutMilliseconds = timeoutSeconds * 1000
    const results = new Array<JobResult>(jobs.length)
    const waiting = new Set(jobs.keys())
    const replaced = new Set<number>()

    const stop = (): void => {
      clearInterval(watch)
      Atomics.store(next, 0, jobs.length)
    }

    const settle = (index: number, result: JobResult): void => {
      if (!waiting.delete(index)) return
      results[index] = result
      onProgress?.(jobs.length - waiting.size, jobs.length)
      if (waiting.size > 0) return
      stop()
      resume(Effect.succeed(results))
    }

    const addWorker = (): void => {
      const worker = spare ?? startWorker()
      spare = undefined
      worker.onmessage = ({ data }: MessageEvent<Progress>) => settle(data.index, data.result)
      worker.onerror = ({ message }) => {
        for (const index of waiting) settle(index, { failure: `the scanner failed: ${message}` })
      }
      worker.postMessage({ jobs, next, startedAt, timeoutMilliseconds } satisfies Assignment)
    }

    const watch = setInterval(() => {
      for (const index of waiting) {
        const elapsed = startedAt[index] ? Date.now() - startedAt[index] : 0
        const isOverdue = elapsed > timeoutMilliseconds + GRACE_MILLISECONDS
        const isSlow = elapsed > SLOW_MILLISECONDS && replaced.intersection(waiting).size < MAX_REPLACEMENTS
        if ((isSlow || isOverdue) && !replaced.has(index) && Atomics.load(next, 0) < jobs.length) {
          replaced.add(index)
          addWorker()
        }
        if (isOverdue) settle(index, { failure: `timed out after ${timeoutSeconds} s (scan.timeoutSeconds)` })
      }
    }, WATCH_MILLISECONDS)

    const wanted = Math.min(
      navigator.hardwareConcurrency,
      MAX_WORKERS,
      Math.ceil(jobs.length / JOBS_PER_WORKER),
    )
    for (let started = 0; started < wanted; started++) addWorker()
    return Effect.sync(stop)
  })

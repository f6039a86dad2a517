import { entryFile } from "../install.ts"
import { type Batch, type Job, makeIngester, type Rules } from "./ingest.ts"

export interface Assignment {
  readonly jobs: ReadonlyArray<Job>
  readonly rules: Rules
  /** Shared between threads: the next job to take, and the size of the batches not yet stored. */
  readonly next: Int32Array
  readonly unstored: Int32Array
}

/** Below this, starting a thread takes longer than the reading. */
const BYTES_PER_WORKER = 12 * 1024 * 1024
/** More would only wait for the one thread that stores. */
const MAX_WORKERS = 2

const sharedCounter = (): Int32Array => new Int32Array(new SharedArrayBuffer(4))

const readOnThreads = async (
  assignment: Assignment,
  count: number,
  store: (batch: Batch) => void,
): Promise<void> => {
  const { promise, resolve, reject } = Promise.withResolvers<void>()
  const workers = Array.from(
    { length: count },
    () => new Worker(entryFile("core/src/history/sync-worker.ts")),
  )
  let jobsLeft = assignment.jobs.length
  let hasFailed = false
  const fail = (error: unknown): void => {
    hasFailed = true
    reject(error)
  }
  const receive = ({ data }: MessageEvent<string>): void => {
    try {
      const batch: Batch = JSON.parse(data)
      // After a lost batch, a later one would move its file's bookmark past it.
      if (!hasFailed) store(batch)
      if (batch.end !== "more" && --jobsLeft === 0) resolve()
    } catch (error) {
      fail(error)
    }
    Atomics.sub(assignment.unstored, 0, data.length)
    Atomics.notify(assignment.unstored, 0)
  }
  for (const worker of workers) {
    worker.onmessage = receive
    worker.onerror = ({ message }) => fail(new Error(message))
    worker.postMessage(assignment)
  }
  await promise.finally(() => Atomics.store(assignment.next, 0, assignment.jobs.length))
}

/** Reads the transcripts, on threads when there is much to read, and calls `store` on this one. */
export const readAll = async (
  jobs: ReadonlyArray<Job>,
  unreadBytes: number,
  rules: Rules,
  store: (batch: Batch) => void,
): Promise<void> => {
  // This thread needs a core to store on, and each further reader pays for its own compiling.
  const spareCores = navigator.hardwareConcurrency - 1
  const count = Math.min(Math.floor(unreadBytes / BYTES_PER_WORKER), MAX_WORKERS, spareCores, jobs.length)
  if (count > 0)
    return readOnThreads({ jobs, rules, next: sharedCounter(), unstored: sharedCounter() }, count, store)
  const ingest = makeIngester(rules)
  for (const job of jobs) await ingest(job, store)
}

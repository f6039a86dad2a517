import { SystemFailure } from "../errors.ts"
import { bunCommand, entryFile } from "../install.ts"
import type { Batch, Job, Rules } from "./batch.ts"
import { makeIngester } from "./ingest.ts"

/** What the reader is sent first. After that it is sent the size of each of its batches that was stored. */
export interface Assignment {
  readonly jobs: ReadonlyArray<Job>
  readonly rules: Rules
}

/** Below this, starting a reader takes longer than it saves. */
const LEAST_BYTES_APART = 12 * 1024 * 1024
/**
 * Reading is mostly native code, so the engine's top compiler gains it nothing, at a quarter of its CPU time.
 * Only a process, and not a thread, can have that compiler turned off.
 */
const WITHOUT_TOP_COMPILER = { BUN_JSC_useFTLJIT: "0" }

const readApart = (assignment: Assignment, store: (batch: Batch) => void): Promise<void> => {
  const { promise, resolve, reject } = Promise.withResolvers<void>()
  let jobsLeft = assignment.jobs.length
  let hasFailed = false
  const reader = Bun.spawn(bunCommand(entryFile("core/src/history/sync-worker.ts")), {
    env: { ...process.env, ...WITHOUT_TOP_COMPILER },
    stdio: ["ignore", "ignore", "inherit"],
    windowsHide: true,
    onDisconnect: () =>
      reject(new SystemFailure({ message: "Reading was cut short. `ledge sync` goes on from there." })),
    ipc: (message: string) => {
      // After a lost batch, a later one would move its file's bookmark past it.
      if (hasFailed) return
      try {
        const batch: Batch = JSON.parse(message)
        store(batch)
        if (batch.end !== "more" && --jobsLeft === 0) resolve()
        else reader.send(message.length)
      } catch (error) {
        hasFailed = true
        reject(error)
      }
    },
  })
  reader.send(assignment)
  return promise.finally(() => {
    reader.kill()
    return reader.exited
  })
}

/** Reads the transcripts, in another process when there is much to read, and calls `store` in this one. */
export const readAll = async (
  jobs: ReadonlyArray<Job>,
  unreadBytes: number,
  rules: Rules,
  store: (batch: Batch) => void,
): Promise<void> => {
  if (unreadBytes >= LEAST_BYTES_APART) return readApart({ jobs, rules }, store)
  const ingest = makeIngester(rules)
  for (const job of jobs) await ingest(job, store)
}

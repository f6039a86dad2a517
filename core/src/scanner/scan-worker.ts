import { messageOf } from "../thrown.ts"
import { readCommits } from "../worklog/git/read-commits.ts"
import type { TimeLeft } from "./git/history.ts"
import { holdsHiddenWork } from "./hidden-work.ts"
import { inspectFiles } from "./inspect-files.ts"
import { inspectHistory } from "./inspect-history.ts"
import type { Assignment, Job, JobResult, Progress } from "./pool.ts"

declare const self: Worker

const run = (job: Job, timeLeft: TimeLeft): JobResult => {
  try {
    if (job.kind === "history") return { history: inspectHistory(job, timeLeft) }
    if (job.kind === "commits") return { commits: readCommits(job, timeLeft) }
    if (job.kind === "files") return { files: inspectFiles(job.checkout, job.memoFile, timeLeft) }
    return { holdsHiddenWork: holdsHiddenWork(job.checkout, timeLeft) }
  } catch (error) {
    return { failure: messageOf(error) }
  }
}

// Each worker takes the next job by itself, so none waits for the main thread between jobs.
self.onmessage = ({ data }: MessageEvent<Assignment>) => {
  const { jobs, next, startedAt, timeoutMilliseconds } = data
  for (let index = Atomics.add(next, 0, 1); index < jobs.length; index = Atomics.add(next, 0, 1)) {
    const start = Date.now()
    startedAt[index] = start
    const result = run(jobs[index] as Job, () => start + timeoutMilliseconds - Date.now())
    postMessage({ index, result } satisfies Progress)
  }
  // With no listener left, the thread ends by itself.
  self.onmessage = null
}

import { makeIngester } from "./ingest.ts"
import type { Assignment } from "./pool.ts"

declare const self: Worker

/** Reading is faster than storing, so without a limit a large history would pile up in memory. */
const MAX_UNSTORED_CHARACTERS = 6_000_000

self.onmessage = async ({ data: { jobs, rules, next, unstored } }: MessageEvent<Assignment>) => {
  const ingest = makeIngester(rules)
  for (let job = jobs[Atomics.add(next, 0, 1)]; job; job = jobs[Atomics.add(next, 0, 1)]) {
    await ingest(job, (batch) => {
      // A string crosses between threads several times faster than the objects would.
      const message = JSON.stringify(batch)
      Atomics.add(unstored, 0, message.length)
      postMessage(message)
      for (
        let waiting = Atomics.load(unstored, 0);
        waiting > MAX_UNSTORED_CHARACTERS;
        waiting = Atomics.load(unstored, 0)
      ) {
        Atomics.wait(unstored, 0, waiting)
      }
    })
  }
  self.onmessage = null
}

import { makeIngester } from "./ingest.ts"
import type { Assignment } from "./read-all.ts"

/** Reading may be faster than storing, so without a limit a large history would pile up in memory. */
const MAX_UNSTORED_CHARACTERS = 6_000_000

let unstored = 0
let wake = (): void => {}

const send = async (message: string): Promise<void> => {
  unstored += message.length
  process.send?.(message)
  // Messages move only while the event loop turns.
  await new Promise(setImmediate)
  while (unstored > MAX_UNSTORED_CHARACTERS)
    await new Promise<void>((resolve) => {
      wake = resolve
    })
}

const read = async ({ jobs, rules }: Assignment): Promise<void> => {
  const ingest = makeIngester(rules)
  // A string crosses between processes several times faster than the objects would.
  for (const job of jobs) await ingest(job, (batch) => send(JSON.stringify(batch)))
}

process.on("disconnect", () => process.exit())
process.on("message", (message: Assignment | number) => {
  if (typeof message !== "number") return read(message)
  unstored -= message
  return wake()
})

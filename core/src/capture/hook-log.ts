import { timestampAt } from "../calendar.ts"
import { pathsOf } from "../config/paths.ts"
import { appendLog, readLogLines } from "../files.ts"
import { clip, oneLine } from "../text.ts"

export const logHookFailure = (root: string, event: string, cause: string): void => {
  try {
    appendLog(pathsOf(root).hookLog, clip(oneLine(`${timestampAt(Date.now())} ${event}: ${cause}`), 500))
  } catch {
    // With no store to write to there is nowhere left to tell, and `doctor` finds that out by itself.
  }
}

/** The log's lines from `since` on, oldest first. */
export const hookFailures = (root: string, since: number): Array<string> =>
  readLogLines(pathsOf(root).hookLog).filter((line) => Date.parse(line.split(" ", 1)[0] ?? "") >= since)

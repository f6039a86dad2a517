import { type PathLike, renameSync } from "node:fs"
import { errorCode } from "./thrown.ts"

const HELD = ["EPERM", "EACCES", "EBUSY"]
const LONGEST_PAUSE_MILLISECONDS = 512

/** Windows refuses to move or replace a file while a reader or a virus scanner has it open, which is seldom long. */
export const onceReleased = (platform: NodeJS.Platform, action: () => void): void => {
  for (let pause = 1; ; pause *= 2) {
    try {
      action()
      return
    } catch (error) {
      const isHeld = platform === "win32" && HELD.includes(errorCode(error) ?? "")
      if (!isHeld || pause > LONGEST_PAUSE_MILLISECONDS) throw error
      Bun.sleepSync(pause)
    }
  }
}

export const rename = (from: PathLike, to: PathLike): void =>
  onceReleased(process.platform, () => renameSync(from, to))

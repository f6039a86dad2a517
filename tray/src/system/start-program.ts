import { userHome } from "@ledge/core/config/locations.ts"
import { type Outcome, SystemFailure } from "@ledge/core/errors.ts"
import { messageOf } from "@ledge/core/thrown.ts"
import * as Effect from "effect/Effect"
import { ordinaryEnvironment } from "./engine-options.ts"

/** Some launchers return at once and others stay for as long as their window. Both fail early if they fail. */
const PATIENCE_MILLISECONDS = 1200

/** Starts a desktop program that outlives us. */
export const startProgram = (command: ReadonlyArray<string>): Outcome<void> =>
  Effect.tryPromise({
    try: async () => {
      // No pipes: the program would be killed for writing to one after we have gone.
      const child = Bun.spawn([...command], {
        cwd: userHome(),
        env: ordinaryEnvironment(),
        detached: true,
        stdio: ["ignore", "ignore", "ignore"],
      })
      child.unref()
      const code = await Promise.race([child.exited, Bun.sleep(PATIENCE_MILLISECONDS)])
      if (code) throw new Error(`it exited with code ${code}`)
    },
    catch: (error) => new SystemFailure({ message: `${command[0]} did not start: ${messageOf(error)}.` }),
  })

const browserCommand = (platform: NodeJS.Platform, url: string): Array<string> =>
  platform === "darwin"
    ? ["open", url]
    : platform === "win32"
      ? ["rundll32", "url.dll,FileProtocolHandler", url]
      : ["xdg-open", url]

export const openInBrowser = (url: string): Outcome<void> =>
  startProgram(browserCommand(process.platform, url))

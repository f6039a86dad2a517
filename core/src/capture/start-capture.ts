import type { HookEvent, HookKind } from "../agents/hook-event.ts"
import type { Paths } from "../config/paths.ts"
import { startInBackground } from "../install.ts"
import { checkSessionId } from "../store/task/identity.ts"
import { presencesIn } from "./presence.ts"

const FLAGS: ReadonlyMap<HookKind | undefined, string> = new Map([
  ["turn-end", "--turn-ended"],
  ["compact", "--final"],
  ["end", "--ended"],
])

/** Leaves to a detached process whatever the agent need not wait for, the store's lock included. */
export const startCapture = (
  paths: Paths,
  { kind, sessionId = "", transcriptPath, folder }: HookEvent,
): void => {
  const flag = FLAGS.get(kind)
  if (flag) {
    const source = [`--cwd=${folder}`, ...(transcriptPath ? [`--transcript=${transcriptPath}`] : [])]
    startInBackground(paths.root, ["capture", `--session=${checkSessionId(sessionId)}`, ...source, flag])
  } else if (kind === "start" && presencesIn(paths.live, Date.now()).dead.length > 0) {
    startInBackground(paths.root, ["capture"])
  }
}

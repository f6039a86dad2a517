import * as Effect from "effect/Effect"
import { attempt, type Outcome, SystemFailure } from "./errors.ts"
import { withoutShim } from "./npm-shim.ts"
import { readAtMost } from "./streams.ts"
import { count } from "./text.ts"
import { messageOf } from "./thrown.ts"

export interface GroupOptions {
  readonly stdin?: string
  /** The whole environment, not additions to this process's. */
  readonly env: NodeJS.ProcessEnv
  readonly cwd: string
  readonly timeoutSeconds: number
  /** For each of stdout and stderr. */
  readonly maxOutputBytes: number
  /** End it with SIGTERM, on which git removes its locks, and not SIGKILL. */
  readonly isGentle?: boolean
}

export interface Finished {
  readonly code: number
  readonly stdout: string
  readonly stderr: string
}

interface Group {
  readonly leader: Bun.Subprocess<Blob, "pipe", "pipe">
  readonly end: () => Promise<unknown>
}

/** The watcher's input closes when Ledge is done with the group or dies, even of SIGKILL. */
const WATCHER = 'read -r _; kill -s "$2" -- "-$1"'

const startGroup = (
  command: ReadonlyArray<string>,
  { stdin = "", env, cwd, isGentle }: GroupOptions,
): Group => {
  const isWindows = process.platform === "win32"
  const leader = Bun.spawn(withoutShim(command), {
    stdin: new Blob([stdin]),
    stderr: "pipe",
    env,
    cwd,
    // Windows has no groups, and ends an attached child with its parent.
    detached: !isWindows,
    windowsHide: true,
  })
  const [pid, quiet] = [
    String(leader.pid),
    { stdout: "ignore", stderr: "ignore", windowsHide: true } as const,
  ]
  if (isWindows) return { leader, end: () => Bun.spawn(["taskkill", "/pid", pid, "/t", "/f"], quiet).exited }
  const watcher = Bun.spawn(["/bin/sh", "-c", WATCHER, "sh", pid, isGentle ? "TERM" : "KILL"], {
    ...quiet,
    stdin: "pipe",
    detached: true,
  })
  return {
    leader,
    end: async () => {
      await watcher.stdin.end()
      await watcher.exited
    },
  }
}

const finish = async ({ leader, end }: Group, maxOutputBytes: number): Promise<Finished> => {
  const [code, stdout, stderr] = await Promise.all([
    // What it left running would keep its output open.
    leader.exited.finally(end),
    readAtMost(leader.stdout, maxOutputBytes),
    readAtMost(leader.stderr, maxOutputBytes),
  ])
  return { code, stdout, stderr }
}

/**
 * Runs a program without a shell, in a process group of its own. The whole group is killed when the
 * program exits, overruns, says too much or is interrupted, and when Ledge dies. Any exit code is a result.
 */
export const runInGroup = (command: ReadonlyArray<string>, options: GroupOptions): Outcome<Finished> => {
  const failure = (cause: string): SystemFailure => new SystemFailure({ message: `${command[0]}: ${cause}` })
  return Effect.acquireUseRelease(
    attempt(() => startGroup(command, options)),
    (group) =>
      Effect.tryPromise({
        try: () => finish(group, options.maxOutputBytes),
        catch: (error) => failure(messageOf(error)),
      }).pipe(
        Effect.timeoutOrElse({
          duration: options.timeoutSeconds * 1000,
          orElse: () => failure(`stopped after ${count(options.timeoutSeconds, "second")}`),
        }),
      ),
    ({ end }) => Effect.promise(end),
  )
}

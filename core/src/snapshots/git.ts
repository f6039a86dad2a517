import { environmentWith } from "../scanner/git/run.ts"

export class GitFailure extends Error {
  readonly code = "GIT"
}

export class OutOfTime extends Error {
  readonly code = "OUT_OF_TIME"
}

export interface GitCall {
  readonly cwd: string
  readonly env?: Readonly<Record<string, string>> | undefined
  readonly input?: string | undefined
  /** Epoch milliseconds, at which git is killed. */
  readonly deadline?: number | undefined
  readonly allowedCode?: number
}

export interface GitOutput {
  readonly output: string
  readonly warnings: string
}

const environment = environmentWith({})

/** Text goes in and comes out as `latin1`, which keeps every byte. */
export const callGit = async (args: ReadonlyArray<string>, call: GitCall): Promise<GitOutput> => {
  const child = Bun.spawn(["git", ...args], {
    cwd: call.cwd,
    env: { ...environment, ...call.env },
    stdio: [call.input === undefined ? "ignore" : Buffer.from(call.input, "latin1"), "pipe", "pipe"],
    ...(call.deadline !== undefined && { timeout: Math.max(1, call.deadline - Date.now()) }),
    killSignal: "SIGKILL",
    windowsHide: true,
  })
  const [output, warnings, code] = await Promise.all([
    child.stdout.bytes(),
    child.stderr.bytes(),
    child.exited,
  ])
  const isLate = call.deadline !== undefined && (Date.now() >= call.deadline || child.signalCode !== null)
  if (isLate) throw new OutOfTime("it did not finish in time")
  if (code !== 0 && code !== call.allowedCode)
    throw new GitFailure(`git ${args[0]} failed: ${Buffer.from(warnings).toString().trim() || code}`)
  return {
    output: Buffer.from(output).toString("latin1"),
    warnings: Buffer.from(warnings).toString("latin1"),
  }
}

import { dirname } from "node:path"

export interface GitTarget {
  readonly path: string
  readonly gitDir: string
}

export interface GitOptions {
  readonly timeoutMilliseconds: number
  readonly config?: Readonly<Record<string, string>>
  readonly input?: string
  readonly allowedCodes?: ReadonlyArray<number>
  /** Run in the working folder. Otherwise only the git folder is used, and need be the only one to exist. */
  readonly needsFiles?: boolean
  /** `latin1` keeps every byte distinct, for comparing content. */
  readonly encoding?: "utf8" | "latin1"
  /** A warning that means the answer is incomplete. */
  readonly failOnWarning?: RegExp
}

/** A repository's own config must not be able to start a program. */
const SAFE_CONFIG = { "core.fsmonitor": "", "core.hooksPath": "/dev/null", "log.showSignature": "false" }

/** Variables that choose the user's config, as opposed to those that choose a repository. */
const KEPT_VARIABLES = /^GIT_(?:CONFIG_(?:GLOBAL|SYSTEM|NOSYSTEM)|EXEC_PATH)$/

export const environmentWith = (
  config: Readonly<Record<string, string>>,
): Record<string, string | undefined> => {
  const settings = Object.entries({ ...SAFE_CONFIG, ...config })
  return {
    ...Object.fromEntries(
      Object.entries(process.env).filter(([name]) => !name.startsWith("GIT_") || KEPT_VARIABLES.test(name)),
    ),
    LC_ALL: "C",
    GIT_OPTIONAL_LOCKS: "0",
    GIT_LITERAL_PATHSPECS: "1",
    // A partial clone fetches missing objects by itself. Older versions only heed the second of these.
    GIT_NO_LAZY_FETCH: "1",
    GIT_ALLOW_PROTOCOL: "none",
    // Unlike -c, this form can carry any key.
    GIT_CONFIG_COUNT: String(settings.length),
    ...Object.fromEntries(
      settings.flatMap(([key, value], index) => [
        [`GIT_CONFIG_KEY_${index}`, key],
        [`GIT_CONFIG_VALUE_${index}`, value],
      ]),
    ),
  }
}

let gitProgram: string | null | undefined

export const findGit = (): string | null => {
  gitProgram ??= Bun.which("git")
  return gitProgram
}

/** Runs a read-only git command that takes no lock, uses no network and starts none of the repository's programs. */
export const runGit = (target: GitTarget, args: ReadonlyArray<string>, options: GitOptions): string => {
  const git = findGit()
  if (git === null) throw new Error("git is not installed, and this repository needs it")
  // Git checks who owns a repository only when it finds one by itself, so --git-dir is avoided.
  const result = Bun.spawnSync([git, "-c", "core.fsmonitor=", ...args], {
    cwd: options.needsFiles ? target.path : target.gitDir,
    env: {
      ...environmentWith(options.config ?? {}),
      // Otherwise git enters the folder that core.worktree names, which a submodule may no longer have.
      GIT_WORK_TREE: options.needsFiles ? undefined : target.gitDir,
      GIT_CEILING_DIRECTORIES: dirname(options.needsFiles ? target.path : target.gitDir),
    },
    stdin: options.input === undefined ? "ignore" : Buffer.from(options.input, options.encoding),
    timeout: Math.max(1, Math.ceil(options.timeoutMilliseconds)),
    maxBuffer: 48 * 1024 * 1024,
    killSignal: "SIGKILL",
    windowsHide: true,
  })
  const complaints = result.stderr.toString().trim()
  if (result.exitedDueToTimeout) throw new Error(`git ${args[0]} timed out`)
  if (!result.success && !options.allowedCodes?.includes(result.exitCode)) {
    const cause = /^fatal: (.*)$/m.exec(complaints)?.[1] ?? complaints.split("\n")[0]
    throw new Error(cause || `git ${args[0]} was stopped by ${result.signalCode}`)
  }
  const warning = options.failOnWarning?.exec(complaints)?.[0]
  if (warning) throw new Error(warning)
  return result.stdout.toString(options.encoding)
}

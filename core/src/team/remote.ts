import * as Effect from "effect/Effect"
import { type Outcome, Refused, SystemFailure } from "../errors.ts"
import { runInGroup } from "../process-group.ts"
import { findGit } from "../scanner/git/run.ts"

/** Variables that point git at a repository, as they are set inside a git hook. */
const REPOSITORY_VARIABLES = /^GIT_(?:DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|NAMESPACE|PREFIX)$/
const MAX_OUTPUT_BYTES = 16 * 1024 * 1024

/** The user's own credentials and settings apply, but nothing may stop to ask for more. */
export const gitEnvironment = (): NodeJS.ProcessEnv => ({
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !REPOSITORY_VARIABLES.test(name))),
  LC_ALL: "C",
  GIT_TERMINAL_PROMPT: "0",
  GIT_ASKPASS: "",
  SSH_ASKPASS_REQUIRE: "never",
  GCM_INTERACTIVE: "never",
})

export const gitProgram = (): string => {
  const git = findGit()
  if (git === null) throw new Refused({ message: "Shared tasks need git, which is not on PATH." })
  return git
}

export const withoutCredentials = (text: string): string =>
  text.replace(/(?<=\bhttps?:\/\/)[^/@\s]+@|(?<=:\/\/)[^/@\s:]*:[^/@\s]*@/g, "")

/** What git, or the server, gave as the cause. */
export const causeIn = (output: string): string => {
  if (
    /terminal prompts disabled|Permission denied \(|Authentication failed|Host key verification/.test(output)
  ) {
    return "git needs credentials, and cannot ask for them here. Make `git fetch` work without a prompt"
  }
  const lines = output.split("\n").map((line) => line.trim())
  const said = lines.filter((line) => /^(?:remote: \S|ssh:|fatal:|!)/.test(line)).slice(0, 2)
  return withoutCredentials(
    said.join(" ").replace(/fatal: |!\t\S+\t/g, "") || (lines.find(Boolean) ?? "git failed"),
  ).replace(/\.$/, "")
}

export interface Reply {
  readonly isDone: boolean
  readonly output: string
}

export const TIMED_OUT = "did not answer"

/** Runs a git command that talks to a remote. Only running out of time is a failure. */
export const askRemote = (cwd: string, args: ReadonlyArray<string>, timeoutSeconds: number): Outcome<Reply> =>
  Effect.suspend(() =>
    runInGroup([findGit() ?? "git", ...args], {
      cwd,
      env: gitEnvironment(),
      timeoutSeconds,
      maxOutputBytes: MAX_OUTPUT_BYTES,
      isGentle: true,
    }),
  ).pipe(
    Effect.map(({ code, stdout, stderr }) => ({ isDone: code === 0, output: `${stderr}\n${stdout}` })),
    Effect.mapError(
      ({ message }) =>
        new SystemFailure({
          message: message.includes("stopped after")
            ? `the remote ${TIMED_OUT} in ${timeoutSeconds} s`
            : message,
        }),
    ),
  )

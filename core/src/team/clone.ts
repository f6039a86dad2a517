import { rmSync } from "node:fs"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import type { Paths } from "../config/paths.ts"
import { attempt, type Outcome, SystemFailure } from "../errors.ts"
import { ensureFolder, MAX_FILE_BYTES, statIfPresent, strictUtf8 } from "../files.ts"
import { mendRepository } from "../mend-repository.ts"
import { type Membership, teamFolder } from "./membership.ts"
import { askRemote, causeIn, gitEnvironment, gitProgram } from "./remote.ts"

// The private clone is bare, and its files are read as bytes. No link, attribute or hook in a ledger can act here.

export interface LedgerFile {
  readonly path: string
  readonly mode: string
  readonly blob: string
}

/** `text` is `undefined` for a file to remove. */
export interface Upload {
  readonly path: string
  readonly text: string | undefined
}

export interface Clone {
  /** The ledger as last fetched, or `undefined` while its branch does not exist. */
  files(): Array<LedgerFile> | undefined
  /** Leaves out those that are missing, too large or not UTF-8. */
  read(blobs: ReadonlyArray<string>): Map<string, string>
  readonly fetch: Outcome<void>
  /** Commits on top of what was last fetched, and pushes. Gives each upload's blob, or `undefined` when another came first. */
  push(
    uploads: ReadonlyArray<Upload>,
    message: string,
    isFirst: boolean,
  ): Outcome<ReadonlyArray<string> | undefined>
}

const OUTGOING = "refs/ledge/outgoing"
const LOST_THE_RACE =
  /\[rejected\]|cannot lock ref|failed to (?:update ref|lock)|incorrect old value|reference already exists/

const runAt = (gitDir: string, args: ReadonlyArray<string>, input = ""): Bun.SyncSubprocess<"pipe", "pipe"> =>
  Bun.spawnSync([gitProgram(), `--git-dir=${gitDir}`, ...args], {
    windowsHide: true,
    cwd: gitDir,
    env: gitEnvironment(),
    stdin: Buffer.from(input),
  })

const outputAt = (gitDir: string, args: ReadonlyArray<string>, input?: string): Buffer => {
  const { success, stdout, stderr } = runAt(gitDir, args, input)
  if (success) return stdout
  throw new SystemFailure({ message: `git ${args[0]} failed in ${gitDir}: ${causeIn(stderr.toString())}` })
}

const cloneFolder = (paths: Paths, name: string): string => join(teamFolder(paths, name), "git")

export const createClone = (paths: Paths, { name, url, branch }: Membership, objectFormat: string): void => {
  const gitDir = cloneFolder(paths, name)
  ensureFolder(gitDir)
  mendRepository(gitDir)
  outputAt(gitDir, ["init", "--quiet", "--bare", "--template=", `--object-format=${objectFormat}`])
  outputAt(gitDir, ["config", "--", "remote.origin.url", url])
  outputAt(gitDir, ["config", "remote.origin.fetch", `+refs/heads/${branch}:refs/remotes/origin/${branch}`])
}

const readBlobs = (gitDir: string, blobs: ReadonlyArray<string>): Map<string, string> => {
  const texts = new Map<string, string>()
  if (blobs.length === 0) return texts
  const small = outputAt(gitDir, ["cat-file", "--batch-check"], blobs.join("\n"))
    .toString()
    .split("\n")
    .map((line) => line.split(" "))
    .filter(([, type, size]) => type === "blob" && Number(size) <= MAX_FILE_BYTES)
  const bytes = outputAt(gitDir, ["cat-file", "--batch"], small.map(([blob]) => blob).join("\n"))
  let end = -1
  for (const [blob = "", , size] of small) {
    const start = bytes.indexOf("\n", end + 1) + 1
    end = start + Number(size)
    try {
      texts.set(blob, strictUtf8.decode(bytes.subarray(start, end)))
    } catch {
      // Not UTF-8, which the caller reports.
    }
  }
  return texts
}

const sized = (text: string): string => `data ${Buffer.byteLength(text)}\n${text}\n`

/** For `git fast-import`, which makes the blobs and the commit in one process, and prints the blobs' ids. */
const importScript = (
  uploads: ReadonlyArray<Upload>,
  message: string,
  me: string,
  parent: string | undefined,
): string =>
  [
    ...uploads.map(
      ({ text }, index) => `blob\nmark :${index + 1}\n${sized(text ?? "")}get-mark :${index + 1}\n`,
    ),
    `reset ${OUTGOING}\ncommit ${OUTGOING}\ncommitter ${me} now\n`,
    // Without this, one person's two machines could make the very same commit, and both be told that it was theirs.
    sized(`${message}\n\nLedge-Change: ${crypto.randomUUID()}\n`),
    parent ? `from ${parent}^0\n` : "",
    ...uploads.map(({ path, text }, index) =>
      text === undefined ? `D ${path}\n` : `M 100644 :${index + 1} ${path}\n`,
    ),
  ].join("")

/** Use it under the team's lock. */
export const openClone = (paths: Paths, { name, branch, me }: Membership, timeoutSeconds: number): Clone => {
  const [gitDir, tracking] = [cloneFolder(paths, name), `refs/remotes/origin/${branch}`]
  if (statIfPresent(gitDir) === undefined) {
    throw new SystemFailure({
      message: `its private clone is gone. Run \`ledge team init\` or \`ledge team join\` again`,
    })
  }
  mendRepository(gitDir)
  // Nobody else works here, so any lock was left by a kill.
  for (const ref of [tracking, OUTGOING, "packed-refs"]) rmSync(join(gitDir, `${ref}.lock`), { force: true })
  const remote = (...args: Array<string>): ReturnType<typeof askRemote> =>
    askRemote(gitDir, [`--git-dir=${gitDir}`, ...args], timeoutSeconds)

  return {
    files: () => {
      const { success, stdout } = runAt(gitDir, ["ls-tree", "-r", "-z", tracking])
      if (!success) return undefined
      return [...stdout.toString().matchAll(/(\d+) \w+ (\w+)\t([^\0]*)\0/g)].map(
        ([, mode = "", blob = "", path = ""]) => ({ mode, blob, path }),
      )
    },
    read: (blobs) => readBlobs(gitDir, blobs),
    fetch: Effect.flatMap(
      remote("fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "origin"),
      ({ isDone, output }) =>
        attempt(() => {
          if (isDone) return
          if (!output.includes("couldn't find remote ref"))
            throw new SystemFailure({ message: causeIn(output) })
          outputAt(gitDir, ["update-ref", "-d", tracking])
        }),
    ),
    push: Effect.fnUntraced(function* (uploads, message, isFirst) {
      const script = importScript(uploads, message, me, isFirst ? undefined : tracking)
      const blobs = yield* attempt(() =>
        outputAt(gitDir, ["fast-import", "--quiet", "--force", "--date-format=now"], script),
      )
      const { isDone, output } = yield* remote(
        "push",
        "--porcelain",
        "--no-verify",
        "--no-signed",
        "origin",
        `${OUTGOING}:refs/heads/${branch}`,
      )
      if (isDone) return blobs.toString().trim().split("\n")
      return LOST_THE_RACE.test(output) ? undefined : yield* new SystemFailure({ message: causeIn(output) })
    }),
  }
}

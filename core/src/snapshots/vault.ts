import { existsSync } from "node:fs"
import { basename, join } from "node:path"
import type { Paths } from "../config/paths.ts"
import { MINUTE } from "../durations.ts"
import { hashText, replaceFile } from "../files.ts"
import { mendRepository } from "../mend-repository.ts"
import { slugify } from "../store/task/identity.ts"
import { tryToLock } from "../store/try-lock.ts"
import { callGit, type GitCall, GitFailure } from "./git.ts"
import type { Place } from "./marks.ts"
import type { Omission } from "./records.ts"

// A vault is the bare git repository that holds one project's snapshots.

/** What a commit's message says beside its tree. */
export interface Notes {
  readonly leftOut: ReadonlyArray<Omission>
  /** Permissions that git's one executable bit does not describe, such as 600. */
  readonly modes: Readonly<Record<string, number>>
}

const LOCK_PAUSE_MILLISECONDS = 10
const PATIENCE_MILLISECONDS = 10 * MINUTE

/** These outrank every .gitattributes, so that no byte is converted. */
const ATTRIBUTES = "* -text !eol !filter !ident !working-tree-encoding !diff\n"

const OWN_SETTINGS = {
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_DEFAULT_HASH: "sha1",
  GIT_DEFAULT_REF_FORMAT: "files",
  GIT_AUTHOR_NAME: "Ledge",
  GIT_AUTHOR_EMAIL: "ledge@localhost",
  GIT_COMMITTER_NAME: "Ledge",
  GIT_COMMITTER_EMAIL: "ledge@localhost",
}

const keyOf = (folder: string): string =>
  `${slugify(basename(folder)).slice(0, 30).toWellFormed()}-${hashText(folder).slice(-8)}`

export const vaultOf = (paths: Paths, { repository }: Place): string =>
  join(paths.snapshots, `${keyOf(repository)}.git`)

export const branchOf = ({ folder }: Place, line: string): string =>
  `refs/heads/${keyOf(folder)}/${line.replaceAll(".", "%2E")}`

export const checkoutsFolder = (vault: string): string => join(vault, "checkouts")

/** Each checkout has an index of its own, so that only changed files are read. */
export const indexOf = (vault: string, { folder }: Place): string =>
  join(checkoutsFolder(vault), keyOf(folder), "index")

export const inVault = async (
  vault: string,
  args: ReadonlyArray<string>,
  call: Partial<GitCall> = {},
): Promise<string> =>
  (await callGit(args, { cwd: vault, ...call, env: { ...OWN_SETTINGS, GIT_DIR: vault, ...call.env } })).output

export const ensureVault = async (paths: Paths, vault: string): Promise<void> => {
  const attributes = join(vault, "info", "attributes")
  mendRepository(vault)
  if (existsSync(attributes)) return
  // People keep their store in git, and their source must not leave with it.
  replaceFile(join(paths.snapshots, ".gitignore"), "*\n")
  await inVault(vault, ["init", "--quiet", "--bare", "--template="], { cwd: paths.snapshots })
  replaceFile(attributes, ATTRIBUTES)
}

/** Whatever writes to a vault holds its lock. */
export const holdingVault = async <A>(
  vault: string,
  work: () => Promise<A>,
  deadline: number = Date.now() + PATIENCE_MILLISECONDS,
): Promise<A> => {
  while (Date.now() < deadline) {
    using lock = tryToLock(join(vault, "..", "locks", hashText(basename(vault))))
    if (lock) return await work()
    await Bun.sleep(LOCK_PAUSE_MILLISECONDS)
  }
  throw new GitFailure("another snapshot of this repository was still running")
}

export const messageWith = (subject: string, notes: Notes): string =>
  `${subject}\n\n${JSON.stringify(notes).replace(/[^ -~]/g, (byte) => `\\u00${byte.charCodeAt(0).toString(16)}`)}\n`

export const notesOf = async (vault: string, commit: string): Promise<Notes> =>
  JSON.parse((await inVault(vault, ["cat-file", "commit", commit])).trimEnd().split("\n").at(-1) ?? "")

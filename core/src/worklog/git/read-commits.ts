import { existsSync } from "node:fs"
import { dirname, join, resolve } from "node:path"
import { absolutePath, userHome } from "../../config/locations.ts"
import { statIfPresent } from "../../files.ts"
import { readGitFile, readHead } from "../../scanner/checkout.ts"
import type { Repository } from "../../scanner/discover.ts"
import type { TimeLeft } from "../../scanner/git/history.ts"
import { historyInputs } from "../../scanner/git/inputs.ts"
import { type GitSettings, isIncludeKey, personalFolder, remoteOfKey } from "../../scanner/git/libgit2.ts"
import { runGit } from "../../scanner/git/run.ts"
import { startMemo } from "../../scanner/memo.ts"
import { pageOfRemote, remoteIdentity } from "../links.ts"
import { areaOf, type ChangedFile, sizeOf } from "./area.ts"
import type { CommitsRequest, OwnCommit, OwnCommits } from "./own-commits.ts"

type Git = (args: ReadonlyArray<string>, config?: Readonly<Record<string, string>>) => string

interface Configuration extends GitSettings {
  readonly files: ReadonlyArray<string>
}

/** Git's own reading, since `includeIf` often chooses the identity. */
const configurationOf = (git: Git, gitDir: string): Configuration => {
  const [values, files] = [new Map<string, string>(), new Set<string>()]
  const listing = git(["config", "--list", "--show-origin", "-z"])
  for (const [, origin = "", key = "", value = ""] of listing.matchAll(
    /([^\0]*)\0([^\n\0]*)\n?([^\0]*)\0/g,
  )) {
    if (!origin.startsWith("file:")) continue
    const file = resolve(gitDir, origin.slice("file:".length))
    files.add(file)
    if (isIncludeKey(key)) files.add(absolutePath(value, dirname(file)))
    values.set(key, value)
  }
  return { values, includes: [], files: [...files] }
}

const mailmapOf = ({ main }: Repository, { values }: GitSettings): string =>
  absolutePath(values.get("mailmap.file") ?? ".mailmap", main.path)

const inputsOf = (repository: Repository, configuration: Configuration): Array<string> => [
  ...new Set([
    ...historyInputs(repository, configuration),
    ...configuration.files,
    process.env.GIT_CONFIG_GLOBAL ?? join(userHome(), ".gitconfig"),
    process.env.GIT_CONFIG_SYSTEM ?? "/etc/gitconfig",
    join(personalFolder(), "config"),
    mailmapOf(repository, configuration),
    ...[repository.main, ...repository.worktrees].map(({ gitDir }) =>
      join(gitDir, "reftable", "tables.list"),
    ),
  ]),
]

const defaultBranches = (
  { main }: Repository,
  { values }: GitSettings,
  urls: ReadonlyMap<string, string>,
): Array<string> => {
  const named = [...urls].flatMap(([remote, url]) => {
    // In a clone of another working folder, this is only the branch that was checked out there.
    if (existsSync(resolve(main.path, url, ".git"))) return []
    const head = readGitFile(main.commonDir, "refs", "remotes", remote, "HEAD")
    return head?.startsWith("ref: ") ? head.slice(`ref: refs/remotes/${remote}/`.length) : []
  })
  const names = new Set([...named, "main", "master", "trunk", values.get("init.defaultbranch") ?? "main"])
  const places = ["heads", ...urls.keys().map((remote) => `remotes/${remote}`)]
  return places.flatMap((place) => [...names].map((name) => `refs/${place}/${name}`))
}

const FORMAT = "--format=%x00%x01%H%x00%T%x00%P%x00%at%x00%ct%x00%S%x00%s%x00%b"
/** Whatever the config says, no program compares or verifies, and every commit lists its files. */
const PLAIN = [
  "--name-status",
  "--no-renames",
  "--no-ext-diff",
  "--no-textconv",
  "--no-notes",
  "--root",
  "-z",
]

const listedIn = (body: string, isMerge: boolean): Array<string> | undefined => {
  const listed = isMerge
    ? body.split("\n", 1)
    : Array.from(body.matchAll(/^(?:\* |commit (?=[\da-f]{40}))(.+)$/gm), ([, text = ""]) => text.trim())
  return listed[0] ? listed : undefined
}

/** Git lists each file as a letter for its change, then its path. */
const filesIn = (parts: ReadonlyArray<string>): Array<ChangedFile> =>
  parts.flatMap((path, index) =>
    index % 2 === 1 && path ? { path, isNew: parts[index - 1]?.trim() === "A" } : [],
  )

const commitsIn = (git: Git, { repository, since }: CommitsRequest, settings: GitSettings): OwnCommits => {
  const { values } = settings
  const urls = new Map(
    [...values].flatMap(([key, url = ""]) => {
      const name = remoteOfKey(key)
      return name === undefined ? [] : [[name, url] as const]
    }),
  )
  const place = {
    remotes: [...urls.values()].map(remoteIdentity),
    page: pageOfRemote(urls.get("origin") ?? urls.values().next().value ?? ""),
  }
  const email = values.get("author.email") || values.get("user.email")
  if (!email) throw new Error("git has no user.email here, so your commits cannot be told from others'")

  const mailmap = mailmapOf(repository, settings)
  const config = statIfPresent(mailmap)?.isFile() ? { "mailmap.file": mailmap } : undefined
  const mapped = config && git(["check-mailmap", "--", `${values.get("user.name") ?? ""} <${email}>`], config)
  const authors = [`<${email}>`, ...(mapped?.match(/<[^<>]*>(?=\s*$)/) ?? [])]
  const own = [
    ...["log", "--use-mailmap", "--encoding=UTF-8", "--no-color", "--ignore-missing", "-F", "-i"],
    ...authors.map((author) => `--author=${author}`),
    `--max-age=${Math.floor(since / 1000)}`,
  ]
  const log = (...args: ReadonlyArray<string>): string => git([...own, ...args, "--"], config)
  const detached = repository.worktrees.flatMap((worktree) => readHead(worktree)?.match(/^[\da-f]+$/) ?? [])
  const records = log(FORMAT, ...PLAIN, "--branches", "--remotes", ...detached)
    .split("\0\x01")
    .slice(1)
  if (records.length === 0) return { ...place, commits: [] }

  const reachedFrom = (...refs: ReadonlyArray<string>): Set<string> =>
    new Set(log("--format=%H", ...refs).split("\n"))
  const defaults = defaultBranches(repository, settings, urls)
  const landed = reachedFrom(...defaults)
  const hasMerges = records.some((record) => record.split("\0", 3)[2]?.includes(" "))
  const mainline = hasMerges ? reachedFrom("--first-parent", ...defaults) : landed
  const pushed = urls.size > 0 ? reachedFrom("--remotes") : undefined
  const commits = records.map((record): OwnCommit => {
    const [
      sha = "",
      tree = "",
      parentList = "",
      at,
      committedAt,
      source = "",
      subject = "",
      body = "",
      ...names
    ] = record.split("\0")
    const [parents, files] = [parentList.split(" "), filesIn(names)]
    const remote = urls.keys().find((name) => source.startsWith(`${name}/`))
    const isLanded = landed.has(sha)
    return {
      sha,
      tree,
      parents,
      at: Number(at) * 1000,
      committedAt: Number(committedAt) * 1000,
      subject,
      listed: listedIn(body, parents.length > 1),
      branch:
        isLanded || detached.includes(source) ? undefined : source.slice(remote ? remote.length + 1 : 0),
      isLanded,
      isMainline: mainline.has(sha),
      isUnpushed: pushed?.has(sha) === false,
      area: areaOf(files),
      size: sizeOf(files),
    }
  })
  return { ...place, commits }
}

/** The user's commits on every branch and detached worktree. It runs on one of the scanner's threads. */
export const readCommits = (request: CommitsRequest, timeLeft: TimeLeft): OwnCommits => {
  const { repository, slot } = request
  const git: Git = (args, config = {}) =>
    runGit(repository.main, args, { timeoutMilliseconds: timeLeft(), config })
  let configuration: Configuration | undefined
  const configured = (): Configuration => (configuration ??= configurationOf(git, repository.main.gitDir))
  // The memo's clock starts before the config is read.
  const keep = startMemo<OwnCommits>(slot, () => inputsOf(repository, configured()))
  const found = commitsIn(git, request, configured())
  keep?.(found)
  return found
}

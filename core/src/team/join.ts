import { rmSync } from "node:fs"
import { join, resolve } from "node:path"
import * as Effect from "effect/Effect"
import { placeOf } from "../capture/choose-task.ts"
import { absolutePath, userHome } from "../config/locations.ts"
import type { Paths } from "../config/paths.ts"
import { attempt, type Outcome, Refused, SystemFailure } from "../errors.ts"
import { ensureFolder, statIfPresent } from "../files.ts"
import { freeId } from "../store/task/identity.ts"
import { oneLine } from "../text.ts"
import { createClone, openClone } from "./clone.ts"
import { type Membership, readMemberships, teamFolder, writeMembership } from "./membership.ts"
import type { Person } from "./person.ts"
import { askRemote, causeIn, gitEnvironment, gitProgram, withoutCredentials } from "./remote.ts"

export interface JoinRequest {
  /** Without one, the remote of the repository around `folder`. */
  readonly url?: string | undefined
  readonly folder: string
  readonly branch?: string | undefined
  readonly remote?: string | undefined
}

const LEDGER_BRANCH = "ledge/tasks"

const askGit = (folder: string, ...args: Array<string>): string => {
  const { success, stdout } = Bun.spawnSync([gitProgram(), ...args], {
    cwd: folder,
    env: gitEnvironment(),
    stderr: "ignore",
    windowsHide: true,
  })
  return success ? stdout.toString().trim() : ""
}

/** The git name and email that a commit in that folder would get. */
export const identityIn = (folder: string | undefined): Person => {
  const from = folder !== undefined && statIfPresent(folder) ? folder : userHome()
  const identity = /^(.+ <[^<>]+>) \d+ \S+$/.exec(
    askGit(from, "-c", "user.useConfigOnly=true", "var", "GIT_AUTHOR_IDENT"),
  )?.[1]
  if (identity) return oneLine(identity)
  throw new Refused({
    message: "Git does not know who you are. Set user.name and user.email with `git config --global`.",
  })
}

/** A path is made absolute, since the private clone is somewhere else. */
const locate = (url: string, folder: string): string =>
  /^[^/\\]{2,}:/.test(url) ? url : url.startsWith("~") ? absolutePath(url) : resolve(folder, url)

const remoteOf = (repo: string, wanted: string | undefined): string | undefined => {
  const names = askGit(repo, "remote").split("\n").filter(Boolean)
  const name = wanted ?? (names.length === 1 ? names[0] : "origin")
  return name !== undefined && names.includes(name)
    ? locate(askGit(repo, "remote", "get-url", "--push", "--", name), repo)
    : undefined
}

const membershipOf = (
  paths: Paths,
  { folder, remote, branch = LEDGER_BRANCH, ...request }: JoinRequest,
): Membership => {
  const { isRepository, main } = placeOf(folder)
  const own = isRepository ? remoteOf(main, remote) : undefined
  const url = request.url === undefined ? own : locate(request.url, folder)
  if (url === undefined) {
    const cause = isRepository
      ? `This repository has no remote named ${remote ?? "origin"}.`
      : "This is not a repository."
    throw new Refused({ message: `${cause} Use --remote, or \`ledge team join <url>\`.` })
  }
  if (
    url.startsWith("-") ||
    branch.startsWith("-") ||
    askGit(folder, "check-ref-format", "--normalize", `refs/heads/${branch}`) !== `refs/heads/${branch}`
  ) {
    throw new Refused({
      message: `"${withoutCredentials(url.startsWith("-") ? url : branch)}" is no name that git accepts.`,
    })
  }
  const joined = readMemberships(paths)
  const known = joined.find((team) => team.url === url && team.branch === branch)
  const repo = url === own ? main : known?.repo
  const lastPart =
    url
      .replace(/(?:[/\\]?\.git)?[/\\]*$/, "")
      .split(/[/\\:]/)
      .at(-1) ?? ""
  const name = known?.name ?? freeId(lastPart, (candidate) => joined.some((team) => team.name === candidate))
  return { ...known, name, url, branch, repo, me: identityIn(repo) }
}

/** Makes the private clone. The user's own repository is only asked for its remote and their name. */
export const joinLedger: (paths: Paths, request: JoinRequest, timeoutSeconds: number) => Outcome<Membership> =
  Effect.fnUntraced(function* (paths, request, timeoutSeconds) {
    const team = yield* attempt(() => membershipOf(paths, request))
    yield* attempt(() => ensureFolder(paths.teams))
    const { isDone, output } = yield* askRemote(
      paths.teams,
      ["ls-remote", "--", team.url, "HEAD", team.branch],
      timeoutSeconds,
    )
    if (!isDone)
      return yield* new SystemFailure({
        message: `Could not reach ${withoutCredentials(team.url)}: ${causeIn(output)}.`,
      })
    const isNew = !readMemberships(paths).some(({ name }) => name === team.name)
    const clone = yield* attempt(() => {
      createClone(paths, team, /^[0-9a-f]{64}\t/m.test(output) ? "sha256" : "sha1")
      return openClone(paths, team, timeoutSeconds)
    })
    yield* clone.fetch
    return yield* attempt(() => {
      const files = clone.files()
      if (isNew && files && !files.every(({ path }) => path.startsWith("ledger/"))) {
        rmSync(join(teamFolder(paths, team.name), "git"), { recursive: true })
        throw new Refused({
          message: `The branch ${team.branch} holds more than a ledger. Choose another with --branch.`,
        })
      }
      writeMembership(paths, team)
      return team
    })
  })

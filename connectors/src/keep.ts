import { withCaptured } from "@ledge/core/capture/captured.ts"
import type { Paths } from "@ledge/core/config/paths.ts"
import type { Pull } from "@ledge/core/outside/items.ts"
import type { KnownItem, KnownPull } from "@ledge/core/outside/outside.ts"
import { readSession } from "@ledge/core/store/session-record.ts"
import type { TaskHead } from "@ledge/core/store/task/task.ts"
import { oneLine } from "@ledge/core/text.ts"
import { type LocalRepo, reposNamed } from "./local-repos.ts"
import type { ConnectorItem } from "./protocol.ts"
import { withoutCredentials } from "./remotes.ts"

/** Where the sessions of a task that names no branch have been. */
export interface Trail extends Pick<TaskHead, "id" | "repo"> {
  /** Of the latest session. */
  readonly branch: string | undefined
  readonly pullUrls: ReadonlyArray<string>
}

export interface Surroundings {
  readonly repos: ReadonlyArray<LocalRepo>
  readonly trails: ReadonlyArray<Trail>
  readonly redact: (text: string, limit: number) => string
}

const SESSIONS_READ = 6
const LONGEST_TEXT = 300
/** Every session passes through these, so they tie it to no pull request. */
const TRUNK = /^(?:main|master|trunk|develop)$/

export const trailsOf = (paths: Paths, tasks: ReadonlyArray<TaskHead>): Array<Trail> =>
  tasks
    .filter(({ status, branch, sessions }) => status !== "done" && !branch && sessions.length > 0)
    .map(({ id, repo, sessions }) => {
      const records = sessions
        .slice(-SESSIONS_READ)
        .flatMap((session) => readSession(paths, session) ?? [])
        .map(withCaptured)
      const branch = records.findLast((record) => record.branch && !TRUNK.test(record.branch))?.branch
      return { id, repo, branch, pullUrls: records.flatMap(({ pulls = [] }) => pulls) }
    })

const linkOf = (text: string | undefined): string | undefined => {
  const url = URL.parse(text ?? "")
  return url && /^https?:$/.test(url.protocol) ? withoutCredentials(url.href) : undefined
}

const placeOf = (
  { repo, branch, url }: Pull,
  { repos, trails }: Surroundings,
): Pick<KnownPull, "path" | "folders" | "taskIds"> => {
  const clones = reposNamed(repo, branch, repos)
  const folders = clones.flatMap((clone) => clone.folders)
  const followed = trails.filter(
    (trail) =>
      trail.pullUrls.includes(url) || (trail.branch === branch && folders.includes(trail.repo ?? "")),
  )
  return { path: clones[0]?.path, folders, taskIds: followed.map(({ id }) => id) }
}

/** An item as the cache holds it. It is joined to checkouts and tasks here, so that reading costs nothing. */
export const keep = (connector: string, item: ConnectorItem, around: Surroundings): KnownItem => {
  const tidy = (text: string): string => oneLine(around.redact(text, LONGEST_TEXT))
  const common = { connector, title: tidy(item.title), url: linkOf(item.url) }
  if (item.type === "event") return { ...item, ...common, location: item.location && tidy(item.location) }
  if (item.type === "notice") return { ...item, ...common, detail: item.detail && tidy(item.detail) }
  return { ...item, ...common, ...placeOf(item, around), repo: withoutCredentials(item.repo) }
}

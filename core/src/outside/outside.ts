import type { TaskFields } from "../store/task/task.ts"
import type { AgendaEvent, Notice, Pull } from "./items.ts"

/** An item as it is kept: with its connector's name, and a `url` only if that is http or https. */
type Kept<Item> = Omit<Item, "url"> & { readonly connector: string; readonly url?: string | undefined }

export type KnownPull = Kept<Pull> & {
  /** The main checkout on this machine that `repo` means, if there is one. */
  readonly path?: string | undefined
  /** Its other clones and worktrees, and the folders in them as tasks spell them. */
  readonly folders?: ReadonlyArray<string> | undefined
  /** The tasks that name no branch, and whose sessions opened it or worked on its branch. */
  readonly taskIds?: ReadonlyArray<string> | undefined
}

export type KnownEvent = Kept<AgendaEvent>
export type KnownNotice = Kept<Notice>
export type KnownItem = KnownPull | KnownEvent | KnownNotice

/** The last good result of every configured connector. */
export interface Outside {
  readonly pulls: ReadonlyArray<KnownPull>
  /** By start, which is a day for an all-day event and otherwise an instant that `Date.parse` reads. */
  readonly events: ReadonlyArray<KnownEvent>
  readonly notices: ReadonlyArray<KnownNotice>
}

export type PullStanding =
  "in review" | "checks failing" | "changes requested" | "merged" | "draft" | "closed"

export const standingOf = ({ state, checks, review }: KnownPull): PullStanding => {
  if (state === "merged" || state === "closed") return state
  if (checks === "failing") return "checks failing"
  if (/^changes[ _-]?requested$/i.test(review ?? "")) return "changes requested"
  return state === "draft" ? state : "in review"
}

const RELEVANCE: Readonly<Record<Pull["state"], number>> = { open: 0, draft: 0, merged: 1, closed: 2 }

/** The person's own pull request for a task or a checkout: an open one if there is one, and then the latest. */
export const pullOf = (
  { id, repo, branch }: Partial<Pick<TaskFields, "id" | "repo" | "branch">>,
  pulls: ReadonlyArray<KnownPull>,
): KnownPull | undefined => {
  const isFor = (pull: KnownPull): boolean | undefined =>
    branch === undefined
      ? id !== undefined && pull.taskIds?.includes(id)
      : pull.branch === branch && repo !== undefined && (pull.path === repo || pull.folders?.includes(repo))
  return pulls
    .filter((pull) => !pull.reviewRequested && isFor(pull))
    .sort((a, b) => RELEVANCE[a.state] - RELEVANCE[b.state] || (b.number ?? 0) - (a.number ?? 0))[0]
}

/** A day alone begins at the user's own midnight. */
export const millisecondsOf = (time: string): number =>
  Date.parse(time.length === 10 ? `${time}T00:00` : time)

/** A pull request as a row shows it. */
export interface PullBadge extends Pick<KnownPull, "number" | "title" | "url"> {
  readonly standing: PullStanding
}

export type WithPull<Row> = Row & { readonly pull?: PullBadge | undefined }

export const badgeOf = (pull: KnownPull | undefined): PullBadge | undefined =>
  pull && { standing: standingOf(pull), number: pull.number, title: pull.title, url: pull.url }

export const withPulls = <Row extends Parameters<typeof pullOf>[0]>(
  rows: ReadonlyArray<Row>,
  pulls: ReadonlyArray<KnownPull>,
): Array<WithPull<Row>> =>
  rows.map((row) => {
    const pull = badgeOf(pullOf(row, pulls))
    return pull ? { ...row, pull } : row
  })

export const describePull = ({ number, standing }: PullBadge): string =>
  `${number === undefined ? "PR" : `#${number}`} ${standing}`

export const needsWork = ({ standing }: Pick<PullBadge, "standing">): boolean =>
  standing === "checks failing" || standing === "changes requested"

// Generated from the Effect schemas by `bun run schemas`.

export interface ConnectorInput {
  version: 1
  /**
   * An instant with the user's offset, such as 2026-03-02T09:15:00+01:00
   */
  now: string
  /**
   * The instant at which today began
   */
  from: string
  /**
   * The instant before which events are wanted
   */
  to: string
  repos: {
    /**
     * The main checkout
     */
    path: string
    /**
     * Of origin, or else the first remote, without credentials
     */
    remoteUrl?: string
    /**
     * Those of open tasks, then the local ones, latest first
     */
    branches: string[]
  }[]
}

export type ConnectorItem = PullItem | EventItem | NoticeItem

export interface PullItem {
  type: "pull"
  /**
   * A local path, a remote URL or owner/name
   */
  repo: string
  branch: string
  title: string
  /**
   * Kept only if it is http or https
   */
  url: string
  number?: number
  state: "open" | "draft" | "merged" | "closed"
  /**
   * Such as "approved" or "changes requested"
   */
  review?: string
  checks?: "passing" | "failing" | "pending"
  /**
   * It is someone else's, and waits for the user's review
   */
  reviewRequested?: boolean
}
export interface EventItem {
  type: "event"
  title: string
  /**
   * An ISO 8601 day or time. A time with no offset is local
   */
  start: string
  /**
   * An ISO 8601 day or time. A time with no offset is local. It is not part of the event
   */
  end?: string
  /**
   * Implied when start is a day
   */
  allDay?: boolean
  /**
   * Kept only if it is http or https
   */
  url?: string
  location?: string
}
export interface NoticeItem {
  type: "notice"
  title: string
  /**
   * Kept only if it is http or https
   */
  url?: string
  detail?: string
}

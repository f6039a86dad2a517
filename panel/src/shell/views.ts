import { withStatus } from "@ledge/core/store/task/task.ts"
import type { Component } from "solid-js"
import { History } from "../history/History.tsx"
import { SessionDetail } from "../history/SessionDetail.tsx"
import { Stats } from "../history/Stats.tsx"
import { Log } from "../log/Log.tsx"
import { desk } from "../state/desk.ts"
import { route } from "../state/route.ts"
import { TaskDetail } from "../task/TaskDetail.tsx"
import { Team } from "../team/Team.tsx"
import type { IconName } from "../ui/Icon.tsx"
import { Pending } from "../views/Pending.tsx"
import { RepoDetail } from "../views/RepoDetail.tsx"
import { Settings } from "../views/Settings.tsx"
import { Backlog, Current, Done } from "../views/TaskViews.tsx"
import { Week } from "../views/Week.tsx"

export interface View {
  readonly name: string
  readonly title: string
  readonly icon: IconName
  /** Daily views are tabs in a narrow window. The others are icons along its foot. */
  readonly isDaily?: true
  readonly list: Component
  /** What one of its rows opens to. A view without it takes the whole width. */
  readonly detail?: Component<{ readonly id: string }>
  /** It takes the whole width until a row is opened. */
  readonly isWide?: true
  readonly count?: () => number
}

const HOME: View = {
  name: "current",
  title: "Current",
  icon: "current",
  isDaily: true,
  list: Current,
  detail: TaskDetail,
  count: () => withStatus(desk.tasks, "current").length,
}

/** A view listed here gets its route, its place in the navigation, its number key and its palette entry. */
export const VIEWS: ReadonlyArray<View> = [
  HOME,
  {
    name: "backlog",
    title: "Backlog",
    icon: "backlog",
    isDaily: true,
    list: Backlog,
    detail: TaskDetail,
    count: () => withStatus(desk.tasks, "backlog").length,
  },
  {
    name: "pending",
    title: "Pending",
    icon: "branch",
    isDaily: true,
    list: Pending,
    detail: RepoDetail,
    count: () => desk.pending.filter(({ older, findings }) => !older && findings.length > 0).length,
  },
  {
    name: "week",
    title: "Week",
    icon: "calendar",
    isDaily: true,
    list: Week,
    detail: TaskDetail,
    isWide: true,
  },
  { name: "done", title: "Done", icon: "done", list: Done, detail: TaskDetail },
  { name: "history", title: "History", icon: "history", list: History, detail: SessionDetail },
  { name: "stats", title: "Stats", icon: "chart", list: Stats },
  { name: "log", title: "Log", icon: "note", list: Log },
  { name: "team", title: "Team", icon: "team", list: Team, detail: TaskDetail, isWide: true },
  { name: "settings", title: "Settings", icon: "settings", list: Settings },
]

export const currentView = (): View => VIEWS.find(({ name }) => name === route().view) ?? HOME

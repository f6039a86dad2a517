import { basename } from "node:path"
import { describeHours, isOver } from "@ledge/core/outside/agenda.ts"
import { withStatus } from "@ledge/core/store/task/task.ts"
import type { NumberedItem } from "@ledge/core/store/week/week.ts"
import { clip, oneLine } from "@ledge/core/text.ts"
import type { DeskView, TaskRow } from "@ledge/core/views/desk.ts"
import { summariseFindings } from "@ledge/core/views/findings.ts"
import { describeDay } from "@ledge/core/views/time.ts"
import { todayView } from "@ledge/core/views/today.ts"

export interface MenuEntry {
  /** Empty for a slot that is not in use. */
  readonly title: string
  /** An entry with neither an action nor children is a heading. */
  readonly action?: (() => void) | undefined
  readonly children?: ReadonlyArray<MenuEntry>
}

export interface MenuActions {
  open(route?: string): void
  tickNext(task: TaskRow): void
  resume(task: TaskRow): void
  finish(task: TaskRow): void
  toggle(item: NumberedItem): void
  refresh(): void
  quit(): void
}

export const SEPARATOR: MenuEntry = { title: "<SEPARATOR>" }

const UNUSED: MenuEntry = { title: "" }
const SLOTS = 6

/** The icon's program knows a separator by its title, so a task of that name gets a space. */
const label = (text: string): string => clip(oneLine(text), 52).replace(SEPARATOR.title, "$& ")

export const taskRoute = ({ id, status }: TaskRow): string => `/${status}/${encodeURIComponent(id)}`

const taskEntry = (task: TaskRow, actions: MenuActions): MenuEntry => {
  const { ticked, total, next, nextItem } = task.progress
  return {
    title: label(task.title) + (total > 0 ? `  ·  ${ticked}/${total}` : ""),
    children: [
      nextItem ? { title: `Tick: ${label(next ?? "")}`, action: () => actions.tickNext(task) } : UNUSED,
      { title: "Resume", action: () => actions.resume(task) },
      { title: "Show", action: () => actions.open(taskRoute(task)) },
      { title: "Done", action: () => actions.finish(task) },
    ],
  }
}

/** The icon's program cannot add or remove entries, so every group always has the same slots. */
const group = (
  heading: string,
  entries: ReadonlyArray<MenuEntry>,
  showAll: () => void,
  unused = UNUSED,
): Array<MenuEntry> => [
  entries.length > 0 ? { title: heading } : UNUSED,
  ...Array.from({ length: SLOTS }, (_, slot) => entries[slot] ?? unused),
  entries.length > SLOTS ? { title: `${entries.length - SLOTS} more…`, action: showAll } : UNUSED,
]

export const menuOf = (desk: DeskView, actions: MenuActions): Array<MenuEntry> => {
  const { planned, overdue } = todayView(desk.tasks, undefined, desk.today)
  const todays: Array<MenuEntry> = [
    ...[...overdue, ...planned].map((task) => ({
      title:
        label(task.title) +
        (overdue.includes(task) ? `  ·  ${describeDay(task.planned ?? desk.today, desk.today)}` : ""),
      action: () => actions.open(taskRoute(task)),
    })),
    ...desk.todayItems.map((item) => ({
      title: `${item.done ? "☑" : "☐"} ${label(item.text)}`,
      action: () => actions.toggle(item),
    })),
  ]
  const pending = desk.pending
    .filter(({ older, findings }) => !older && findings.length > 0)
    .map(({ repo, findings, branch }) => ({
      title: label(`${basename(repo)}: ${summariseFindings(findings, branch).join(", ")}`),
      action: () => actions.open("/pending"),
    }))
  const agenda = desk.agenda
    .filter((event) => !isOver(event, Date.now()))
    .map((event) => ({
      title: label(`${describeHours(event, desk.today)}  ${event.title}`),
      action: () => actions.open("/current"),
    }))
  const current = withStatus(desk.tasks, "current").map((task) => taskEntry(task, actions))
  const needs = desk.needs.map(({ title, detail }) => ({
    title: label(`${clip(title, 24)}: ${detail}`),
    action: () => actions.open("/current"),
  }))
  const [problem] = desk.problems
  return [
    { title: "Open Ledge", action: () => actions.open() },
    problem
      ? { title: label(`Cannot read ${basename(problem.file)}`), action: () => actions.open("/current") }
      : UNUSED,
    SEPARATOR,
    ...group("Needs you", needs, () => actions.open("/current")),
    current.length === 0 ? { title: "No current tasks" } : UNUSED,
    ...group("Current", current, () => actions.open("/current"), {
      ...UNUSED,
      children: [UNUSED, UNUSED, UNUSED, UNUSED],
    }),
    ...group("Agenda", agenda, () => actions.open("/current")),
    ...group("Today", todays, () => actions.open("/current")),
    ...group("Pending", pending, () => actions.open("/pending")),
    SEPARATOR,
    { title: "Refresh", action: actions.refresh },
    { title: "Settings", action: () => actions.open("/settings") },
    { title: "Quit", action: actions.quit },
  ]
}

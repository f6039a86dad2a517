import type { AgentName } from "@ledge/core/agents/agent.ts"
import { withStatus } from "@ledge/core/store/task/task.ts"
import { clip } from "@ledge/core/text.ts"
import type { TaskRow } from "@ledge/core/views/desk.ts"
import { todayView } from "@ledge/core/views/today.ts"
import { WEEKDAYS } from "@ledge/core/weekdays.ts"
import { agents } from "../state/agents.ts"
import { desk, lastName } from "../state/desk.ts"
import { type Action, ask, matches, matching } from "../state/prompt.ts"
import { go, route } from "../state/route.ts"
import { openTerminal } from "../state/terminal.ts"
import { act, showToast } from "../state/toast.ts"
import { moveActions } from "../team/actions.ts"
import { shareActions } from "../team/Share.tsx"

const TASKS_OFFERED = 30
const DAYS = ["Today", "Tomorrow", ...WEEKDAYS]

const named = ({ title }: TaskRow): string => `“${clip(title, 40)}”`

const leave = ({ id }: TaskRow): void => {
  if (route().item === id) go(route().view)
}

/** Open tasks first, as rows for the palette. */
export const taskChoices = (typed: string, run: (task: TaskRow) => unknown, except?: string): Array<Action> =>
  desk.tasks
    .filter(
      (task) => task.id !== except && matches(`${task.title} ${task.id} ${lastName(task.repo ?? "")}`, typed),
    )
    .sort(
      (a, b) =>
        ["current", "backlog", "done"].indexOf(a.status) - ["current", "backlog", "done"].indexOf(b.status),
    )
    .slice(0, TASKS_OFFERED)
    .map((task) => ({
      label: task.title,
      icon: task.status,
      detail: task.repo && lastName(task.repo),
      group: "Tasks",
      run: () => run(task),
    }))

export const launch = (id: string, isFresh: boolean): Promise<void> =>
  openTerminal(act("launch", { id, isFresh }))

export const handOff = (id: string, agent: AgentName): Promise<void> =>
  openTerminal(act("handoff", { id, agent }))

export const askForDay = (task: TaskRow): void => {
  const plan = (label: string, day: string | undefined): Action => ({
    label,
    icon: day ? "calendar" : "close",
    run: () =>
      act(
        "planDay",
        { id: task.id, day },
        day ? `Planned ${named(task)} for ${day.replace(/^To/, "to")}` : "No longer planned",
      ),
  })
  const usual = [...DAYS.map((day) => plan(day, day)), ...(task.planned ? [plan("No day", undefined)] : [])]
  ask({
    label: "Plan for a day, or type YYYY-MM-DD",
    choices: (typed) => (/^\d/.test(typed) ? [plan(`Plan for ${typed}`, typed)] : matching(usual, typed)),
  })
}

const askForReason = (task: TaskRow): void =>
  ask({
    label: "What is it waiting for?",
    choices: (reason) => [
      {
        label: reason ? `Park: ${reason}` : "Park with no reason",
        icon: "pause",
        run: () => act("park", { id: task.id, reason }, `Parked ${named(task)}`),
      },
    ],
  })

export const finish = async (task: TaskRow): Promise<void> => {
  const left = (await act("finish", { id: task.id }, `Finished ${named(task)}`))?.value
  if (left) leave(task)
  if (left?.length) showToast({ message: `Finished. ${left.join(" ")}`, canUndo: true, isWarning: true })
}

export const moveTo = (id: string, order: number): Promise<unknown> =>
  act("reorder", { id, order }, `Moved to place ${order}`)

/** Past the next row on screen, which skips the tasks that Current shows under Today instead. */
const moveBy = (task: TaskRow, step: number): unknown => {
  const list = withStatus(desk.tasks, task.status)
  const { current } = todayView(list, undefined, desk.today)
  const isThis = ({ id }: TaskRow): boolean => id === task.id
  const shown = current.some(isThis) ? current : list
  const neighbour = shown[shown.findIndex(isThis) + step]
  return neighbour && moveTo(task.id, list.indexOf(neighbour) + 1)
}

const askForSurvivor = (task: TaskRow): void =>
  ask({
    label: `Merge ${named(task)} into…`,
    choices: (typed) =>
      taskChoices(
        typed,
        async (into) =>
          (await act("merge", { id: task.id, into: into.id }, `Merged into ${named(into)}`)) &&
          go(into.status, into.id),
        task.id,
      ),
  })

const askForSession = ({ id }: TaskRow): void =>
  ask({
    label: "The session's id",
    choices: (sessionId) =>
      sessionId
        ? [{ label: `Link ${sessionId}`, icon: "link", run: () => act("link", { id, sessionId }, "Linked") }]
        : [],
  })

/** Everything that can be done to a task. The palette, the keys and the buttons all draw on this. */
export const taskActions = (task: TaskRow): Array<Action> => {
  const { id, status, progress, shared } = task
  const isOpen = status !== "done"
  if (shared && !isOpen) return []
  const actions: ReadonlyArray<Action | false> = [
    { label: "Open in Claude", icon: "terminal", key: "O", run: () => launch(id, true) },
    progress.nextItem !== undefined && {
      label: "Tick the next step",
      detail: progress.next,
      icon: "check",
      key: "X",
      run: () =>
        act(
          "tickItem",
          { id, item: { n: progress.nextItem ?? 0, text: progress.next ?? "" }, done: true },
          `Ticked “${clip(progress.next ?? "", 40)}”`,
        ),
    },
    {
      label: status === "current" ? "Move to the top" : shared ? "Unblock" : "Start",
      icon: "play",
      key: "S",
      run: () => act("start", { id }, `Started ${named(task)}`),
    },
    ...(shared ? moveActions({ ...task, ...shared, isFlagged: shared.conflicts.length > 0 }) : []),
    !shared &&
      status === "current" && { label: "Park", icon: "pause", key: "P", run: () => askForReason(task) },
    !shared && isOpen && { label: "Finish", icon: "done", key: "D", run: () => finish(task) },
    isOpen && { label: "Plan a day", icon: "calendar", key: "W", run: () => askForDay(task) },
    isOpen && { label: "Move up", icon: "up", key: "Alt ↑", run: () => moveBy(task, -1) },
    isOpen && { label: "Move down", icon: "down", key: "Alt ↓", run: () => moveBy(task, 1) },
    ...agents().map(
      ({ name, label }): Action => ({
        label: `Continue in ${label}`,
        icon: "terminal",
        run: () => handOff(id, name),
      }),
    ),
    { label: "Link a session", icon: "link", run: () => askForSession(task) },
    ...(!shared && isOpen ? shareActions(id) : []),
    !shared && { label: "Merge into another task", icon: "branch", run: () => askForSurvivor(task) },
    !shared && {
      label: "Delete",
      icon: "trash",
      run: async () => (await act("deleteTask", { id }, `Deleted ${named(task)}`)) && leave(task),
    },
  ]
  return actions.flatMap((action) => (action ? { ...action, group: clip(task.title, 48) } : []))
}

export const askForAction = (task: TaskRow): void =>
  ask({ label: "Choose an action", choices: (typed) => matching(taskActions(task), typed) })

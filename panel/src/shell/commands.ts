import { clip, fold, oneLine } from "@ledge/core/text.ts"
import type { TaskRow } from "@ledge/core/views/desk.ts"
import { placeOf } from "../history/state.ts"
import { call } from "../state/api.ts"
import { taskById, viewOfTask } from "../state/desk.ts"
import { type Action, ask, matching } from "../state/prompt.ts"
import { go, route } from "../state/route.ts"
import { act, undo } from "../state/toast.ts"
import { taskActions, taskChoices } from "../task/actions.ts"
import { actionsOnShown, teamActions, teamChoices } from "../team/actions.ts"
import { MODIFIER } from "../ui/keys.ts"
import { VIEWS } from "./views.ts"

const SESSIONS_OFFERED = 6

const openTask = (task: TaskRow | undefined): void => task && go(task.status, task.id)

const addTask = (title: string): Action => ({
  label: `Add the task “${title}”`,
  icon: "plus",
  group: "New",
  run: async () => {
    const status = route().view === "backlog" ? "backlog" : "current"
    const added = await act("addTask", { title, status }, "Added")
    if (added) go(status, added.value.id)
  },
})

export const askForTask = (): void =>
  ask({ label: "The task's title", choices: (title) => (title ? [addTask(title)] : []) })

const generalActions = (): Array<Action> => [
  { label: "New task", icon: "plus", key: "N", group: "Ledge", run: askForTask },
  { label: "Undo", icon: "undo", key: `${MODIFIER} Z`, group: "Ledge", run: () => undo() },
  { label: "Scan repositories", icon: "refresh", key: "R", group: "Ledge", run: () => act("scan", {}) },
  ...teamActions(),
  ...VIEWS.map(({ name, title, icon }, index) => ({
    label: `Go to ${title}`,
    icon,
    key: String((index + 1) % 10),
    group: "Ledge",
    run: () => go(name),
  })),
]

/** The task that has focus, or else the one that is open. */
const taskInHand = (): string | undefined =>
  document.activeElement?.closest<HTMLElement>("[data-task]")?.dataset.task ?? route().item

export const availableActions = (): Array<Action> => {
  const id = taskInHand()
  const task = taskById(id)
  return [...(task ? taskActions(task) : actionsOnShown(id)), ...generalActions()]
}

/** The line of a note that holds the first word, starting near that word. */
const excerpt = (body: string, typed: string): string => {
  const word = fold(typed).split(/\s+/)[0] ?? ""
  const line = oneLine(body.split("\n").find((candidate) => fold(candidate).includes(word)) ?? body)
  const start = Math.max(0, line.lastIndexOf(" ", fold(line).indexOf(word) - 20))
  return clip(`${start > 0 ? "…" : ""}${line.slice(start).trim()}`, 120)
}

const sessionChoices = async (query: string): Promise<Array<Action>> =>
  (await call("search", { query }).catch(() => []))
    .flatMap(({ sessionId, turn, title, snippet }): Action | [] =>
      sessionId === undefined
        ? []
        : {
            label: clip(title || "Untitled", 44),
            icon: "history",
            detail: snippet,
            group: "Sessions",
            run: () => go("history", placeOf(sessionId, turn)),
          },
    )
    .slice(0, SESSIONS_OFFERED)

export const openPalette = (): void => {
  const actions = availableActions()
  ask({
    label: "Search tasks, notes and sessions, or run an action",
    choices: (typed) => (typed ? [...matching(actions, typed), ...taskChoices(typed, openTask)] : actions),
    moreChoices: async (typed) => {
      if (typed === "") return []
      const [shared, notes, sessions] = await Promise.all([
        teamChoices(typed),
        call("searchNotes", { query: typed }).catch(() => []),
        sessionChoices(typed),
      ])
      const found = notes.map(
        ({ taskId, taskTitle, body }): Action => ({
          label: excerpt(body, typed),
          icon: "note",
          detail: taskTitle,
          group: "Notes",
          run: () => go(viewOfTask(taskId), taskId),
        }),
      )
      return [...shared, ...found, ...sessions, addTask(typed)]
    },
  })
}

import type { RequestName, RequestOf } from "@ledge/core/contract.ts"
import type { Status } from "@ledge/core/store/task/task.ts"
import { isSamePerson, nameOf } from "@ledge/core/team/person.ts"
import { clip } from "@ledge/core/text.ts"
import type { BoardRow } from "@ledge/core/views/board.ts"
import { onCleanup } from "solid-js"
import { agents } from "../state/agents.ts"
import { call } from "../state/api.ts"
import { desk, shortPath, taskById } from "../state/desk.ts"
import { type Action, ask, matching } from "../state/prompt.ts"
import { go } from "../state/route.ts"
import { openTerminal } from "../state/terminal.ts"
import { act, showToast } from "../state/toast.ts"

/** An open shared task, from the desk or from the board. */
interface Movable extends Pick<BoardRow, "id" | "title" | "team" | "owner"> {
  readonly status?: Status
  readonly isFlagged: boolean
}

/** The shared tasks that are on the page, for the keys and the palette. */
const shown = new Set<() => BoardRow | undefined>()

export const whileShown = (row: () => BoardRow | undefined): void => {
  shown.add(row)
  onCleanup(() => shown.delete(row))
}

export const isMine = ({ team, owner }: Pick<BoardRow, "team" | "owner">): boolean =>
  desk.teams.joined.some(({ name, me }) => name === team && isSamePerson(owner, me))

const named = ({ title }: Pick<Movable, "title">): string => `“${clip(title, 40)}”`

/** These go to the team at once, so they offer no Undo. */
const tell = async <Name extends RequestName>(
  name: Name,
  request: RequestOf<Name>,
  message: string,
): Promise<void> => {
  showToast({ message: "Telling the team…" })
  if (await act(name, request)) showToast({ message })
}

export const claim = (task: Pick<Movable, "id" | "title">): Promise<void> =>
  tell("claim", { id: task.id }, `${named(task)} is yours`)

const askWho = (task: Movable): void => {
  const to = (label: string, who: string): Action => ({
    label,
    icon: "person",
    run: () => tell("assign", { id: task.id, who }, `Assigned ${named(task)}`),
  })
  const owners = new Set(
    [...shown].flatMap((read) => {
      const row = read()
      return row?.owner && row.team === task.team && row.owner !== task.owner && !isMine(row) ? row.owner : []
    }),
  )
  const known = [...(isMine(task) ? [] : [to("Me", "me")]), ...[...owners].map((who) => to(who, who))]
  ask({
    label: "Assign to a name or email",
    choices: (typed) => [...matching(known, typed), ...(typed ? [to(`Assign to ${typed}`, typed)] : [])],
  })
}

const askWhy = (label: string, verb: string, icon: Action["icon"], run: (reason: string) => unknown): void =>
  ask({
    label,
    choices: (reason) => (reason ? [{ label: `${verb}: ${reason}`, icon, run: () => run(reason) }] : []),
  })

const askForSummary = (task: Movable): void => {
  const { id } = task
  const byAgents = agents().map(
    ({ name, label }): Action => ({
      label: `Have ${label} check the work and close it`,
      icon: "terminal",
      run: () => openTerminal(act("handoff", { id, agent: name, isToClose: true })),
    }),
  )
  ask({
    label: "What was done? A closed task cannot be opened again",
    choices: (summary) => [
      {
        label: summary ? `Close: ${summary}` : "Close with no summary",
        icon: "done",
        run: () => tell("close", { id, outcome: "done", summary }, `Closed ${named(task)}`),
      },
      ...(summary ? [] : byAgents),
    ],
  })
}

/** What the ledger's rules let this person do with it. */
export const moveActions = (task: Movable): Array<Action> => {
  const { id } = task
  const [isOwn, isInPool] = [isMine(task), task.owner === undefined]
  const actions: ReadonlyArray<Action | false> = [
    isInPool && { label: "Claim", icon: "flag", key: "C", run: () => claim(task) },
    task.status === "current" && {
      label: "Block",
      icon: "pause",
      key: "P",
      run: () =>
        askWhy("What is it waiting for?", "Block", "pause", (reason) =>
          tell("block", { id, reason }, `Blocked ${named(task)}`),
        ),
    },
    (isOwn || isInPool) && { label: "Close", icon: "done", key: "D", run: () => askForSummary(task) },
    isOwn && {
      label: "Release",
      icon: "backlog",
      run: () => tell("release", { id }, `${named(task)} is back in the pool`),
    },
    { label: "Assign", icon: "person", key: "A", run: () => askWho(task) },
    (isOwn || isInPool) && {
      label: "Cancel the task",
      icon: "close",
      run: () =>
        askWhy("Why will it not be done?", "Cancel", "close", (summary) =>
          tell("close", { id, outcome: "cancelled", summary }, `Cancelled ${named(task)}`),
        ),
    },
    task.isFlagged && {
      label: "Mark the conflict resolved",
      icon: "check",
      run: () => act("resolve", { id }),
    },
  ]
  return actions.flatMap((action) => (action ? { ...action, group: clip(task.title, 48) } : []))
}

export const actionsOnShown = (id: string | undefined): Array<Action> => {
  const row = [...shown].map((read) => read()).find((candidate) => candidate?.id === id)
  return row && !row.closedAt ? boardActions(row) : []
}

export const boardActions = (row: BoardRow): Array<Action> =>
  moveActions({ ...row, isFlagged: row.alerts.includes("conflict") })

const askToLeave = (team: string): void =>
  ask({
    label: `Leave ${team}? Its ledger is not changed`,
    choices: () => [
      { label: "Stay", icon: "team", run: () => undefined },
      {
        label: `Take ${team}'s tasks off this machine`,
        icon: "close",
        run: async () => {
          const left = (await act("leaveTeam", { team }))?.value
          const kept = left?.keptIn ? ` Your copies are in ${shortPath(left.keptIn)}.` : ""
          if (left) showToast({ message: `You left ${team}.${kept}` })
        },
      },
    ],
  })

export const teamActions = (): Array<Action> =>
  desk.teams.joined.length === 0
    ? []
    : [
        { label: "Sync with the team", icon: "refresh", group: "Ledge", run: () => act("syncTeams", {}) },
        ...desk.teams.joined.map(
          ({ name }): Action => ({
            label: `Leave the team ${name}`,
            icon: "team",
            group: "Ledge",
            run: () => askToLeave(name),
          }),
        ),
      ]

/** The palette's rows for shared tasks that are not on the desk. */
export const teamChoices = async (query: string): Promise<Array<Action>> =>
  (desk.teams.joined.length > 0 ? await call("searchTeam", { query }).catch(() => []) : [])
    .filter(({ id }) => taskById(id) === undefined)
    .map(({ id, title, owner, closedAt }) => ({
      label: title,
      icon: closedAt ? "done" : "team",
      detail: owner ? nameOf(owner) : closedAt ? undefined : "Pool",
      group: "Team",
      run: () => go("team", id),
    }))

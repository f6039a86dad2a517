import type { AnswerOf, Push, RequestName, RequestOf } from "@ledge/core/contract.ts"
import { MINUTE } from "@ledge/core/durations.ts"
import { messageOf } from "@ledge/core/thrown.ts"
import type { DeskView, TaskRow } from "@ledge/core/views/desk.ts"
import { batch, createEffect, createSignal, mergeProps, onCleanup } from "solid-js"
import { createStore, reconcile } from "solid-js/store"
import { type Connection, call, subscribe } from "./api.ts"

const NOTHING_YET: Omit<DeskView, "tasks"> = {
  today: "",
  week: "",
  userHome: "",
  theme: "system",
  todayItems: [],
  agenda: [],
  connectors: [],
  problems: [],
  pending: [],
  needs: [],
  snoozed: [],
  sessions: [],
  isScanning: true,
  loggedAt: 0,
  teams: { joined: [], isSyncing: false },
  history: { isOn: false, changedAt: 0, isSyncing: false },
}

const [deskStore, setDesk] = createStore(NOTHING_YET)
/** Plain rows, replaced when they change. Tracking each field of thousands costs far more than it saves. */
const [tasks, setTasks] = createSignal<ReadonlyArray<TaskRow>>([])
const [connectionSignal, setConnection] = createSignal<Connection>("connecting")
/** Counts the server's pushes. Any of them may mean that something fetched is out of date. */
const [revision, setRevision] = createSignal(0)
const [minute, setMinute] = createSignal(Date.now())

export const desk: DeskView = mergeProps(deskStore, {
  get tasks() {
    return tasks()
  },
})
export const connection: () => Connection = connectionSignal
export const isLoaded = (): boolean => desk.today !== ""

/** The time, for ages. It is read again with each push and each minute. */
export const now = (): number => Math.max(minute(), revision() && Date.now())

const receive = ({ changed, ids, ...rest }: Push): void =>
  batch(() => {
    if (ids || changed.length > 0) {
      const byId = new Map([...tasks(), ...changed].map((task) => [task.id, task]))
      setTasks((ids ?? tasks().map(({ id }) => id)).flatMap((id) => byId.get(id) ?? []))
    }
    setDesk(reconcile(rest))
    setRevision((count) => count + 1)
  })

export const connect = (): void => {
  setInterval(() => setMinute(Date.now()), MINUTE)
  subscribe(receive, setConnection)
}

export const taskById = (id: string | undefined): TaskRow | undefined =>
  id === undefined ? undefined : desk.tasks.find((task) => task.id === id)

/** A task that is not on the desk is a teammate's, or in the pool. */
export const viewOfTask = (id: string | undefined): string => taskById(id)?.status ?? "team"

export const shortPath = (path: string): string =>
  desk.userHome.length > 1 && ["/", "\\"].some((separator) => path.startsWith(desk.userHome + separator))
    ? `~${path.slice(desk.userHome.length)}`
    : path

export const lastName = (path: string): string => path.split(/[/\\]/).at(-1) ?? path

export interface Fetched<A> {
  readonly value: A | undefined
  readonly error: string | undefined
}

/**
 * An answer that is fetched again after each push, or else when `version` changes. It is merged into the last
 * one, and stays beside an error, so that open editors and focus survive.
 */
export const createLive = <Name extends RequestName>(
  name: Name,
  request: () => RequestOf<Name> | undefined,
  version: () => unknown = revision,
): Fetched<AnswerOf<Name>> => {
  const [fetched, setFetched] = createStore<Fetched<unknown>>({ value: undefined, error: undefined })
  createEffect(() => {
    const asked = request()
    if (version() === 0 || asked === undefined) return
    let isLatest = true
    onCleanup(() => {
      isLatest = false
    })
    call(name, asked).then(
      (value) => isLatest && setFetched(reconcile({ value, error: undefined }, { merge: true })),
      (error: unknown) => isLatest && setFetched({ error: messageOf(error) }),
    )
  })
  return fetched as Fetched<AnswerOf<Name>>
}

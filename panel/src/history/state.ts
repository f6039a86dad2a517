import type { AnswerOf, RequestName, RequestOf } from "@ledge/core/contract.ts"
import { createMemo, onCleanup } from "solid-js"
import { call } from "../state/api.ts"
import { connection, createLive, desk, type Fetched } from "../state/desk.ts"

const CATCH_UP_MILLISECONDS = 30_000

/** An answer that is fetched again when history changes, and not after every other push. */
export const createHistoric = <Name extends RequestName>(
  name: Name,
  request: () => RequestOf<Name> | undefined,
): Fetched<AnswerOf<Name>> =>
  createLive(
    name,
    request,
    createMemo(() => `${desk.history.changedAt} ${desk.today} ${connection()}`),
  )

/** Has new transcripts read now, and for as long as the calling view can be seen. */
export const keepCaughtUp = (): void => {
  // A server that is away has a notice of its own.
  const ask = (): void => void (document.hidden || call("catchUp", {}).catch(() => {}))
  const timer = setInterval(ask, CATCH_UP_MILLISECONDS)
  addEventListener("focus", ask)
  onCleanup(() => {
    clearInterval(timer)
    removeEventListener("focus", ask)
  })
  ask()
}

/** A session's place in the address: its id, and perhaps the turn to open at. */
export const placeOf = (id: string, turn?: number): string => (turn === undefined ? id : `${id}@${turn}`)

export const readPlace = (place: string): { readonly id: string; readonly turn: number | undefined } => {
  const [, id = place, turn] = /^(.+)@(\d{1,9})$/.exec(place) ?? []
  return { id, turn: turn === undefined ? undefined : Number(turn) }
}

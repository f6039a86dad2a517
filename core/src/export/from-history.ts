import type { Database } from "bun:sqlite"
import type { StoredEvent } from "../history/stored-event.ts"
import { addPart, MAIN, type Part } from "./spool.ts"

export type HeldEvent = StoredEvent & { readonly n: number; readonly session: number }

const MATCHED_CHARACTERS = 200

export const partOf = (event: HeldEvent, isCopied: boolean): Part => ({
  ...event,
  place: event.n,
  agent: event.subagent ?? MAIN,
  parent: event.response ?? event.key,
  isCopied: Number(isCopied),
})

const targetOf = ({ subagent, text }: HeldEvent): string =>
  `${subagent} ${(text ?? "").trimStart().slice(0, MATCHED_CHARACTERS).split("\n", 1)[0]}`

/**
 * Lays out a session as history has it. History does not say which call an outcome is of, so each goes to the
 * latest call with the same target, or else to the latest of all.
 */
export const spoolHistory = (history: Database, session: number, spool: Database): void => {
  const [byTarget, latest] = [new Map<string, number>(), new Map<string | null, number>()]
  const events = history.query<HeldEvent, [number]>(
    "SELECT * FROM events WHERE session = ? AND kind NOT IN ('cost', 'edit', 'commit', 'pull') ORDER BY at, n",
  )
  for (const event of events.iterate(session)) {
    const { kind, key, subagent } = event
    if (kind === "command" || kind === "subagent" || kind === "plan") {
      const call = (event.text ? byTarget.get(targetOf(event)) : undefined) ?? latest.get(subagent)
      if (call !== undefined) addPart(spool, { ...partOf(event, false), parent: call })
      continue
    }
    if (kind === "prompt" && subagent === null) byTarget.clear()
    if (kind === "tool-call") {
      byTarget.set(targetOf(event), key)
      latest.set(subagent, key)
    }
    addPart(spool, partOf(event, false))
  }
}

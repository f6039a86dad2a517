import type { Database } from "bun:sqlite"
import type { EventKind, SessionEvent } from "../agents/events.ts"
import { FORMATS } from "../agents/formats.ts"
import { fieldsOf } from "../agents/loose.ts"
import { readRows, startCursor } from "../agents/rows.ts"
import { noTokens } from "../agents/tokens.ts"
import type { Skim } from "../agents/transcript.ts"
import type { Privacy } from "../history/privacy.ts"
import type { SessionRow } from "../history/scope.ts"
import { keyOf } from "../history/stored-event.ts"
import { type HeldEvent, partOf } from "./from-history.ts"
import { redactArguments } from "./redact-arguments.ts"
import { addPart, MAIN, setBody } from "./spool.ts"

export interface Source {
  readonly history: Database
  readonly session: SessionRow
  readonly privacy: Privacy
  readonly keepsText: boolean
  /** Nothing from before this time may be shown. */
  readonly keptFrom: number
  /** Whether what was copied from this session may be shown. */
  readonly isShown: (session: number) => boolean
}

/** What a transcript has that the export lacks. */
export interface Gaps {
  unreadLines: number
  hasNewer: boolean
  hasExcluded: boolean
}

/**
 * Adds a transcript's full text to what history laid out. History decides what exists: a row that it does not
 * hold was forgotten, withheld or not yet read, and stays out.
 */
export const spoolTranscript = async (
  { history, session, privacy, keepsText, keptFrom, isShown }: Source,
  path: string,
  spool: Database,
  gaps: Gaps,
  onRead: (bytes: number) => void,
): Promise<void> => {
  const format = FORMATS[session.agent]
  const state = format.begin(path)
  const held = history.query<HeldEvent, [number]>("SELECT * FROM events WHERE key = ?")
  const placeOf = spool.query<{ place: number }, [number]>("SELECT place FROM parts WHERE key = ?")
  const keyAs = (kind: EventKind, key: string): number => keyOf(session.agent, kind, key)
  let lastPlace = 0

  /** Whether the event is in the export, which a fork's copy of another session's now is. */
  const admit = ({ at }: SessionEvent, key: number): boolean => {
    const place = placeOf.get(key)?.place
    const original = place === undefined ? held.get(key) : null
    const isCopy = original !== null && original.subagent === null && isShown(original.session)
    if (isCopy) addPart(spool, partOf(original, original.session !== session.n))
    gaps.hasNewer ||= place === undefined && original === null && at > (session.ended ?? 0)
    lastPlace = place ?? original?.n ?? lastPlace
    return place !== undefined || isCopy
  }

  const take = (event: SessionEvent): void => {
    const key = keyAs(event.kind, event.key)
    switch (event.kind) {
      case "prompt":
      case "reply":
      case "compaction":
        if (admit(event, key)) setBody(spool, key, privacy.words(event.text))
        return
      case "tool-call": {
        if (!admit(event, key)) return
        const input = keepsText ? redactArguments(fieldsOf(event.input), privacy.fact) : {}
        setBody(spool, key, JSON.stringify(input))
        return
      }
      case "tool-result": {
        const call = keyAs("tool-call", event.key)
        if (placeOf.get(call)) setBody(spool, -call, privacy.words(Bun.stripANSI(event.text)), event.isError)
        return
      }
      case "reasoning": {
        if (event.response === undefined || event.at < keptFrom) return
        const { kind, at, subagent: agent = MAIN } = event
        const where = { key, at, kind, agent, place: lastPlace + 0.5, parent: keyAs("usage", event.response) }
        addPart(spool, { ...where, ...noTokens(), name: null, text: null, detail: null, isCopied: 0 })
        setBody(spool, key, privacy.words(event.text))
        return
      }
      case "command":
      case "subagent":
        // The transcript knows for certain which call this came of.
        spool
          .query(
            "UPDATE parts SET parent = ?1 WHERE key = ?2 AND EXISTS (SELECT 1 FROM parts WHERE key = ?1)",
          )
          .run(keyAs("tool-call", event.key), key)
    }
  }

  /** History may have read it before its folder was excluded. Its figures stay, as they do in `stats`. */
  const withhold = ({ kind, key }: SessionEvent): void => {
    if (kind === "usage") return
    gaps.hasExcluded = true
    spool.query("DELETE FROM parts WHERE key = ?").run(keyAs(kind, key))
  }

  // Stored between chunks, since whatever is thrown inside a reader only counts as a bad line.
  const waiting: Array<readonly [SessionEvent, isExcluded: boolean]> = []
  const store = (): void => {
    for (const [event, isExcluded] of waiting.splice(0)) (isExcluded ? withhold : take)(event)
  }
  const emit = (event: SessionEvent): void =>
    void waiting.push([
      event,
      privacy.excludes(state.facts.currentFolder) || privacy.excludes(state.facts.folder),
    ])
  const reading = { path, state, emit, isFull: true }
  const sink = {
    skim: (head: string): Skim => format.skim(head, reading),
    read: (row: unknown): void => format.read(row, reading),
  }
  const cursor = startCursor()
  for await (const _ of readRows(path, sink, cursor)) {
    store()
    onRead(cursor.offset)
  }
  store()
  gaps.unreadLines += cursor.badLines + cursor.longLines
}

import { type Day, dayOf, type Timestamp } from "../calendar.ts"
import { withTilde } from "../config/locations.ts"
import { type ParsedTask, parseTaskFile } from "../store/task/parse.ts"
import { patchTask } from "../store/task/patch.ts"
import { type Task, UNORDERED } from "../store/task/task.ts"
import { digestOf, formatSyncMark, privateTexts, publicText, withFields, withNotesShared } from "./copy.ts"
import type { Membership } from "./membership.ts"
import { mergeTask } from "./merge-task.ts"
import { hasUnloggedWords } from "./shared-edit.ts"
import { sharedTask } from "./sharing.ts"
import { uniteNotes } from "./unite.ts"

/** A task as the ledger now has it. */
export interface Arrival {
  readonly id: string
  readonly file: string
  readonly blob: string
  readonly text: string
  /** The ledger's text that the working copy grew from, if it is known. */
  readonly base: string | undefined
}

const withPrivateNotes = (text: string, copy: ParsedTask, today: Day): string => {
  const kept = privateTexts(copy.document).map(({ date = today, text: body }) => ({ date, body }))
  if (kept.length === 0) return text
  const parsed = parseTaskFile(text, copy.fields.file)
  return patchTask(parsed, { notes: uniteNotes([], kept, parsed.body.notes) }).text
}

/** The working copy's next text: the ledger's, with what is still unsent and all that is this machine's own. */
export const absorb = (
  { id, file, blob, ...arrival }: Arrival,
  copyText: string | undefined,
  team: Membership,
  now: Timestamp,
): string => {
  // Whatever the ledger's file says, it cannot choose its id, name a folder or pass for a private note.
  const tamed = (text: string): string => {
    const parsed = parseTaskFile(publicText(withNotesShared(text), file), file)
    return parsed.fields.id === id ? parsed.document.text : withFields(parsed.document.text, file, { id })
  }
  const theirs = tamed(arrival.text)
  const copy = copyText === undefined ? undefined : parseTaskFile(copyText, file)
  const ours = copyText === undefined ? theirs : publicText(copyText, file)
  const base = arrival.base === undefined ? undefined : tamed(arrival.base)
  const isLevel = ours === theirs || [theirs, base].some((text) => text && digestOf(text) === digestOf(ours))
  const parse = (text: string): ParsedTask => parseTaskFile(text, file)
  const read = (text: string): Task => sharedTask(parse(text), team.name)
  const isUnlogged = base !== undefined && base !== theirs && hasUnloggedWords(read(base), read(theirs))
  const merged = isLevel
    ? theirs
    : mergeTask(
        { base: base === undefined ? undefined : parse(base), ours: parse(ours), theirs: parse(theirs) },
        team.me,
        now,
      )
  const { order = UNORDERED, repo = team.repo, planned, sessions = [] } = copy?.fields ?? {}
  return withFields(copy ? withPrivateNotes(merged, copy, dayOf(now)) : merged, file, {
    order: order === UNORDERED ? undefined : order,
    repo: repo && withTilde(repo),
    planned,
    sessions: sessions.length > 0 ? sessions : undefined,
    synced: formatSyncMark(blob, theirs),
    unlogged: isUnlogged
      ? read(theirs).log?.length
      : (copy?.frontmatter.fields.get("unlogged")?.text ?? undefined),
  })
}

import type { Timestamp } from "../calendar.ts"
import { Refused } from "../errors.ts"
import type { Listing } from "../store/task/catalog.ts"
import type { TaskEdit } from "../store/task/edits.ts"
import { type ParsedTask, parseTaskFile } from "../store/task/parse.ts"
import type { PatchedTask } from "../store/task/patch.ts"
import type { Sharing, Task } from "../store/task/task.ts"
import { clip, oneLine } from "../text.ts"
import { publicPart, withFields, withoutHome } from "./copy.ts"
import { isSamePerson, nameOf, type Person } from "./person.ts"
import { sharedTask } from "./sharing.ts"
import { formatLogLine, logLinesOf, withLog } from "./task-log.ts"

const QUOTED_CHARACTERS = 60

/** How the Log quotes a text, and so how a brief finds who wrote it. */
export const quote = (text: string): string => `"${clip(withoutHome(oneLine(text)), QUOTED_CHARACTERS)}"`

export const paragraphsOf = (text: string): Array<string> => text.split(/\n\s*\n/).filter(Boolean)

const statusChange = ({ status, parked }: Task): string =>
  status === "done" ? "finished" : status === "current" ? "went on" : `blocked${parked ? `: ${parked}` : ""}`

/** What an edit did that the team can see, in the Log's words. */
const describeChanges = (before: Task, after: Task): Array<string> => {
  const was = new Map(before.checklist.map(({ text, done }) => [text, done]))
  const kept = new Set(after.checklist.map(({ text }) => text))
  const notesOf = ({ notes }: Task): Array<string> =>
    notes.flatMap(({ body }) => paragraphsOf(body).map(publicPart)).filter(Boolean)
  const known = notesOf(before)
  const note = notesOf(after).find((text, index) => text !== known[index])
  const rewritten = (["title", "requirement", "plan", "references", "branch"] as const).filter(
    (part) => !Bun.deepEquals(before[part], after[part]),
  )
  return [
    ...rewritten.map((part) => `changed the ${part}`),
    ...before.checklist.flatMap(({ text }) => (kept.has(text) ? [] : `removed ${quote(text)}`)),
    ...after.checklist.flatMap(({ text, done }) => [
      ...(was.has(text) ? [] : [`added ${quote(text)}`]),
      ...(done === (was.get(text) ?? false) ? [] : [`${done ? "ticked" : "unticked"} ${quote(text)}`]),
    ]),
    ...(note === undefined ? [] : [`noted ${quote(note)}`]),
    ...(before.status === after.status && before.parked === after.parked ? [] : [statusChange(after)]),
  ]
}

/** Whether words changed between two versions of a task with no line in the Log to say who changed them. */
export const hasUnloggedWords = (before: Task, after: Task): boolean => {
  const known = new Set(before.log?.map(formatLogLine))
  const told = new Set(after.log?.filter((entry) => !known.has(formatLogLine(entry))).map(({ what }) => what))
  const changes = describeChanges(before, after).filter((what) =>
    /^(?:changed |added |noted |blocked: )/.test(what),
  )
  return !told.has("edited") && (before.extra !== after.extra || changes.some((what) => !told.has(what)))
}

export const refuseUnlessMine = ({ id }: Pick<Task, "id">, { owner }: Sharing, me: Person): void => {
  if (isSamePerson(owner, me)) return
  throw new Refused({
    message: owner
      ? `${nameOf(owner)} has ${id}. To take it over, run \`ledge assign ${id} me\`.`
      : `Nobody has ${id}. Claim it first.`,
  })
}

export const notShared = (id: string): Refused =>
  new Refused({ message: `${id} is not shared. \`ledge share ${id}\` shares it.` })

/** Checks an edit to a shared task against the ledger's rules, and adds it to the Log. */
export const asShared = (
  parsed: ParsedTask,
  patched: PatchedTask,
  edit: TaskEdit,
  { teams }: Listing,
  team: string,
  now: Timestamp,
): PatchedTask => {
  const [before, after] = [sharedTask(parsed, team), patched.task]
  const [sharing, me] = [before.shared as Sharing, teams.find(({ name }) => name === team)?.me ?? ""]
  const move = edit.move?.(before, sharing, me)
  const changes = move ? [move.said] : describeChanges(before, after)
  if (changes.length > 0 && before.status === "done")
    throw new Refused({ message: `${before.id} is closed, and so is read-only.` })
  const isClosingFromPool = after.status === "done" && sharing.owner === undefined
  const changesStanding = before.status !== after.status || before.parked !== after.parked
  if (changesStanding && !move?.isOpenToAll && !isClosingFromPool) refuseUnlessMine(before, sharing, me)
  const log = [
    ...logLinesOf(parsed.document),
    ...changes.map((what) => formatLogLine({ at: now, who: me, what })),
  ]
  const text =
    changes.length > 0
      ? withLog(withFields(patched.text, before.file, { ...move?.fields, updated: now }), log)
      : patched.text
  return { text, task: sharedTask(parseTaskFile(text, before.file), team) }
}

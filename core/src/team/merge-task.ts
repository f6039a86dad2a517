import { dayOf, type Timestamp } from "../calendar.ts"

import { withNote } from "../store/task/edits.ts"
import type { ParsedTask } from "../store/task/parse.ts"

import { TASK_KEYS } from "../store/task/parse-fields.ts"
import { patchTask } from "../store/task/patch.ts"
import type { Task } from "../store/task/task.ts"
import { type Fields, withFields } from "./copy.ts"
import { isSamePerson, nameOf, type Person } from "./person.ts"
import { quote } from "./shared-edit.ts"
import { listIn, textBesideLog } from "./sharing.ts"
import { formatLogLine, logLinesOf, parseLogLine, withLog } from "./task-log.ts"
import { uniteItems, uniteNotes, uniteProse, uniteTexts } from "./unite.ts"

export interface Sides {
  /** What both began from, unless that is not known. */
  readonly base: ParsedTask | undefined
  readonly ours: ParsedTask
  readonly theirs: ParsedTask
}

const SET_KEYS = ["tags", "conflict"]

/** Who has a task and how far it got. Half of one person's and half of another's would be neither's. */
const STANDING_KEYS = ["status", "parked", "owner", "outcome", "conclusion"]

export const STANDING = "standing"

const textIn = (side: ParsedTask | undefined, key: string): string | undefined =>
  side?.frontmatter.fields.get(key)?.text ?? undefined

const standingOf = (side: ParsedTask): string =>
  STANDING_KEYS.flatMap((key) => (textIn(side, key) ? `${key}: ${textIn(side, key)}` : [])).join("\n")

const byTime = (left: string, right: string): number =>
  Date.parse(parseLogLine(left)?.at ?? "") - Date.parse(parseLogLine(right)?.at ?? "") || 0

/**
 * Two public texts of one task, merged by meaning into the layout of theirs. Where both changed one
 * thing, theirs stands, since the ledger has it, and ours is kept in a note.
 */
export const mergeTask = ({ base, ours, theirs }: Sides, me: Person, now: Timestamp): string => {
  const overruled = new Map<string, string>()
  const pick = <A>(name: string, read: (side: ParsedTask) => A): A => {
    const [was, mine, other] = [base && read(base), read(ours), read(theirs)]
    if (Bun.deepEquals(mine, was) || Bun.deepEquals(mine, other)) return other
    if (Bun.deepEquals(other, was)) return mine
    overruled.set(name, [mine].flat().join("\n") || "(nothing)")
    return other
  }
  const lists = <A>(
    read: (side: ParsedTask) => ReadonlyArray<A>,
  ): [ReadonlyArray<A>, ReadonlyArray<A>, ReadonlyArray<A>] => [
    base ? read(base) : [],
    read(ours),
    read(theirs),
  ]
  const owner = textIn(theirs, "owner")
  // What we decided about a task that had been closed, or had changed hands, does not hold.
  const isOvertaken =
    theirs.fields.status === "done" || (owner !== textIn(base, "owner") && !isSamePerson(owner, me))
  if (isOvertaken && ![base, theirs].some((side) => side && standingOf(side) === standingOf(ours)))
    overruled.set(STANDING, standingOf(ours))
  const isClosed = ours.fields.status === "done"
  const standing: Partial<Task> = isOvertaken
    ? {}
    : {
        status: isClosed ? "done" : pick("status", ({ fields }) => fields.status),
        parked: isClosed ? undefined : pick("reason", ({ fields }) => fields.parked),
      }
  const merged: Partial<Task> = {
    title: pick("title", ({ fields }) => fields.title),
    ...standing,
    branch: pick("branch", ({ fields }) => fields.branch),
    requirement: pick("requirement", ({ body }) => body.requirement),
    plan: pick("plan", ({ body }) => body.plan),
    references: uniteProse(base?.body.references ?? "", ours.body.references, theirs.body.references),
    checklist: uniteItems(...lists(({ body }) => body.checklist)),
  }
  // Text outside the known sections has no meaning to merge by, and no place to be patched in.
  if (pick("other text", textBesideLog) !== textBesideLog(theirs))
    overruled.set("other text", textBesideLog(ours) || "(nothing)")

  const keys = [base, ours, theirs].flatMap((side) => [...(side?.frontmatter.fields.keys() ?? [])])
  const fields: Record<string, Fields[string]> = {}
  for (const key of new Set(keys).difference(
    new Set([...TASK_KEYS, ...SET_KEYS, ...(isOvertaken ? STANDING_KEYS : [])]),
  )) {
    const read = ({ frontmatter }: ParsedTask): Fields[string] => {
      const field = frontmatter.fields.get(key)
      return field && (field.items ?? field.text ?? JSON.stringify(field.value()))
    }
    const value = pick(key, read)
    if (!Bun.deepEquals(value, read(theirs))) fields[key] = value
  }
  for (const key of SET_KEYS) {
    const [was, mine, other] = lists((side) => listIn(side, key))
    const kept = uniteTexts(was, mine, other).filter((word) => mine.includes(word) || !was.includes(word))
    const words = [...new Set([...kept, ...(key === "conflict" ? overruled.keys() : [])])]
    if (!Bun.deepEquals(words, other)) fields[key] = words.length > 0 ? words : undefined
  }

  const log = uniteTexts(...lists(({ document }) => logLinesOf(document)))
  let notes = uniteNotes(...lists(({ body }) => body.notes))
  for (const [name, version] of overruled) {
    const body = `Conflict over the ${name}. ${nameOf(me)} had, at the same time:\n${version.replace(/^/gm, "> ")}`
    if (notes.some((note) => note.body.includes(body))) continue
    notes = withNote(notes, { date: dayOf(now), body })
    log.push(formatLogLine({ at: now, who: me, what: `noted ${quote(body)}` }))
  }
  const { file } = theirs.fields
  const patched = patchTask(theirs, { ...merged, notes, updated: now })
  return withLog(withFields(patched.text, file, fields), log.sort(byTime))
}

import { join } from "node:path"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { parseWeek, type WeekId, weekOf } from "../../calendar.ts"
import { Home } from "../../config/home.ts"
import { attempt, type Outcome, type Problem, Refused } from "../../errors.ts"
import { readText } from "../../files.ts"
import { clip, normalizeText, oneLine, trimBlankLines } from "../../text.ts"
import { Journal } from "../journal.ts"
import { readDocument } from "../markdown/document.ts"
import { checkUnchanged, findSeen, type Seen } from "../races.ts"
import { required } from "../task/edits.ts"
import { rejectConflict } from "../task/parse.ts"
import { parseWeekFile } from "./parse.ts"
import {
  emptyWeekText,
  insertItem,
  itemAt,
  moveItem,
  removeItem,
  reorderItem,
  stampWeek,
  updateItem,
  type WeekText,
} from "./patch.ts"
import { ANYTIME, type Slot, type Week, type WeekItem } from "./week.ts"

/** A place in the same week, or a day (`anytime` by default) in any week. */
export type Destination =
  { readonly position: number } | { readonly week: WeekId; readonly day?: Slot | undefined }

/** An item's number. With the text that was seen there, it is followed if the list has shifted since. */
export type ItemRef = number | Seen

/** Each change returns the week that it began in. */
interface WeeksMethods {
  read(week: WeekId): Outcome<Week>
  /** For views that must go on when the week's file is broken. */
  readOrReport(week: WeekId): Outcome<{ readonly week?: Week; readonly problems: ReadonlyArray<Problem> }>
  add(week: WeekId, day: Slot, item: Omit<WeekItem, "done">): Outcome<Week>
  /** `was` is what the editor started from. The change is refused when the file says otherwise. */
  update(
    week: WeekId,
    item: ItemRef,
    patch: Partial<WeekItem>,
    was?: { readonly description: string },
  ): Outcome<Week>
  remove(week: WeekId, item: ItemRef): Outcome<Week>
  move(week: WeekId, item: ItemRef, to: Destination): Outcome<Week>
}

export class Weeks extends Context.Service<Weeks, WeeksMethods>()("ledge/core/Weeks") {
  static readonly layer: Layer.Layer<Weeks, never, Home | Journal> = Layer.effect(
    Weeks,
    Effect.gen(function* () {
      return make((yield* Home).weeks, yield* Journal)
    }),
  )
}

const cleanItem = <Item extends Partial<WeekItem>>(item: Item): Item => ({
  ...item,
  ...(item.text !== undefined && { text: required(oneLine(item.text), "item") }),
  ...(item.description !== undefined && {
    description:
      trimBlankLines(
        normalizeText(item.description)
          .split("\n")
          .map((line) => line.trimEnd())
          .join("\n"),
      ) || undefined,
  }),
})

const checkSlot = (day: Slot, week: WeekId): Slot => {
  if (day === ANYTIME || weekOf(day) === week) return day
  throw new Refused({ message: `${day} is in ${weekOf(day)}, not in ${week}.` })
}

const nameOf = (ref: ItemRef): string => `item ${typeof ref === "number" ? ref : ref.n}`

const numberIn = ({ week, text }: WeekText, ref: ItemRef): number =>
  typeof ref === "number" ? ref : findSeen(parseWeekFile(text, week).numbered, ref)

const make = (folder: string, journal: Journal["Service"]): WeeksMethods => {
  const fileOf = (week: WeekId): string => join(folder, `${parseWeek(week)}.md`)

  const readFile = (week: WeekId): string | undefined => {
    const text = readText(fileOf(week))
    if (text !== undefined) rejectConflict(readDocument(text), fileOf(week))
    return text
  }

  type Open = (week: WeekId) => WeekText

  const commit = (verb: string, week: WeekId, edit: (open: Open) => ReadonlyArray<WeekText>): Outcome<Week> =>
    journal.commit(({ now }) => {
      const originals = new Map<WeekId, string | undefined>()
      const edited = edit((id) => {
        if (!originals.has(id)) originals.set(id, readFile(id))
        return { week: id, text: originals.get(id) ?? emptyWeekText(id) }
      })
      const changes = edited.map(({ week: id, text }) => {
        const before = originals.get(id)
        return { file: fileOf(id), before, after: text === before ? text : stampWeek(text, now) }
      })
      return {
        summary: `${verb} in ${week}`,
        changes,
        result: parseWeekFile(changes.at(-1)?.after ?? "", week),
      }
    })

  const move = (open: Open, week: WeekId, n: number, to: Destination): Array<WeekText> => {
    const source = open(week)
    if ("position" in to) return [reorderItem(source, n, to.position)]
    // The other week is written first, so a kill repeats the item rather than losing it.
    return moveItem(source, n, open(to.week), checkSlot(to.day ?? ANYTIME, to.week))
  }

  const read = (week: WeekId): Outcome<Week> => attempt(() => parseWeekFile(readFile(week) ?? "", week))

  return {
    read,
    readOrReport: (id) =>
      read(id).pipe(
        Effect.map((week) => ({ week, problems: [] })),
        Effect.catchTag("Unreadable", ({ problem }) => Effect.succeed({ problems: [problem] })),
      ),
    add: (week, day, item) =>
      commit(`add "${clip(oneLine(item.text), 40)}"`, week, (open) => [
        insertItem(open(week), cleanItem({ ...item, done: false }), checkSlot(day, week)),
      ]),
    update: (week, ref, patch, was) =>
      commit(
        `${patch.done === undefined ? "edit" : patch.done ? "tick" : "untick"} ${nameOf(ref)}`,
        week,
        (open) => {
          const file = open(week)
          const n = numberIn(file, ref)
          if (was) checkUnchanged("description", itemAt(file, n).description ?? "", was.description)
          return [updateItem(file, n, cleanItem(patch))]
        },
      ),
    remove: (week, ref) =>
      commit(`remove ${nameOf(ref)}`, week, (open) => [removeItem(open(week), numberIn(open(week), ref))]),
    move: (week, ref, to) =>
      commit(`move ${nameOf(ref)}`, week, (open) => move(open, week, numberIn(open(week), ref), to)),
  }
}

import type { ChecklistItem, Note } from "../store/task/task.ts"
import { compareText, joinParagraphs } from "../text.ts"
import { paragraphsOf } from "./shared-edit.ts"

// Lists that two people changed from one base. Uniting a result with either side again changes nothing.

/** Tells apart entries that read the same, by how many came before. */
const keyed = <A>(entries: ReadonlyArray<A>, textOf: (entry: A) => string): Map<string, A> => {
  const seen = new Map<string, number>()
  return new Map(
    entries.map((entry) => {
      const nth = (seen.get(textOf(entry)) ?? 0) + 1
      seen.set(textOf(entry), nth)
      return [`${nth} ${textOf(entry)}`, entry]
    }),
  )
}

/** Theirs, then what we added. Nothing that they hold is dropped. */
export const uniteTexts = (
  base: ReadonlyArray<string>,
  ours: ReadonlyArray<string>,
  theirs: ReadonlyArray<string>,
): Array<string> => {
  const [was, now] = [keyed(base, String), keyed(theirs, String)]
  return [
    ...theirs,
    ...[...keyed(ours, String)].flatMap(([key, text]) => (was.has(key) || now.has(key) ? [] : text)),
  ]
}

export const uniteProse = (base: string, ours: string, theirs: string): string => {
  const present = paragraphsOf(theirs)
  return joinParagraphs(
    theirs,
    ...uniteTexts(paragraphsOf(base), paragraphsOf(ours), present).slice(present.length),
  )
}

export const uniteNotes = (
  base: ReadonlyArray<Note>,
  ours: ReadonlyArray<Note>,
  theirs: ReadonlyArray<Note>,
): Array<Note> => {
  const bodyOn = (notes: ReadonlyArray<Note>, day: string): string =>
    joinParagraphs(...notes.filter(({ date }) => date === day).map(({ body }) => body))
  let united = [...theirs]
  for (const date of [...new Set(ours.map((note) => note.date))].sort(compareText)) {
    const before = bodyOn(theirs, date)
    const added = uniteProse(bodyOn(base, date), bodyOn(ours, date), before)
      .slice(before.length)
      .replace(/^\n+/, "")
    if (added === "") continue
    const index = united.findLastIndex((note) => note.date === date)
    united =
      index < 0
        ? united.toSpliced(united.findLastIndex((note) => note.date < date) + 1, 0, { date, body: added })
        : united.with(index, { date, body: joinParagraphs(united[index]?.body, added) })
  }
  return united
}

/** A tick follows whoever changed it. An item that one side removed stays if the other ticked it. */
export const uniteItems = (
  base: ReadonlyArray<ChecklistItem>,
  ours: ReadonlyArray<ChecklistItem>,
  theirs: ReadonlyArray<ChecklistItem>,
): Array<ChecklistItem> => {
  const byText = (items: ReadonlyArray<ChecklistItem>): Map<string, ChecklistItem> =>
    keyed(items, ({ text }) => text)
  const [was, mine, now] = [byText(base), byText(ours), byText(theirs)]
  const hasChanged = (key: string, item: ChecklistItem): boolean => was.get(key)?.done !== item.done
  return [
    ...[...now].flatMap(([key, item]) => {
      const own = mine.get(key)
      if (own === undefined) return hasChanged(key, item) ? item : []
      return own.done === (was.get(key)?.done ?? false) ? item : own
    }),
    ...[...mine].flatMap(([key, item]) => (!now.has(key) && hasChanged(key, item) ? item : [])),
  ]
}

import type { Database } from "bun:sqlite"
import type { StoredEvent } from "./stored-event.ts"

/** Scripts without spaces between words: Thai, Lao, Myanmar, Khmer, kana, Han and Hangul. */
const UNSPACED =
  /[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\u{20000}-\u{323af}]/gu
const MAY_NEED_SPACING = /[^\0-\u02ff\u2010-\u2027\u2190-\u27bf]/

/**
 * Text as the index sees it. Each character of an unspaced script becomes a word, so that a phrase query
 * finds a run of any length. The index can drop a row only given this same text, so a change needs a migration.
 */
export const indexable = (text: string): string =>
  MAY_NEED_SPACING.test(text) ? text.normalize("NFKC").replace(UNSPACED, " $& ") : text

type Indexed = Pick<StoredEvent, "kind" | "text">

const isIndexed = (event: Indexed): event is Indexed & { readonly text: string } =>
  Boolean(event.text) && event.kind !== "tool-call"

export const addWords = (database: Database, events: ReadonlyMap<number, Indexed>): void => {
  const insert = database.query("INSERT INTO words (rowid, text) VALUES (?, ?)")
  for (const [n, event] of events) if (isIndexed(event)) insert.run(n, indexable(event.text))
}

export const removeWords = (database: Database, n: number, event: Indexed): void => {
  if (!isIndexed(event)) return
  database
    .query("INSERT INTO words (words, rowid, text) VALUES ('delete', ?, ?)")
    .run(n, indexable(event.text))
}

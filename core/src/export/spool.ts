import { Database } from "bun:sqlite"
import type { Tokens } from "../agents/events.ts"
import type { StoredEvent } from "../history/stored-event.ts"

/** The `agent` of what the session itself did. */
export const MAIN = ""

/** An event that belongs in the export. */
export interface Part extends Tokens, Pick<StoredEvent, "key" | "at" | "kind" | "name" | "text" | "detail"> {
  /** Orders the parts of one moment. */
  readonly place: number
  readonly agent: string
  /** The key of the step that it is in or, for the outcome of a call, of that call. */
  readonly parent: number
  readonly isCopied: number
}

/** What only the transcript has of a part. A call's result is kept under the negative of the call's key. */
export interface Body {
  readonly body: string
  readonly isError: number
}

const TABLES = `
  PRAGMA temp_store = FILE;
  PRAGMA temp.page_size = 16384;
  PRAGMA temp.journal_mode = OFF;
  CREATE TEMP TABLE parts (
    key INTEGER NOT NULL UNIQUE, at INTEGER, place REAL, kind TEXT, agent TEXT, parent INTEGER, isCopied INTEGER,
    input INTEGER, output INTEGER, cacheRead INTEGER, cacheWrite INTEGER, name TEXT, detail TEXT, text TEXT
  );
  CREATE INDEX partsByParent ON parts (parent, at, place);
  CREATE INDEX partsByAgent ON parts (agent, kind);
  CREATE TEMP TABLE bodies (key INTEGER NOT NULL UNIQUE, isError INTEGER, body TEXT);
  BEGIN`

/**
 * Where a session is put in order, since a transcript revises its rows and can be larger than memory.
 * SQLite keeps it in a private temporary file, which goes when it is closed. Only redacted text enters.
 */
export const openSpool = (): Database => {
  const spool = new Database(":memory:", { strict: true })
  spool.run(TABLES)
  return spool
}

/** The first of a key keeps its place. */
export const addPart = (spool: Database, part: Part): void =>
  void spool
    .query<never, [Record<keyof Part, string | number | null>]>(
      `INSERT OR IGNORE INTO parts VALUES ($key, $at, $place, $kind, $agent, $parent, $isCopied,
         $input, $output, $cacheRead, $cacheWrite, $name, $detail, $text)`,
    )
    .run(part)

/** The last of a key wins. */
export const setBody = (spool: Database, key: number, body: string, isError = false): void =>
  void spool.query("INSERT OR REPLACE INTO bodies VALUES (?, ?, ?)").run(key, Number(isError), body)

export const bodyOf = (spool: Database, key: number): Body | null =>
  spool.query<Body, [number]>("SELECT body, isError FROM bodies WHERE key = ?").get(key)

export const partsUnder = (spool: Database, parent: number): Array<Part> =>
  spool.query<Part, [number]>("SELECT * FROM parts WHERE parent = ? ORDER BY at, place").all(parent)

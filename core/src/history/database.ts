import { constants, Database } from "bun:sqlite"
import { closeSync, existsSync, openSync } from "node:fs"
import { dirname } from "node:path"
import { Refused } from "../errors.ts"
import { ensureFolder } from "../files.ts"
import { rename } from "../rename.ts"

/** Each takes the file from the version at its index to the next. Add to the end, and never edit one. */
const MIGRATIONS: ReadonlyArray<string> = [
  `CREATE TABLE sessions (
    n INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, agent TEXT NOT NULL,
    folder TEXT, repository TEXT, branch TEXT, title TEXT, version TEXT,
    started INTEGER, ended INTEGER, standing INTEGER NOT NULL
  );
  CREATE TABLE transcripts (
    n INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE, agent TEXT NOT NULL, session INTEGER,
    stamp TEXT NOT NULL, offset INTEGER NOT NULL, begunAt INTEGER NOT NULL, bornAt REAL NOT NULL,
    lines INTEGER NOT NULL, badLines INTEGER NOT NULL, longLines INTEGER NOT NULL, yielded INTEGER NOT NULL,
    isUnderstood INTEGER NOT NULL,
    hasCopies INTEGER NOT NULL DEFAULT 0, failure TEXT, bookmark TEXT
  );
  CREATE TABLE events (
    n INTEGER PRIMARY KEY, key INTEGER NOT NULL UNIQUE, transcript INTEGER NOT NULL, session INTEGER NOT NULL,
    at INTEGER NOT NULL, kind TEXT NOT NULL, subagent TEXT, phase TEXT NOT NULL, intent TEXT, response INTEGER,
    input INTEGER NOT NULL, output INTEGER NOT NULL, cacheRead INTEGER NOT NULL, cacheWrite INTEGER NOT NULL,
    name TEXT, detail TEXT, text TEXT
  );
  CREATE INDEX eventsByTime ON events (session, at);
  CREATE INDEX prompts ON events (session, at) WHERE kind = 'prompt' AND subagent IS NULL;
  CREATE INDEX costs ON events (at) WHERE kind = 'cost';
  CREATE TABLE slices (
    session INTEGER NOT NULL, start INTEGER NOT NULL, end INTEGER NOT NULL, phase TEXT NOT NULL, model TEXT NOT NULL,
    input INTEGER NOT NULL, output INTEGER NOT NULL, cacheRead INTEGER NOT NULL, cacheWrite INTEGER NOT NULL
  );
  CREATE INDEX slicesBySession ON slices (session, start);
  CREATE TABLE forgottenKeys (key INTEGER PRIMARY KEY);
  CREATE VIRTUAL TABLE words USING fts5 (text, content = '', tokenize = 'unicode61 remove_diacritics 2');
  INSERT INTO words (words, rank) VALUES ('hashsize', 8000000), ('automerge', 8);`,
]

const MAPPED_BYTES = 128 * 1024 * 1024

const versionOf = (database: Database): number =>
  database.query<{ user_version: number }, []>("PRAGMA user_version").get()?.user_version ?? 0

const migrate = (database: Database, file: string): void => {
  if (versionOf(database) > MIGRATIONS.length) {
    throw new Refused({ message: `${file} was written by a newer Ledge. Upgrade this one.` })
  }
  database.run("PRAGMA page_size = 8192; PRAGMA journal_mode = WAL")
  database
    .transaction(() => {
      for (const migration of MIGRATIONS.slice(versionOf(database))) database.run(migration)
      database.run(`PRAGMA user_version = ${MIGRATIONS.length}`)
    })
    .immediate()
}

/** With `create` off, a history that does not exist yet opens as an empty one in memory. */
export const openDatabase = (file: string, { create }: { readonly create: boolean }): Database => {
  if (create) {
    ensureFolder(dirname(file))
    closeSync(openSync(file, "a", 0o600))
  }
  const database = new Database(create || existsSync(file) ? file : ":memory:", { strict: true })
  try {
    database.run("PRAGMA busy_timeout = 30000; PRAGMA synchronous = NORMAL; PRAGMA cache_size = -16000")
    // With the log's files left in place, empty, history can be read where nothing may be created.
    database.fileControl(constants.SQLITE_FCNTL_PERSIST_WAL, 1)
    database.run("PRAGMA journal_size_limit = 0")
    // Mapping spares a question the copying of pages. A sync would touch them all, and hold them in memory.
    if (!create) database.run(`PRAGMA mmap_size = ${MAPPED_BYTES}`)
    if (versionOf(database) !== MIGRATIONS.length) migrate(database, file)
    return database
  } catch (error) {
    database.close()
    throw error
  }
}

/** Leaves no byte of what was deleted in the file, its log or its index. */
export const scrub = (database: Database): void => {
  // Until its segments are merged, the index holds deleted words and a note that they are deleted.
  database.run("INSERT INTO words (words) VALUES ('optimize'); VACUUM; PRAGMA wal_checkpoint(TRUNCATE)")
}

/** A damaged history may hold sessions that exist nowhere else, so it is kept. Returns its new name. */
export const setAside = (file: string): string => {
  const aside = `${file}.damaged-${Date.now()}`
  for (const suffix of ["-wal", "-shm", ""])
    if (existsSync(file + suffix)) rename(file + suffix, aside + suffix)
  return aside
}

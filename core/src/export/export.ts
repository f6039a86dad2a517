import { join } from "node:path"
import * as Effect from "effect/Effect"
import { collectAfter } from "../agents/rows.ts"
import { Config } from "../config/config.ts"
import { Home } from "../config/home.ts"
import { canonicalPath } from "../config/locations.ts"
import { attempt, attemptAsync, NotFound, type Outcome, Refused } from "../errors.ts"
import { stageFile, statIfPresent } from "../files.ts"
import { History } from "../history/history.ts"
import { recordedPage } from "../history/recorded.ts"
import { findSession } from "../history/sessions.ts"
import { atifOf } from "./atif.ts"
import type { ExportFormat } from "./formats.ts"
import { type Gathering, gather } from "./gather.ts"
import { markdownOf } from "./markdown.ts"
import { openSpool } from "./spool.ts"
import type { Exported } from "./trajectory.ts"

/** A file, a folder to name one in, or a function that takes whole lines at its own pace. */
export type Destination =
  | { readonly file: string }
  | { readonly folder: string }
  | { readonly write: (pieces: Iterable<string>) => Promise<void> }

const PIECE_CHARACTERS = 64 * 1024

function* inPieces(texts: Iterable<string>): Generator<string> {
  let piece = ""
  for (const text of texts) {
    piece += text
    if (piece.length < PIECE_CHARACTERS) continue
    yield piece
    collectAfter(piece.length)
    piece = ""
  }
  if (piece !== "") yield piece
}

const fileNameOf = (sessionId: string, format: ExportFormat): string =>
  `session-${encodeURIComponent(sessionId)}.${format === "atif" ? "json" : "md"}`

/** Writes one session, named as `History.session` takes it. A file appears whole or not at all. */
export const exportSession = (
  typed: string,
  format: ExportFormat,
  destination: Destination,
  onProgress?: Gathering["onProgress"],
): Outcome<Exported, Home | Config | History> =>
  Effect.gen(function* () {
    const [paths, history, settings] = [yield* Home, yield* History, yield* (yield* Config).settings]
    const spool = yield* Effect.acquireRelease(attempt(openSpool), (open) => Effect.sync(() => open.close()))
    const [session, file] = yield* history.ask({}, async (scope) => {
      if (recordedPage(paths, scope, typed)) {
        throw new NotFound({
          message: `Session "${typed}" has only a record. \`ledge sync\` reads its transcript, if that still exists.`,
        })
      }
      const row = findSession(scope, typed)
      const target =
        "folder" in destination
          ? join(destination.folder, fileNameOf(row.id, format))
          : "file" in destination
            ? destination.file
            : undefined
      if (target !== undefined && statIfPresent(target)?.isFile() === false)
        throw new Refused({ message: `${target} is not a regular file. Leave --out off to write to stdout.` })
      if (
        target &&
        scope.database.query("SELECT 1 FROM transcripts WHERE path = ?").get(canonicalPath(target))
      )
        throw new Refused({ message: `${target} is an agent's transcript. Export to another file.` })
      return [await gather(scope, row, { paths, settings, spool, onProgress }), target] as const
    })
    const pieces = inPieces(format === "atif" ? atifOf(session) : markdownOf(session))
    const isReplaced = file !== undefined && statIfPresent(file) !== undefined
    if ("write" in destination) yield* attemptAsync(() => destination.write(pieces))
    if (file !== undefined) yield* attempt(() => stageFile(file, pieces, { flush: true }).publish())
    return {
      sessionId: session.root.id,
      file,
      isReplaced,
      isAbridged: session.isAbridged,
      notes: session.notes,
    }
  }).pipe(Effect.scoped)

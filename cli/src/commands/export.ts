import { absolutePath } from "@ledge/core/config/locations.ts"
import { attempt, NotFound, Refused } from "@ledge/core/errors.ts"
import { type Destination, exportSession } from "@ledge/core/export/export.ts"
import { EXPORT_FORMATS } from "@ledge/core/export/formats.ts"
import type { Exported } from "@ledge/core/export/trajectory.ts"
import { statIfPresent } from "@ledge/core/files.ts"
import * as Effect from "effect/Effect"
import { choiceOf } from "../arguments.ts"
import { type Command, command } from "../command.ts"
import { printPieces, progressLine } from "../terminal/output.ts"
import { freshHistory } from "./filters.ts"

const destinationOf = (out: string | undefined, isForMany: boolean): Destination => {
  if (out === undefined) return { write: printPieces }
  const path = absolutePath(out, ".")
  const found = statIfPresent(path)
  const isFolder = isForMany || /[/\\]$/.test(out) || found?.isDirectory()
  if (isFolder && found?.isDirectory() === false) throw new Refused({ message: `${path} is not a folder.` })
  return isFolder ? { folder: path } : { file: path }
}

const describe = ({ file, isReplaced }: Exported): string => `${isReplaced ? "Replaced" : "Wrote"} ${file}`

export const exportCommand: Command = command({
  name: "export",
  args: "[session]",
  summary: "Write a session as an ATIF trajectory or as Markdown",
  details: "A session is named by the start of its id, or as latest. The export is redacted.",
  flags: {
    format: { value: EXPORT_FORMATS.join("|"), help: "atif by default" },
    out: { value: "path", help: "a file or a folder, instead of stdout" },
    task: { value: "id", help: "each of this task's sessions, into the folder that --out names" },
  },
  run: Effect.fnUntraced(function* ({ args: [id], flags: { task, out, json, ...flags } }) {
    const format = yield* attempt(() => choiceOf(flags.format ?? "atif", EXPORT_FORMATS, "format"))
    if ((id === undefined) === (task === undefined))
      return yield* new Refused({
        message: "Name either a session, as in `ledge export latest`, or a --task.",
      })
    if (out === undefined && task !== undefined)
      return yield* new Refused({
        message: "--task writes a file for each session. Name a folder with --out.",
      })
    if (out === undefined && json && format !== "atif")
      return yield* new Refused({ message: "Markdown is not JSON. Leave --json off, or add --out." })
    const destination = yield* attempt(() => destinationOf(out, task !== undefined))
    const history = yield* freshHistory
    const progress = progressLine("Exporting")

    if (id !== undefined) {
      const done = yield* exportSession(id, format, destination, progress)
      return { json: done, text: () => describe(done), isPrinted: out === undefined, notices: done.notes }
    }
    const sessions = yield* history.sessions({ task })
    if (sessions.length === 0) return yield* new NotFound({ message: `Task "${task}" has no sessions.` })
    const [written, notices]: [Array<Exported>, Array<string>] = [[], []]
    for (const session of sessions) {
      yield* exportSession(session.id, format, destination, progress).pipe(
        Effect.match({
          onSuccess: (done) => {
            written.push(done)
            notices.push(...done.notes.map((note) => `${session.id}: ${note}`))
          },
          onFailure: ({ message }) => notices.push(`Not exported: ${message}`),
        }),
      )
    }
    const exitCode = written.length < sessions.length ? 1 : 0
    return { json: written, text: () => written.map(describe).join("\n"), notices, exitCode }
  }),
})

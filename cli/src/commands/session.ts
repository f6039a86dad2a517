import { openingBrief } from "@ledge/core/capture/opening-brief.ts"
import { Sessions } from "@ledge/core/capture/sessions.ts"
import { Home } from "@ledge/core/config/home.ts"
import { absolutePath, withTilde } from "@ledge/core/config/locations.ts"
import { attempt, NotFound } from "@ledge/core/errors.ts"
import { Author } from "@ledge/core/store/journal.ts"
import { matchSessionId } from "@ledge/core/store/session-id.ts"
import { recordedIds } from "@ledge/core/store/session-record.ts"
import { Store } from "@ledge/core/store/store.ts"
import { offBranchNotice, sessionContext } from "@ledge/core/views/context.ts"
import * as Effect from "effect/Effect"
import { type Command, command } from "../command.ts"
import { problemNotices, taskPage } from "../render/tasks.ts"

const current = command({
  name: "current",
  summary: "Show the task that a session in this folder gets",
  flags: {
    repo: { value: "path", help: "ask about another folder" },
    context: { help: "print the brief that the session is given" },
  },
  run: Effect.fnUntraced(function* ({ flags }) {
    const folder = absolutePath(flags.repo ?? ".", ".")
    const isHere = folder === process.cwd()
    const situation = yield* (yield* Sessions).situation(
      folder,
      isHere ? (yield* Author).sessionId : undefined,
    )
    const notices = problemNotices(situation.problems)
    if (situation.task === undefined) {
      const cause = `There is no current task for ${withTilde(folder)}. Make one with \`ledge add "title"\`.`
      return yield* new NotFound({ message: [cause, ...notices].join("\n") })
    }
    const { task, tied, today } = situation
    if (flags.context) return { json: task, text: () => sessionContext(situation) }
    if (situation.isOffBranch) notices.push(offBranchNotice(task))
    if (tied.length > 0) notices.push(`Also current here: ${tied.map(({ id }) => id).join(", ")}.`)
    return { json: task, text: () => taskPage(task, today), notices }
  }),
})

const brief = command({
  name: "brief",
  args: "<id>",
  summary: "Print an opening prompt for a new session on a task",
  run: Effect.fnUntraced(function* ({ args: [id = ""] }) {
    const text = yield* openingBrief(id)
    return { json: { brief: text }, text: () => text }
  }),
})

const link = command({
  name: "link",
  args: "<id> <session>",
  summary: "Tie an agent's session to a task",
  run: Effect.fnUntraced(function* ({ args: [id = "", typed = ""] }) {
    const paths = yield* Home
    // An agent may link a session before any hook has recorded it.
    const session = (yield* attempt(() => matchSessionId(recordedIds(paths), typed))) ?? typed
    const task = yield* (yield* Store).link(id, session)
    return { json: task, text: () => `Linked ${session} to ${task.id}.` }
  }),
})

export const sessionCommands: ReadonlyArray<Command> = [current, brief, link]

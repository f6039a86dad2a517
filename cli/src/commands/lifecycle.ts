import { parseDay, today } from "@ledge/core/calendar.ts"
import { placeOf } from "@ledge/core/capture/choose-task.ts"
import { absolutePath, withTilde } from "@ledge/core/config/locations.ts"
import { attempt, Refused } from "@ledge/core/errors.ts"
import { statIfPresent } from "@ledge/core/files.ts"
import { describeLeftBehind } from "@ledge/core/scanner/pending-work.ts"
import { Scanner } from "@ledge/core/scanner/scanner.ts"
import { Store } from "@ledge/core/store/store.ts"
import * as Edit from "@ledge/core/store/task/edits.ts"
import type { NewTask } from "@ledge/core/store/task/writes.ts"
import * as Move from "@ledge/core/team/moves.ts"
import { Teams } from "@ledge/core/team/teams.ts"
import { count } from "@ledge/core/text.ts"
import * as Effect from "effect/Effect"
import { textOf } from "../arguments.ts"
import { type Command, command } from "../command.ts"
import { agreeTo, YES_FLAG } from "./agreement.ts"
import { editTask } from "./edit-task.ts"
import { LABEL_FLAGS, TO_FLAG } from "./team-flags.ts"

export const repoOf = (typed: string): string | null =>
  typed === "" || typed === "none" ? null : absolutePath(typed, ".")

export const missingFolderNotice = (repo: string | null | undefined): Array<string> =>
  repo && !statIfPresent(repo)
    ? [`${withTilde(repo)} does not exist, so no session will match this task yet.`]
    : []

/** In a linked worktree the task belongs to the repository, and its branch tells it from its neighbours. */
const placeHere = (): Pick<Edit.TaskDetails, "repo" | "branch"> => {
  const { isRepository, main, checkout, branch } = placeOf(process.cwd())
  return isRepository ? { repo: main, branch: checkout === main ? undefined : branch } : {}
}

const addShared = Effect.fnUntraced(function* (
  input: NewTask & Move.Labels,
  to: string | undefined,
  claims: boolean,
) {
  const teams = yield* Teams
  const opened = yield* teams.open(yield* teams.choose(to, process.cwd()), input)
  if (!claims) {
    const { task, notices } = yield* teams.send(opened)
    return { json: task, text: () => `Added ${task.id} to the pool.`, notices }
  }
  const task = yield* Effect.mapError(
    teams.commit(opened.id, Move.claim),
    ({ message }) => new Refused({ message: `${message} It waits in the pool.` }),
  )
  return { json: task, text: () => `Added ${task.id}, and it is yours.` }
})

const add = command({
  name: "add",
  args: "<title...>",
  summary: "Add a task",
  details: "Inside a git checkout the task takes that repository, and in a linked worktree its branch too.",
  flags: {
    repo: { value: "path", help: "its folder, or none" },
    "no-repo": { help: "give it no folder" },
    branch: { value: "name", help: "sessions on this branch get this task" },
    requirement: { value: "text", help: "what it is for, and when it is done" },
    when: { value: "day", help: "plan it for a day" },
    backlog: { help: "put it in the backlog" },
    team: { help: "share it, in the team's pool" },
    claim: { help: "with --team, take it yourself" },
    ...LABEL_FLAGS,
    ...TO_FLAG,
  },
  run: Effect.fnUntraced(function* ({ args, flags }) {
    const day = yield* today
    const input = yield* attempt(() => ({
      title: textOf(args),
      status: flags.backlog ? ("backlog" as const) : undefined,
      requirement: flags.requirement && textOf([flags.requirement]),
      planned: flags.when === undefined ? undefined : parseDay(flags.when, day),
      ...(flags["no-repo"] ? {} : flags.repo === undefined ? placeHere() : { repo: repoOf(flags.repo) }),
      ...(flags.branch !== undefined && { branch: flags.branch }),
    }))
    const { tag: tags, category, to, claim = false } = flags
    if (flags.team) return yield* addShared({ ...input, tags, category }, to, claim)
    if (tags || category || to || claim)
      return yield* new Refused({ message: "--tag, --category, --to and --claim need --team." })
    const task = yield* (yield* Store).add(input)
    const where = [task.repo && ` for ${withTilde(task.repo)}`, task.branch && ` on ${task.branch}`]
      .filter(Boolean)
      .join("")
    return {
      json: task,
      text: () => `Added ${task.id}${flags.backlog ? " to the backlog" : ""}${where}.`,
      notices: missingFolderNotice(task.repo),
    }
  }),
})

const start = command({
  name: "start",
  args: "<id>",
  summary: "Make a task current and put it first",
  run: ({ args: [id] }) =>
    editTask(
      id,
      () => Edit.start,
      (task) => `Started ${task.id}.`,
    ),
})

const park = command({
  name: "park",
  args: "<id> [reason...]",
  summary: "Move a task to the backlog, with the reason",
  run: ({ args: [id, ...words] }) =>
    editTask(
      id,
      () => Edit.park(textOf(words)),
      (task) => `Parked ${task.id}.`,
    ),
})

const done = command({
  name: "done",
  args: "<id> [summary...]",
  summary: "Finish a task and archive it",
  details:
    "It tells you when the task's branch or repository still holds work that is on no remote.\nThe summary becomes a note, or a shared task's conclusion.",
  run: Effect.fnUntraced(function* ({ args: [typed = "", ...words] }) {
    const store = yield* Store
    const [{ id, shared }, summary] = [yield* store.get(typed), yield* attempt(() => textOf(words))]
    const finished = yield* store.edit(id, shared ? Move.close("done", summary) : Edit.finishWith(summary))
    const { task, notices } = yield* (yield* Teams).send(finished)
    const left = task.repo ? describeLeftBehind(task, yield* (yield* Scanner).scanOne(task.repo)) : []
    return { json: task, text: () => `Finished ${task.id}.`, notices: [...notices, ...left] }
  }),
})

const deleteTask = command({
  name: "delete",
  args: "<id>",
  summary: "Remove a task's file",
  flags: YES_FLAG,
  run: Effect.fnUntraced(function* ({ args: [id = ""], flags }) {
    const store = yield* Store
    if (!flags.yes) {
      const { title, id: fullId } = yield* store.get(id)
      yield* agreeTo(`This deletes "${title}" (${fullId}).`)
    }
    const task = yield* store.delete(id)
    return { json: task, text: () => `Deleted ${task.id}. \`ledge undo\` brings it back.` }
  }),
})

const merge = command({
  name: "merge",
  args: "<id> <duplicates...>",
  summary: "Fold other tasks into one",
  details:
    "Their items, notes and sessions move over, the rest goes under References, and their files are removed.",
  flags: YES_FLAG,
  run: Effect.fnUntraced(function* ({ args: [id = "", ...others], flags }) {
    const store = yield* Store
    if (!flags.yes) {
      const [kept, ...absorbed] = (yield* Effect.forEach([id, ...others], store.get)).map((task) => task.id)
      yield* agreeTo(`This folds ${absorbed.join(", ")} into ${kept}.`)
    }
    const result = yield* store.merge(id, others)
    return {
      json: result,
      text: () => `Merged ${count(result.merged.length, "task")} into ${result.task.id}.`,
    }
  }),
})

export const lifecycleCommands: ReadonlyArray<Command> = [add, start, park, done, deleteTask, merge]

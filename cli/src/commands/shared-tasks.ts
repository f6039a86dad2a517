import { Refused } from "@ledge/core/errors.ts"
import type { Store } from "@ledge/core/store/store.ts"
import { assignTask } from "@ledge/core/team/assign.ts"
import * as Move from "@ledge/core/team/moves.ts"
import { Teams } from "@ledge/core/team/teams.ts"
import * as Effect from "effect/Effect"
import { textOf } from "../arguments.ts"
import { type Command, command } from "../command.ts"
import { printMessage } from "../terminal/output.ts"
import { agreement, YES_FLAG } from "./agreement.ts"
import { editTask } from "./edit-task.ts"
import { LABEL_FLAGS, TO_FLAG } from "./team-flags.ts"

const share = command({
  name: "share",
  args: "<id>",
  summary: "Move a personal task to the team's ledger",
  details: "It shows what will be published, and asks. You stay its owner.",
  flags: { ...LABEL_FLAGS, ...TO_FLAG, ...YES_FLAG },
  run: Effect.fnUntraced(function* ({ args: [id = ""], flags }) {
    const [teams, labels] = [yield* Teams, { tags: flags.tag, category: flags.category }]
    const team = yield* teams.choose(flags.to, process.cwd())
    const preview = yield* teams.preview(team, id, labels)
    printMessage(`Everyone who can read ${team.name} will see this:\n\n${preview.text}`)
    if (!flags.yes) yield* agreement
    const { task, notices } = yield* teams.send(yield* teams.share(team, id, labels, preview))
    return { json: task, text: () => `Shared as ${task.id}.`, notices }
  }),
})

const claim = command({
  name: "claim",
  args: "<id>",
  summary: "Take a task from the pool",
  details: "A claim holds only once the remote has accepted it, so it needs the network.",
  run: ({ args: [id = ""] }) =>
    Effect.map(
      Teams.use((teams) => teams.commit(id, Move.claim)),
      (task) => ({ json: task, text: () => `${task.id} is yours.` }),
    ),
})

const release = command({
  name: "release",
  args: "<id>",
  summary: "Put your shared task back in the pool",
  run: ({ args: [id] }) =>
    editTask(
      id,
      () => Move.release,
      (task) => `${task.id} is back in the pool.`,
    ),
})

const assign = command({
  name: "assign",
  args: "<id> <who...>",
  summary: "Give a shared task to someone",
  details: "Who is their git name or email, the start of one that the ledger knows, or me.",
  run: ({ args: [id = "", ...who] }) =>
    Effect.map(assignTask(id, who.join(" ")), ({ task, notices }) => ({
      json: task,
      text: () => `${task.shared?.owner} has ${task.id}.`,
      notices,
    })),
})

const block = command({
  name: "block",
  args: "<id> <reason...>",
  summary: "Say why your shared task cannot go on",
  details: "You stay its owner. `ledge start` lifts the block.",
  run: ({ args: [id, ...words] }) =>
    editTask(
      id,
      () => Move.block(textOf(words)),
      (task) => `Blocked ${task.id}.`,
    ),
})

const cancel = command({
  name: "cancel",
  args: "<id> <reason...>",
  summary: "Close a shared task without doing it",
  run: ({ args: [id, ...words] }) =>
    editTask(
      id,
      () => Move.close("cancelled", textOf(words)),
      (task) => `Cancelled ${task.id}.`,
    ),
})

const label = command({
  name: "team label",
  args: "<id>",
  summary: "Set a shared task's tags or category",
  details: 'The tags given replace the others, and "" clears.',
  flags: LABEL_FLAGS,
  run: ({ args: [id], flags: { tag: tags, category } }) =>
    tags === undefined && category === undefined
      ? new Refused({ message: "Give --tag, --category or both." })
      : editTask(
          id,
          () => Move.label({ tags, category }),
          (task) => `Labelled ${task.id}.`,
        ),
})

const resolve = command({
  name: "team resolve",
  args: "<id>",
  summary: "Clear a shared task's conflict flag",
  details: "The version that lost stays in its notes.",
  run: ({ args: [id] }) =>
    editTask(
      id,
      () => Move.resolve,
      (task) => `${task.id} is no longer flagged.`,
    ),
})

export const sharedTaskCommands: ReadonlyArray<Command<Store | Teams>> = [
  share,
  claim,
  release,
  assign,
  block,
  cancel,
  label,
  resolve,
]

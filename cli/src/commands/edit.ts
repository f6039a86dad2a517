import { attempt, type Outcome, Refused } from "@ledge/core/errors.ts"
import { readText } from "@ledge/core/files.ts"
import { Store } from "@ledge/core/store/store.ts"
import { setDetails } from "@ledge/core/store/task/edits.ts"
import { parseTask } from "@ledge/core/store/task/parse.ts"
import * as Effect from "effect/Effect"
import { numberOf, textOf } from "../arguments.ts"
import { type Command, command, type Reply } from "../command.ts"
import { canAsk } from "../terminal/output.ts"
import { editTask } from "./edit-task.ts"
import { missingFolderNotice, repoOf } from "./lifecycle.ts"

/** `$EDITOR` is a command line by convention, so a shell reads it. The file goes in as data. */
const editorCommand = (platform: NodeJS.Platform, editor: string | undefined): Array<string> =>
  platform === "win32"
    ? ["cmd.exe", "/d", "/s", "/c", `"${editor ?? "notepad"} "%LEDGE_FILE%""`]
    : ["sh", "-c", `${editor ?? "vi"} "$LEDGE_FILE"`]

const editInEditor: (id: string) => Outcome<Reply, Store> = Effect.fnUntraced(function* (id) {
  const file = yield* (yield* Store).locate(id)
  const editor = process.env.VISUAL || process.env.EDITOR || undefined
  if (editor === undefined && !canAsk()) {
    return yield* new Refused({
      message: "There is no terminal to edit in. Give a flag such as --title, or set $EDITOR.",
    })
  }
  const task = yield* attempt(() => {
    const { success } = Bun.spawnSync(editorCommand(process.platform, editor), {
      stdio: ["inherit", "inherit", "inherit"],
      env: { ...process.env, LEDGE_FILE: file },
      windowsVerbatimArguments: true,
    })
    if (!success)
      throw new Refused({ message: `The editor (${editor ?? "the default one"}) failed. Check $EDITOR.` })
    return parseTask(readText(file) ?? "", file)
  })
  return { json: task, text: () => `${task.id} reads well.` }
})

export const edit: Command = command({
  name: "edit",
  args: "<id>",
  summary: "Change a task's details, or with no flag open it in $EDITOR",
  flags: {
    title: { value: "text", help: "rename it; the id stays" },
    requirement: { value: "text", help: "replace the requirement; - reads stdin" },
    repo: { value: "path", help: "its folder, or none" },
    branch: { value: "name", help: "its branch, or none" },
    order: { value: "number", help: "its place in its list, from 1" },
  },
  run: ({ args: [id = ""], flags: { title, requirement, repo, branch, order } }) => {
    if ([title, requirement, repo, branch, order].every((value) => value === undefined))
      return editInEditor(id)
    const folder = repo === undefined ? undefined : repoOf(repo)
    const change = (): ReturnType<typeof setDetails> =>
      setDetails({
        title,
        requirement: requirement && textOf([requirement]),
        repo: folder,
        branch: branch === "none" ? null : branch,
        order: order === undefined ? undefined : numberOf(order),
      })
    return Effect.map(
      editTask(id, change, (task) => `Updated ${task.id}.`),
      (reply) => ({ ...reply, notices: [...(reply.notices ?? []), ...missingFolderNotice(folder)] }),
    )
  },
})

import { existsSync } from "node:fs"
import { resolve } from "node:path"
import * as Schema from "effect/Schema"
import { absolutePath } from "../config/locations.ts"
import { INTENTS } from "../history/activity.ts"
import type { Task } from "../store/task/task.ts"
import { hasCommit } from "./repository.ts"
import { closestItem } from "./similarity.ts"

export const Answer = Schema.suspend(() =>
  Schema.Struct({
    taskId: Schema.NullOr(Schema.String),
    newTask: Schema.optional(Schema.Struct({ title: Schema.String, requirement: Schema.String })),
    plan: Schema.optional(Schema.Array(Schema.String)),
    checklistAdd: Schema.Array(Schema.String),
    checklistTick: Schema.Array(Schema.String),
    note: Schema.optional(
      Schema.Struct({ title: Schema.String, summary: Schema.String, body: Schema.String }),
    ),
    session: Schema.Struct({
      title: Schema.String,
      summary: Schema.String,
      intent: Schema.optional(Schema.Literals(INTENTS)),
    }),
    headline: Schema.optional(Schema.String),
    phase: Schema.optional(Schema.String),
  }),
)
export type Answer = typeof Answer.Type

/** What an answer is checked against. */
export interface Grounds {
  /** All that the model was shown. */
  readonly prompt: string
  readonly folder: string | undefined
}

const COMMIT_ID =
  /(?<![\w#/.-])(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{7,64}(?![\w-])|(?<=\bcommit )[0-9a-f]{7,64}\b/g
const FILE_NAME =
  /(?<![\w@:/.~-])(?:[~.]{0,2}\/)?(?:[\w@.-]+\/)*[\w-][\w.-]*\.(?:[cm]?[jt]sx?|py|rs|go|rb|java|kt|swift|cpp|cs|php|sql|sh|md|json|ya?ml|toml|css|html|vue|svelte)\b/g
/** Such as Node.js, which only looks like a file. */
const PRODUCT_NAME = /^[A-Z]\w+\.js$/

const textsIn = (value: unknown): Array<string> =>
  typeof value === "string" ? [value] : Object.values(value ?? {}).flatMap(textsIn)

/** The first commit or file that the texts name, and that was neither shown nor exists. */
export const inventionIn = (texts: unknown, { prompt, folder }: Grounds): string | undefined => {
  const text = textsIn(texts).join("\n")
  const commit = text
    .match(COMMIT_ID)
    ?.find((sha) => !prompt.includes(sha) && !(folder && hasCommit(folder, sha)))
  if (commit) return `it names a commit that does not exist, ${commit}`
  const exists = (file: string): boolean =>
    existsSync(file.startsWith("~") ? absolutePath(file) : resolve(folder ?? "/", file))
  const file = text
    .match(FILE_NAME)
    ?.find((name) => !PRODUCT_NAME.test(name) && !prompt.includes(name.replace(/^\.\//, "")) && !exists(name))
  return file && `it names a file that does not exist, ${file}`
}

/** Why an answer cannot be trusted, if it cannot. */
export const faultIn = (
  answer: Answer,
  offered: ReadonlyArray<Task>,
  grounds: Grounds,
): string | undefined => {
  const task = offered.find(({ id }) => id === answer.taskId)
  if (answer.taskId !== null && task === undefined) return "it names a task that was not offered"
  if (answer.session.title.trim() === "") return "it gives the session no title"
  const items = [...(task?.checklist.map(({ text }) => text) ?? []), ...answer.checklistAdd]
  if (answer.checklistTick.some((text) => closestItem(text, items) < 0))
    return "it ticks an item that does not exist"
  return inventionIn(answer, grounds)
}

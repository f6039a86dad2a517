import { existsSync } from "node:fs"
import { basename, dirname, join } from "node:path"
import { type Day, dayOf } from "../../calendar.ts"
import type { Paths } from "../../config/paths.ts"
import { NotFound, Refused } from "../../errors.ts"
import { readText } from "../../files.ts"
import { asShared, notShared } from "../../team/shared-edit.ts"
import { fold } from "../../text.ts"
import type { FileChange } from "../changes.ts"
import type { Write, WriteContext } from "../journal.ts"
import type { Listing } from "./catalog.ts"
import { detailsPatch, type TaskDetails, type TaskEdit, withSession } from "./edits.ts"
import { findTask } from "./find.ts"
import { freeId, parseFileName, slugify } from "./identity.ts"
import { type ParsedTask, parseTaskFile, toTask } from "./parse.ts"
import { formatNewTask, patchTask } from "./patch.ts"
import { type Status, type Task, type TaskFields, type TaskHead, UNORDERED, withStatus } from "./task.ts"

/** The store as it is under the lock. */
export interface LockedStore extends WriteContext {
  readonly paths: Paths
  readonly listing: Listing
}

export interface NewTask extends Omit<TaskDetails, "order"> {
  readonly title: string
  readonly status?: Exclude<Status, "done"> | undefined
  readonly planned?: Day | undefined
  readonly sessions?: ReadonlyArray<string> | undefined
  /** Further frontmatter. */
  readonly meta?: Readonly<Record<string, string>> | undefined
}

export const openTask = ({ id, file }: TaskHead): ParsedTask => {
  const text = readText(file)
  if (text === undefined) throw new NotFound({ message: `The file of ${id} was just removed.` })
  return parseTaskFile(text, file)
}

/** Numbers a list from 1, skipping `gap`. Its tasks were not worked on, so `updated` stays. */
const renumber = (list: ReadonlyArray<TaskHead>, gap = Infinity): Array<FileChange> =>
  list.flatMap((head, index) => {
    const order = index + (index + 1 >= gap ? 2 : 1)
    if (head.order === order) return []
    try {
      const parsed = openTask(head)
      return {
        file: head.file,
        before: parsed.document.text,
        after: patchTask(parsed, { order }).text,
        incidental: true,
      }
    } catch {
      // Gaps and ties are harmless, so one odd file does not block a change to another.
      return []
    }
  })

const destinationOf = (paths: Paths, task: TaskFields): string | undefined => {
  const folder = task.status === "done" ? paths.archive : paths.tasks
  if (dirname(task.file) === folder) return undefined
  const ownName = parseFileName(task.file).id === task.id ? task.id : slugify(task.id)
  // With both names taken the file stays where it is: the status outranks the folder.
  return [basename(task.file), `${dayOf(task.created)}-${ownName}.md`]
    .map((name) => join(folder, name))
    .find((file) => !existsSync(file))
}

export const planAdd = ({ paths, listing, now, author }: LockedStore, input: NewTask): Write<Task> => {
  const status = input.status ?? "current"
  const { title = "", requirement = "", repo, branch } = detailsPatch(input)
  const fileOf = (id: string): string => join(paths.tasks, `${dayOf(now)}-${id}.md`)
  const taken = new Set([...listing.tasks, ...listing.others, ...listing.problems].map(({ id }) => fold(id)))
  const id = freeId(title, (candidate) => taken.has(fold(candidate)) || existsSync(fileOf(candidate)))
  const fields: TaskFields = {
    id,
    title,
    status,
    order: (withStatus(listing.tasks, status).at(-1)?.order ?? 0) + 1,
    repo,
    branch,
    planned: input.planned,
    sessions: input.sessions ?? (author.sessionId ? [author.sessionId] : []),
    created: now,
    updated: now,
    meta: input.meta,
    file: fileOf(id),
  }
  const { text, task } = formatNewTask(fields, { requirement })
  return {
    summary: `add ${id}`,
    changes: [{ file: task.file, before: undefined, after: text }],
    result: task,
  }
}

export const planEdit = (
  { paths, listing, now, author }: LockedStore,
  typedId: string,
  edit: TaskEdit,
): Write<Task> => {
  const head = findTask(listing, typedId)
  if (edit.move && !head.shared) throw notShared(head.id)
  const parsed = openTask(head)
  const before = toTask(parsed)
  const patch = edit.apply(before, dayOf(now), parsed.document)
  const status = patch.status ?? before.status
  if (patch.order !== undefined && status === "done") {
    throw new Refused({ message: `${head.id} is done, so it has no place in a list. Start it first.` })
  }

  const others = listing.tasks.filter((task) => task !== head)
  const joined = withStatus(others, status)
  const place = patch.order === undefined ? undefined : Math.max(1, Math.min(patch.order, joined.length + 1))
  const renumbered = [
    ...(place === undefined ? [] : renumber(joined, place)),
    ...(status === before.status || before.status === "done"
      ? []
      : renumber(withStatus(others, before.status))),
  ]

  const asked: Task = { ...before, ...patch, order: place ?? before.order }
  const meant = author.sessionId ? { ...asked, sessions: withSession(asked, author.sessionId) } : asked
  const patched = Bun.deepEquals(meant, before)
    ? { text: parsed.document.text, task: before }
    : patchTask(parsed, { ...meant, updated: now }, edit.typedItems)
  const { text, task } = head.shared
    ? asShared(parsed, patched, edit, listing, head.shared.team, now)
    : patched
  const moveTo = patch.status && !head.shared ? destinationOf(paths, task) : undefined
  return {
    summary: `${edit.verb} ${head.id}`,
    changes: [{ file: head.file, before: parsed.document.text, after: text, moveTo }, ...renumbered],
    result: { ...task, order: task.order === UNORDERED ? head.order : task.order, file: moveTo ?? task.file },
  }
}

/** Removes tasks and closes the gaps that they leave. */
export const removalOf = (listing: Listing, removed: ReadonlyArray<ParsedTask>): Array<FileChange> => {
  const ids = new Set(removed.map(({ fields }) => fields.id))
  const shared = [...listing.tasks, ...listing.others].find((task) => task.shared && ids.has(task.id))
  if (shared)
    throw new Refused({
      message: `${shared.id} is shared, so it cannot be removed. Close it with \`ledge cancel\`.`,
    })
  const remaining = listing.tasks.filter(({ id }) => !ids.has(id))
  const statuses = new Set(removed.map(({ fields }) => fields.status).filter((status) => status !== "done"))
  return [
    ...removed.map(({ fields, document }) => ({
      file: fields.file,
      before: document.text,
      after: undefined,
    })),
    ...[...statuses].flatMap((status) => renumber(withStatus(remaining, status))),
  ]
}

export const planDelete = ({ listing }: LockedStore, typedId: string): Write<Task> => {
  const head = findTask(listing, typedId)
  const parsed = openTask(head)
  const result = { ...toTask(parsed), order: head.order }
  return { summary: `delete ${head.id}`, changes: removalOf(listing, [parsed]), result }
}

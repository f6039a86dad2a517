import { join, sep } from "node:path"
import { version } from "../../../../package.json"
import { userHome } from "../../config/locations.ts"
import type { Paths } from "../../config/paths.ts"
import { type Problem, Unreadable } from "../../errors.ts"
import { hashText, listFolder, readCache, readText, statIfPresent, writeCache } from "../../files.ts"
import { copiesFolder, type Membership, readMemberships } from "../../team/membership.ts"
import { isSamePerson } from "../../team/person.ts"
import { sharedFields, sharedTask } from "../../team/sharing.ts"
import { clip } from "../../text.ts"
import { messageOf } from "../../thrown.ts"
import { readDocument } from "../markdown/document.ts"
import { parseFileName } from "./identity.ts"
import { parseTask, parseTaskFile } from "./parse.ts"
import { parseBody } from "./parse-body.ts"
import {
  byOrder,
  progressOf,
  type Status,
  type Task,
  type TaskFields,
  type TaskHead,
  UNORDERED,
} from "./task.ts"

/** A broken file keeps its id, so that nothing new can take it. */
export interface TaskProblem extends Problem {
  readonly id: string
}

export interface Listing {
  /** The person's own, shared ones included, in list order. */
  readonly tasks: ReadonlyArray<TaskHead>
  /** Shared tasks that are someone else's, or nobody's. */
  readonly others: ReadonlyArray<TaskHead>
  readonly teams: ReadonlyArray<Membership>
  readonly problems: ReadonlyArray<TaskProblem>
}

export interface Catalog {
  /** Looks at every file, and reads those that changed. */
  list(): Listing
  /** The whole task, or `undefined` when its file has gone or `wanted` rejects its text. */
  load(head: TaskHead, wanted?: (text: string, head: TaskFields) => boolean): Task | undefined
}

interface Entry {
  /** Empty while the file is so fresh that another edit could get the same timestamps. */
  readonly stamp: string
  readonly hash: string
  readonly head?: TaskHead
  readonly problem?: TaskProblem
}

interface CacheFile {
  readonly key: string
  readonly entries: ReadonlyArray<Entry>
}

/** The coarsest timestamps of any common file system. */
const SETTLE_MILLISECONDS = 2000
const MAX_NEXT_CHARACTERS = 300
/** Raise this when an entry gains a field, or a file comes to be read differently. */
const CACHE_LAYOUT = 5

const isTaskFile = (name: string): boolean => /^[^.].*\.md$/is.test(name)

const toProblem = (error: unknown, file: string, text = ""): TaskProblem => ({
  ...(error instanceof Unreadable ? error.problem : { file, line: 1, cause: messageOf(error) }),
  id: /^id:[ \t]*["']?([^\s"']+)/im.exec(text)?.[1] ?? parseFileName(file).id,
})

const readEntry = (
  file: string,
  stamp: string,
  text: string,
  hash: string,
  team: string | undefined,
): Entry => {
  try {
    const parsed = parseTaskFile(text, file)
    const fields = team === undefined ? parsed.fields : sharedFields(parsed, team)
    const { next, ...counts } = progressOf(parsed.body)
    const progress = { ...counts, next: next && clip(next, MAX_NEXT_CHARACTERS) }
    return { stamp, hash, head: { ...fields, progress } }
  } catch (error) {
    return { stamp, hash, problem: toProblem(error, file, text) }
  }
}

/** The entry for a file as it is now: `known` itself when nothing changed. */
const refreshEntry = (
  file: string,
  known: Entry | undefined,
  settledBefore: number,
  team: string | undefined,
): Entry | undefined => {
  try {
    const stats = statIfPresent(file)
    if (stats === undefined) return undefined
    // The change time cannot be set by a program, so it catches edits that keep the size and mtime.
    const isSettled = stats.ctimeMs < settledBefore
    const stamp = isSettled ? `${stats.ino}:${stats.size}:${Math.trunc(stats.ctimeMs)}` : ""
    if (isSettled && known?.stamp === stamp) return known
    const text = readText(file)
    if (text === undefined) return undefined
    const hash = hashText(text)
    if (known?.hash !== hash) return readEntry(file, stamp, text, hash, team)
    return known.stamp === stamp ? known : { ...known, stamp }
  } catch (error) {
    return { stamp: "", hash: "", problem: toProblem(error, file) }
  }
}

const duplicateOf = (head: TaskHead, firstFile: string): TaskProblem => {
  const lines = readDocument(readText(head.file) ?? "").lines
  return {
    // A teammate's file must not put one of the person's own out of reach.
    id: head.shared ? `${head.shared.team}/${head.id}` : head.id,
    file: head.file,
    line: Math.max(1, lines.findIndex((line) => /^\s*id\s*:/i.test(line)) + 1),
    cause: `the id "${head.id}" is also used by ${firstFile}; change one of them`,
  }
}

const toListing = (entries: Iterable<Entry>, teams: ReadonlyArray<Membership>): Listing => {
  const byId = new Map<string, TaskHead>()
  const [own, others]: [Array<TaskHead>, Array<TaskHead>] = [[], []]
  const isOwn = ({ shared }: TaskHead): boolean =>
    shared === undefined ||
    teams.some(({ name, me }) => name === shared.team && isSamePerson(shared.owner, me))
  const problems: Array<TaskProblem> = []
  for (const { head, problem } of entries) {
    if (problem) problems.push(problem)
    if (head === undefined) continue
    const first = byId.get(head.id)
    if (first) problems.push(duplicateOf(head, first.file))
    else byId.set(head.id, head)
  }
  for (const head of byId.values()) (isOwn(head) ? own : others).push(head)
  const lastOrder: Record<Status, number> = { current: 0, backlog: 0, done: 0 }
  const tasks = own.sort(byOrder).map((head) => {
    const placed = head.order === UNORDERED ? { ...head, order: lastOrder[head.status] + 1 } : head
    lastOrder[head.status] = placed.order
    return placed
  })
  return { tasks, others, teams, problems }
}

export const openCatalog = (paths: Paths): Catalog => {
  const cacheFile = join(paths.cache, "tasks.json")
  const key = `${version} ${CACHE_LAYOUT} ${userHome()}`
  let entries: Map<string, Entry> | undefined

  const cachedEntries = (): Map<string, Entry> => {
    const cache = readCache<CacheFile>(cacheFile)
    const cached = cache?.key === key ? cache.entries : []
    return new Map(cached.map((entry: Entry) => [(entry.head ?? entry.problem)?.file ?? "", entry]))
  }

  const list = (): Listing => {
    const known = entries ?? cachedEntries()
    const settledBefore = Date.now() - SETTLE_MILLISECONDS
    let hasChanged = false
    entries = new Map()
    const teams = readMemberships(paths)
    const folders: Array<readonly [folder: string, team?: string]> = [
      [paths.tasks],
      [paths.archive],
      ...teams.map(({ name }) => [copiesFolder(paths, name), name] as const),
    ]
    for (const [folder, team] of folders) {
      for (const name of listFolder(folder).filter(isTaskFile)) {
        const file = folder + sep + name
        const before = known.get(file)
        const entry = refreshEntry(file, before, settledBefore, team)
        if (entry) entries.set(file, entry)
        hasChanged ||= entry !== before
      }
    }
    if (hasChanged || entries.size !== known.size)
      writeCache(cacheFile, { key, entries: [...entries.values()] })
    return toListing(entries.values(), teams)
  }

  const load: Catalog["load"] = ({ progress: _, ...fields }, wanted) => {
    const text = readText(fields.file)
    if (text === undefined || wanted?.(text, fields) === false) return undefined
    if (fields.shared)
      return { ...sharedTask(parseTaskFile(text, fields.file), fields.shared.team), order: fields.order }
    const entry = entries?.get(fields.file)
    const isListed = entry?.hash === hashText(text) && entry.head?.updated === fields.updated
    return isListed ? { ...fields, ...parseBody(readDocument(text)) } : parseTask(text, fields.file)
  }

  return { list, load }
}

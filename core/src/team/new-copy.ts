import { join } from "node:path"
import { withTilde } from "../config/locations.ts"
import { Refused } from "../errors.ts"
import type { Write } from "../store/journal.ts"
import { readDocument } from "../store/markdown/document.ts"
import { detailsPatch } from "../store/task/edits.ts"
import { findTask } from "../store/task/find.ts"
import { slugify } from "../store/task/identity.ts"
import { parseTask } from "../store/task/parse.ts"
import { formatNewTask } from "../store/task/patch.ts"
import { UNORDERED } from "../store/task/task.ts"
import { type LockedStore, type NewTask, openTask, removalOf } from "../store/task/writes.ts"
import { digestOf, type Fields, publicText, withFields } from "./copy.ts"
import { copiesFolder, type Membership } from "./membership.ts"
import { type Labels, labelFields } from "./moves.ts"
import { formatLogLine, logLinesOf, withLog } from "./task-log.ts"

export interface Copy {
  readonly id: string
  readonly file: string
  readonly text: string
}

/** What the person was shown before they agreed to share a task. */
export interface Previewed {
  readonly id: string
  /** Of what the personal task then held. */
  readonly digest: string
}

/** Forty random bits, so that no two machines pick the same. */
const sharedId = (words: string): string =>
  `${slugify(words)}-${Buffer.from(crypto.getRandomValues(new Uint8Array(5)))
    .readUIntBE(0, 5)
    .toString(32)
    .padStart(8, "0")}`

const copyOf = (
  { paths, now }: LockedStore,
  team: Membership,
  id: string,
  source: string,
  fields: Fields,
): Copy => {
  const file = join(copiesFolder(paths, team.name), `${id}.md`)
  const opened = formatLogLine({ at: now, who: team.me, what: "opened" })
  const text = withLog(withFields(source, file, { ...fields, id, synced: undefined }), [
    ...logLinesOf(readDocument(source)),
    opened,
  ])
  parseTask(text, file)
  return { id, file, text }
}

export const planOpen = (store: LockedStore, team: Membership, input: NewTask & Labels): Write<Copy> => {
  const { title = "", requirement = "", branch } = detailsPatch(input)
  const [id, { now }] = [sharedId(title), store]
  const fields = {
    id,
    title,
    branch,
    status: "backlog",
    order: UNORDERED,
    sessions: [],
    created: now,
    updated: now,
    file: `${id}.md`,
  } as const
  const repo = team.repo ?? input.repo
  const local = { order: undefined, repo: repo ? withTilde(repo) : undefined, planned: input.planned }
  const copy = copyOf(store, team, id, formatNewTask(fields, { requirement }).text, {
    ...local,
    ...labelFields(input),
  })
  return {
    summary: `add ${id}`,
    changes: [{ file: copy.file, before: undefined, after: copy.text }],
    result: copy,
  }
}

/** The personal task's old id is the start of its new one, so it still finds it. */
export const planShare = (
  store: LockedStore,
  team: Membership,
  typedId: string,
  labels: Labels,
  previewed?: Previewed,
): Write<Copy & Previewed> => {
  const head = findTask(store.listing, typedId)
  if (head.shared) throw new Refused({ message: `${head.id} is shared already.` })
  if (head.status === "done") throw new Refused({ message: `${head.id} is done. Start it first.` })
  const parsed = openTask(head)
  const digest = digestOf(publicText(parsed.document.text, head.file))
  const id = previewed?.id ?? sharedId(head.id)
  if (previewed && (previewed.digest !== digest || id.replace(/-[0-9a-v]{8}$/, "") !== slugify(head.id)))
    throw new Refused({ message: `${head.id} changed after that preview. Nothing was shared; look again.` })
  const { title, status, created, repo = team.repo } = parsed.fields
  // These may have come from the file's name or folder, which it is about to lose.
  const fields = {
    title,
    status,
    created,
    repo: repo && withTilde(repo),
    owner: team.me,
    ...labelFields(labels),
  }
  const copy = copyOf(store, team, id, parsed.document.text, fields)
  return {
    summary: `share ${head.id}`,
    changes: [
      { file: copy.file, before: undefined, after: copy.text },
      ...removalOf(store.listing, [parsed]),
    ],
    result: { ...copy, digest },
  }
}

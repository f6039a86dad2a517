import * as Effect from "effect/Effect"
import { now as currentTime } from "../calendar.ts"
import type { Paths } from "../config/paths.ts"
import { attempt, type Outcome, SystemFailure } from "../errors.ts"
import { withLock } from "../store/lock.ts"
import type { Listing } from "../store/task/catalog.ts"
import type { TaskEdit } from "../store/task/edits.ts"
import { parseTaskFile } from "../store/task/parse.ts"
import type { TaskHead } from "../store/task/task.ts"
import { openTask, planEdit } from "../store/task/writes.ts"
import { count } from "../text.ts"
import type { Clone, LedgerFile, Upload } from "./clone.ts"
import { publicText, syncMarkOf } from "./copy.ts"
import type { Membership } from "./membership.ts"
import { idOfCopy, ledgerPath, type Puller, pull, takeIn, tasksAmong } from "./pull.ts"
import { formatLogLine, logLinesOf, parseLogLine, withLog } from "./task-log.ts"

export interface Exchange {
  readonly paths: Paths
  readonly team: Membership
  readonly clone: Clone
  readonly list: Outcome<Listing>
  /** Without this it first tries to push on what it last fetched, which saves a round trip unless someone came between. */
  readonly fetchesFirst: boolean
  /** An edit that holds only once its push is accepted, and is decided anew after each fetch. */
  readonly intent?: { readonly id: string; readonly edit: TaskEdit } | undefined
}

export interface Exchanged {
  readonly received: number
  readonly sent: number
  readonly problems: ReadonlyArray<string>
}

interface Outgoing {
  readonly id: string
  readonly file: string
  readonly path: string
  /** The copy's public text when it was picked up, and what is sent for it. */
  readonly base: string
  readonly text: string
}

const MAX_ROUNDS = 25
const LONGEST_PAUSE_MILLISECONDS = 400

const README: Upload = {
  path: "ledger/README.md",
  text: "# Shared tasks\n\nLedge keeps this team's tasks here, one Markdown file each. Run `ledge team init` in a clone to join.\n",
}

export const copiesIn = ({ tasks, others }: Listing, { name }: Pick<Membership, "name">): Array<TaskHead> =>
  [...tasks, ...others].filter(({ shared }) => shared?.team === name)

const outgoingOf = (
  { paths, team, now }: Puller,
  listing: Listing,
  head: TaskHead,
  edit: TaskEdit | undefined,
): Outgoing => {
  const [copy, id, { file }] = [openTask(head), idOfCopy(head.file), head]
  const planned =
    edit && planEdit({ paths, listing, now, author: { name: "you" } }, head.id, edit).changes[0]?.after
  const edited = planned === undefined ? copy : parseTaskFile(planned, file)
  const log = logLinesOf(edited.document)
  // A change made in an editor has no line in the Log yet.
  const isLogged = log.length > (syncMarkOf(copy)?.logLength ?? 0) || !head.shared?.isUnsent
  const text = isLogged
    ? edited.document.text
    : withLog(edited.document.text, [...log, formatLogLine({ at: now, who: team.me, what: "edited" })])
  return {
    id,
    file,
    path: ledgerPath(id, edited.fields.status === "done"),
    base: publicText(copy.document.text, file),
    text: publicText(text, file),
  }
}

const commitMessageOf = (outgoing: ReadonlyArray<Outgoing>): string => {
  const [only] = outgoing
  if (only === undefined) return "Start the ledger"
  const what = parseLogLine(only.text.trimEnd().split("\n").at(-1) ?? "")?.what.split(/[ :]/)[0]
  return outgoing.length > 1 ? `Update ${count(outgoing.length, "task")}` : `${only.id}: ${what ?? "edited"}`
}

const uploadsOf = (
  outgoing: ReadonlyArray<Outgoing>,
  ledger: ReadonlyMap<string, LedgerFile> | undefined,
): Array<Upload> => [
  ...outgoing,
  ...outgoing.flatMap(({ id, path }) => {
    const earlier = ledger?.get(id)?.path ?? path
    return earlier === path ? [] : { path: earlier, text: undefined }
  }),
  ...(ledger ? [] : [README]),
]

/** Takes in the ledger as last fetched, and sends what is unsent. `sent` is `undefined` when another push came first. */
const round = Effect.fnUntraced(function* ({ paths, team, clone, list, intent }: Exchange) {
  const puller: Puller = { paths, team, now: yield* currentTime }
  const files = yield* attempt(clone.files)
  const ledger = files && tasksAmong(files)
  const before = yield* list
  const { changed, held } = ledger
    ? yield* withLock(paths.lock, () => pull(puller, clone, ledger, copiesIn(before, team)))
    : { changed: 0, held: new Map<string, string>() }
  const problems = [...held.values()]
  if (intent && held.has(intent.id)) return yield* new SystemFailure({ message: held.get(intent.id) ?? "" })

  const listing = changed > 0 ? yield* list : before
  const heads = copiesIn(listing, team).filter(
    ({ id, file, shared }) => (!ledger || shared?.isUnsent || id === intent?.id) && !held.has(idOfCopy(file)),
  )
  const outgoing = yield* attempt(() =>
    heads.map((head) => outgoingOf(puller, listing, head, head.id === intent?.id ? intent.edit : undefined)),
  )
  if (intent && !heads.some(({ id }) => id === intent.id))
    return yield* new SystemFailure({ message: `${intent.id} is no longer in the ledger` })
  if (outgoing.length === 0 && ledger) return { changed, problems, sent: 0 }

  const blobs = yield* clone.push(
    uploadsOf(outgoing, ledger),
    commitMessageOf(outgoing),
    ledger === undefined,
  )
  if (blobs === undefined) return { changed, problems, sent: undefined }
  yield* withLock(paths.lock, () => {
    for (const [index, { base, ...sent }] of outgoing.entries())
      takeIn(puller, { ...sent, blob: blobs[index] ?? "" }, () => base)
  })
  return { changed, problems, sent: outgoing.length }
})

/** Brings this machine and the ledger level, never by force. Call it under the team's lock. */
export const exchange: (request: Exchange) => Outcome<Exchanged> = Effect.fnUntraced(function* (request) {
  let received = 0
  for (let n = 0; n < MAX_ROUNDS; n++) {
    const isFresh = n > 0 || request.fetchesFirst
    if (isFresh) yield* request.clone.fetch
    // What was refused on old news may be allowed on new.
    const result = yield* round(request).pipe(
      Effect.catchTag("Refused", (refusal) => (isFresh ? Effect.fail(refusal) : Effect.undefined)),
    )
    received += result?.changed ?? 0
    if (result?.sent !== undefined) return { received, sent: result.sent, problems: result.problems }
    yield* Effect.sleep(Math.random() * Math.min(25 * n, LONGEST_PAUSE_MILLISECONDS))
  }
  return yield* new SystemFailure({ message: `the remote rejected ${MAX_ROUNDS} pushes in a row` })
})

import * as Effect from "effect/Effect"
import { agentOfTranscript } from "../agents/identity.ts"
import { Home } from "../config/home.ts"
import { withTilde } from "../config/locations.ts"
import type { Paths } from "../config/paths.ts"
import { attempt, attemptAsync, NotFound, type Outcome, Refused } from "../errors.ts"
import { statIfPresent } from "../files.ts"
import { History } from "../history/history.ts"
import { workingCheckout } from "../scanner/checkout.ts"
import { matchSessionId } from "../store/session-id.ts"
import { readSession } from "../store/session-record.ts"
import { changedNames, diffOf, whyMissing } from "./changes.ts"
import { isOfTurn, lineIds, linesOf, type Mark, marksOf } from "./marks.ts"
import type { Diff, Restoration, TurnDiff } from "./records.ts"
import { restore, type Target } from "./restore.ts"
import { snapshotsOf, type TurnSnapshots } from "./turns.ts"

// What the CLI and the panel ask of snapshots.

export interface RestoreRequest {
  readonly id: string
  readonly turn?: number | undefined
  readonly moment: "before" | "after"
  /** Only the files that the turn changed. */
  readonly isChangedOnly: boolean
  readonly paths?: ReadonlyArray<string>
  readonly isPreview: boolean
}

/** In a checkout it is never another's session, since a restore would then change files elsewhere. */
const latestLine = (paths: Paths, here: string | undefined): string | undefined =>
  linesOf(paths).findLast(({ marks }) =>
    marks.some((mark) => isOfTurn(mark) && mark.folder === (here ?? mark.folder)),
  )?.id

const findLine = (paths: Paths, typed: string): string => {
  const here = typed === "latest" ? workingCheckout() : undefined
  const found = typed === "latest" ? latestLine(paths, here) : matchSessionId(lineIds(paths), typed)
  if (found) return found
  const what = typed === "latest" ? `a session${here ? ` in ${withTilde(here)}` : ""}` : `"${typed}"`
  throw new NotFound({
    message: `There are no snapshots of ${what}. \`ledge snapshots list\` shows those kept, and whether they are on.`,
  })
}

/** The line that a typed id means, with its transcript read to the end, since that numbers the turns. */
export const resolveLine: (typed: string) => Outcome<string, Home | History> = Effect.fnUntraced(
  function* (typed) {
    const paths = yield* Home
    const id = yield* attempt(() => findLine(paths, typed))
    const path = readSession(paths, id)?.transcriptPath
    if (path && statIfPresent(path)?.isFile())
      yield* (yield* History).follow({ path, agent: agentOfTranscript(path) })
    return id
  },
)

const turnOf = (paths: Paths, id: string, n: number): TurnSnapshots => {
  const turns = snapshotsOf(paths, id)
  const found = turns.find(({ turn }) => turn === n)
  if (found) return found
  const others = turns.length > 0 ? ` These have: ${turns.map(({ turn }) => turn).join(", ")}.` : ""
  throw new NotFound({ message: `Turn ${n} has no snapshots.${others}` })
}

/** One turn, or the whole session. */
export const sessionDiff = (paths: Paths, id: string, turn: number | undefined): Outcome<Diff> =>
  attemptAsync(async () =>
    diffOf(paths, id, turn === undefined ? snapshotsOf(paths, id) : [turnOf(paths, id, turn)]),
  )

/** `null` for a turn without snapshots. */
export const turnDiff = (paths: Paths, id: string, n: number): Outcome<TurnDiff | null> =>
  attemptAsync(async () => {
    const found = snapshotsOf(paths, id).find(({ turn }) => turn === n)
    if (found === undefined) return null
    return { ...(await diffOf(paths, id, [found])), hasBefore: !!found.before, hasAfter: !!found.after }
  })

const targetOf = async (
  paths: Paths,
  { id, turn, moment, isChangedOnly }: RestoreRequest,
): Promise<Target & Pick<Mark, "at">> => {
  const [first] = marksOf(paths, id)
  if (first && !isOfTurn(first)) {
    if (first.commit) return { ...first, commit: first.commit, isUndo: first.moment === "restore" }
    throw new NotFound({ message: `That snapshot is missing: ${whyMissing(first)}.` })
  }
  if (turn === undefined) {
    const turns = snapshotsOf(paths, id).map((found) => found.turn)
    throw new Refused({
      message: `Say which turn, as in --turn ${turns.at(-1) ?? 1}. These have snapshots: ${turns.join(", ")}.`,
    })
  }
  const found = turnOf(paths, id, turn)
  const mark = moment === "before" ? found.opening : found.closing
  if (!mark?.commit)
    throw new NotFound({ message: `The snapshot ${moment} turn ${turn} is missing: ${whyMissing(mark)}.` })
  return { ...mark, commit: mark.commit, files: isChangedOnly ? await changedNames(paths, found) : undefined }
}

export const restoreLine = (paths: Paths, request: RestoreRequest): Outcome<Restoration> =>
  attemptAsync(async () => {
    const target = await targetOf(paths, request)
    const done = await restore(paths, target, request.paths ?? [], request.isPreview)
    const isLater = (mark: Mark): boolean =>
      isOfTurn(mark) && mark.folder === target.folder && mark.at > target.at
    const caveats = (done.files.length > 0 ? linesOf(paths) : [])
      .filter(({ id, marks }) => id !== request.id && marks.some(isLater))
      .map(({ id }) => `Session ${id} has worked in this checkout since, so its changes may go too.`)
    return { ...done, caveats }
  })

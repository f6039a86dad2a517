import { existsSync } from "node:fs"
import { basename } from "node:path"
import { Config } from "@ledge/core/config/config.ts"
import { absolutePath, canonicalPath, withTilde } from "@ledge/core/config/locations.ts"
import type { CoreServices } from "@ledge/core/core.ts"
import { attempt, NotFound, type Outcome, Refused } from "@ledge/core/errors.ts"
import { enclosingCheckout } from "@ledge/core/scanner/checkout.ts"
import { isMissingRoot } from "@ledge/core/scanner/discover.ts"
import { Dismissals } from "@ledge/core/scanner/dismissals.ts"
import type { Finding, RepoStatus, Scan } from "@ledge/core/scanner/pending.ts"
import { foldersOf, rowsOf } from "@ledge/core/scanner/pending-work.ts"
import { Scanner } from "@ledge/core/scanner/scanner.ts"
import { Store } from "@ledge/core/store/store.ts"
import type { TaskHead } from "@ledge/core/store/task/task.ts"
import { joinParagraphs } from "@ledge/core/text.ts"
import { describeFinding } from "@ledge/core/views/findings.ts"
import { isPending, type PendingRow } from "@ledge/core/views/pending.ts"
import * as Effect from "effect/Effect"
import { type Command, command } from "../command.ts"
import { mergedScript, pendingDetails, pendingTable } from "../render/pending.ts"
import { isTerminal, progressLine } from "../terminal/output.ts"

const PROGRESS = "Scanning repositories"

/** These commands answer only about repositories, so a broken config.json stops them. */
const beforeScan: Outcome<ReadonlyArray<TaskHead>, CoreServices> = Effect.gen(function* () {
  yield* (yield* Scanner).prepare
  yield* (yield* Config).settings
  return (yield* (yield* Store).list).tasks
})

const scanEverything: Outcome<{ readonly scan: Scan; readonly rows: Array<PendingRow> }, CoreServices> =
  Effect.gen(function* () {
    const tasks = yield* beforeScan
    const scan = yield* (yield* Scanner).scan(foldersOf(tasks), progressLine(PROGRESS))
    return { scan, rows: yield* rowsOf(scan, tasks) }
  })

const scan = command({
  name: "scan",
  summary: "Print pending work as JSON, one row a checkout",
  flags: {
    merged: { help: "list the branches and worktrees that are safe to delete instead" },
    all: { help: "include checkouts whose findings are all dismissed" },
    raw: { help: "print the bare scan, with its time and without tasks or dismissals" },
  },
  run: Effect.fnUntraced(function* ({ flags }) {
    if (flags.raw)
      return { json: yield* (yield* Scanner).scan(foldersOf((yield* (yield* Store).list).tasks)) }
    if (!flags.merged)
      return { json: (yield* scanEverything).rows.filter((row) => flags.all || isPending(row)) }
    const tasks = yield* beforeScan
    const merged = yield* (yield* Scanner).merged(foldersOf(tasks), progressLine(PROGRESS))
    return {
      json: merged,
      text: isTerminal ? () => mergedScript(merged) || "No merged branches to delete." : undefined,
    }
  }),
})

/** Says where the scan looked, since the answer holds for no other place. */
const allClear = ({ checked }: Scan, roots: ReadonlyArray<string>): string => {
  const places = roots.map((root) => (isMissingRoot(root) ? `${root} (missing)` : root)).join(", ")
  const where = places && ` under ${places}`
  if (checked === 0) return `No repositories found${where}. \`ledge setup\` looks for your code.`
  return roots.some(isMissingRoot) ? `Nothing is pending${where}.` : "Nothing exists only on this machine."
}

const pending = command({
  name: "pending",
  summary: "Show the files, commits and stashes that exist only on this machine",
  flags: { all: { help: "include older and dismissed work" } },
  run: Effect.fnUntraced(function* ({ flags }) {
    const { scan, rows } = yield* scanEverything
    const { roots } = yield* (yield* Config).settings
    const isShown = (row: PendingRow): boolean => flags.all === true || (isPending(row) && !row.older)
    return {
      json: rows.filter((row) => flags.all || isPending(row)),
      text: () =>
        joinParagraphs(
          pendingDetails(rows.filter(isShown)),
          pendingTable(rows.filter((row) => !isShown(row))).trim(),
        ) || allClear(scan, roots),
    }
  }),
})

/** By its path or any folder in it, or by its own name when that is unique. */
const findCheckout = (repos: ReadonlyArray<RepoStatus>, typed: string): RepoStatus => {
  const path = canonicalPath(absolutePath(typed, "."))
  const top = enclosingCheckout(path)?.path
  const matches = [
    repos.filter(({ repo }) => repo === path),
    repos.filter(({ repo }) => basename(repo) === typed),
    repos.filter(({ repo }) => repo === top && existsSync(path)),
  ].find((group) => group.length > 0)
  if (matches?.[0] === undefined)
    throw new NotFound({ message: `Nothing is pending in ${typed}. See \`ledge pending\`.` })
  if (matches.length === 1) return matches[0]
  throw new Refused({
    message: `"${typed}" could be ${matches.map(({ repo }) => withTilde(repo)).join(" or ")}. Give the path.`,
  })
}

const dismissing = (name: string, summary: string, isDismissed: boolean): Command =>
  command({
    name: `pending ${name}`,
    args: "<repo>",
    summary,
    flags: {
      kind: {
        value: "kind",
        help: "only dirty, unpushed, unmerged, stash, operation, no-remote or unreadable",
      },
      branch: { value: "name", help: "only this branch's finding" },
    },
    run: Effect.fnUntraced(function* ({ args: [typed = ""], flags: { kind, branch } }) {
      const { scan } = yield* scanEverything
      const status = yield* attempt(() => findCheckout(scan.repos, typed))
      const isChosen = (finding: Finding): boolean =>
        (kind === undefined || finding.kind === kind) &&
        (branch === undefined || ("branch" in finding && finding.branch === branch))
      const findings = status.findings.filter(isChosen)
      if (findings.length === 0)
        return yield* new NotFound({ message: `${withTilde(status.repo)} has no such finding.` })
      yield* (yield* Dismissals).set(status, findings, isDismissed)
      const what = findings.map((finding) => describeFinding(finding)).join(", ")
      return {
        json: { repo: status.repo, findings },
        text: () =>
          `${isDismissed ? "Dismissed until it changes" : "Pending again"}, in ${withTilde(status.repo)}: ${what}.`,
      }
    }),
  })

export const pendingCommands: ReadonlyArray<Command> = [
  pending,
  dismissing("dismiss", "Set a checkout's findings aside until they change", true),
  dismissing("restore", "Bring dismissed findings back", false),
  scan,
]

import { Home } from "@ledge/core/config/home.ts"
import type { CoreServices } from "@ledge/core/core.ts"
import { attempt, NotFound, type Outcome } from "@ledge/core/errors.ts"
import { type Attention, attentionOf, type NamedNeed } from "@ledge/core/needs/attention.ts"
import { snooze } from "@ledge/core/needs/snooze.ts"
import { statusLine, statusOf } from "@ledge/core/needs/status.ts"
import { refreshIfStale } from "@ledge/core/outside/cache.ts"
import { foldersOf, rowsOf } from "@ledge/core/scanner/pending-work.ts"
import { Scanner } from "@ledge/core/scanner/scanner.ts"
import { Author } from "@ledge/core/store/journal.ts"
import { Store } from "@ledge/core/store/store.ts"
import { joinParagraphs } from "@ledge/core/text.ts"
import { shortId } from "@ledge/core/views/amounts.ts"
import { describeState, type LiveSession, type NeedKind, sessionTitle } from "@ledge/core/views/needs.ts"
import { describeAge, describeMoment } from "@ledge/core/views/time.ts"
import * as Effect from "effect/Effect"
import { type Command, command } from "../command.ts"
import { problemNotices, section } from "../render/tasks.ts"
import { amber, dim, progressLine, red, type Style } from "../terminal/output.ts"
import { cell, type Row, table } from "../terminal/table.ts"

const TONES: Partial<Record<NeedKind, Style>> = {
  waiting: amber,
  meeting: amber,
  unpushed: amber,
  checks: red,
  overdue: red,
}

const needRow = ({ id, kind, title, detail, at, action }: NamedNeed): Row => ({
  cells: [
    title,
    cell(detail, TONES[kind]),
    cell(at && kind !== "meeting" ? describeAge(at, Date.now()) : "", dim),
    cell(id, dim),
  ],
  details: [cell(`→ ${action.url ?? action.command ?? action.label}`, dim)],
})

const sessionRow = (session: LiveSession): Row => ({
  cells: [
    sessionTitle(session),
    describeState(session),
    cell(describeAge(session.since, Date.now()), dim),
    cell(session.agent, dim),
    cell(shortId(session.id), dim),
  ],
})

const freshAttention: Outcome<Attention & { readonly notices: Array<string> }, CoreServices> = Effect.gen(
  function* () {
    const [paths, scanner] = [yield* Home, yield* Scanner]
    yield* scanner.prepare
    const { tasks, problems } = yield* (yield* Store).list
    const scan = yield* scanner.scan(foldersOf(tasks), progressLine("Scanning repositories"))
    const rows = yield* rowsOf(scan, tasks)
    return yield* attempt(() => {
      refreshIfStale(paths)
      return {
        ...attentionOf(paths, tasks, rows, Date.now()),
        notices: problemNotices([...problems, ...scan.problems]),
      }
    })
  },
)

const next = command({
  name: "next",
  summary: "Show what needs you now, and your live sessions",
  run: () =>
    Effect.map(freshAttention, ({ notices, ...attention }) => ({
      json: attention,
      text: () =>
        joinParagraphs(
          section("Needs you", table(attention.needs.map(needRow)), "Nothing."),
          section("Live sessions", table(attention.sessions.map(sessionRow))),
          section(
            "Snoozed",
            table(
              attention.snoozed.map(({ title, until, id }) => ({
                cells: [title, cell(`until ${describeMoment(until)}`, dim), cell(id, dim)],
              })),
            ),
          ),
        ),
      notices,
    })),
})

const snoozeNeed = command({
  name: "snooze",
  args: "<row> [until]",
  summary: "Set a row of `next` aside for a while",
  details:
    "The row is the id at its end. Until is as in 30m, 2h or 3d, or a day; tomorrow by default. none wakes it.",
  run: Effect.fnUntraced(function* ({ args: [id, length = "tomorrow"] }) {
    const { needs, snoozed } = yield* freshAttention
    const need = [...needs, ...snoozed].find((candidate) => candidate.id === id)
    if (need === undefined) return yield* new NotFound({ message: `\`ledge next\` has no row "${id}".` })
    const until = yield* snooze(need, length)
    return {
      json: { id, until },
      text: () =>
        until ? `Snoozed "${need.title}" until ${describeMoment(until)}.` : `"${need.title}" is back.`,
    }
  }),
})

const status = command({
  name: "status",
  summary: "Print one line for a prompt, tmux or an agent's status line",
  details: "This folder's task, and how many things need you. It is empty when there is nothing to say.",
  run: Effect.fnUntraced(function* () {
    const [paths, { sessionId }] = [yield* Home, yield* Author]
    const found = yield* attempt(() => statusOf(paths, process.cwd(), sessionId, Date.now()))
    return { json: found, text: () => statusLine(found) }
  }),
})

export const needsCommands: ReadonlyArray<Command> = [next, snoozeNeed, status]

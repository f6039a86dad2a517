import { today, weekdayOf, weekOf } from "@ledge/core/calendar.ts"
import { Home } from "@ledge/core/config/home.ts"
import { agendaOn } from "@ledge/core/outside/agenda.ts"
import { readHealth, readOutside, refreshIfStale } from "@ledge/core/outside/cache.ts"
import { withPulls } from "@ledge/core/outside/outside.ts"
import type { Dismissals } from "@ledge/core/scanner/dismissals.ts"
import { foldersOf, rowsOf } from "@ledge/core/scanner/pending-work.ts"
import { Scanner } from "@ledge/core/scanner/scanner.ts"
import { Store } from "@ledge/core/store/store.ts"
import { recall } from "@ledge/core/store/task/recall.ts"
import { withStatus } from "@ledge/core/store/task/task.ts"
import { Weeks } from "@ledge/core/store/week/weeks.ts"
import type { StoreServices } from "@ledge/core/store-layer.ts"
import { compareText, count, joinParagraphs } from "@ledge/core/text.ts"
import { isPending } from "@ledge/core/views/pending.ts"
import { todayView } from "@ledge/core/views/today.ts"
import * as Effect from "effect/Effect"
import { type Command, command } from "../command.ts"
import { agendaTable, failureNotices } from "../render/outside.ts"
import { pendingTable } from "../render/pending.ts"
import { indent, problemList, problemNotices, section, taskTable } from "../render/tasks.ts"
import { weekItemTable } from "../render/week.ts"
import { bold, dim, progressLine } from "../terminal/output.ts"

const ifAny = <A>(items: ReadonlyArray<A>): ReadonlyArray<A> | undefined =>
  items.length > 0 ? items : undefined

const list = command({
  name: "list",
  summary: "Show the desk: current, backlog and pending work",
  details: "`ledge` alone does the same.",
  flags: {
    done: { help: "show finished tasks instead, latest first" },
    ids: { help: "print only the ids, one a line" },
  },
  run: Effect.fnUntraced(function* ({ flags }) {
    const [store, scanner] = [yield* Store, yield* Scanner]
    if (!flags.done && !flags.ids) yield* scanner.prepare
    const listing = yield* store.list
    const day = yield* today
    const [current, backlog] = [withStatus(listing.tasks, "current"), withStatus(listing.tasks, "backlog")]
    const done = flags.done
      ? withStatus(listing.tasks, "done").sort((a, b) => compareText(b.updated, a.updated))
      : undefined
    if (flags.ids) {
      const ids = (done ?? [...current, ...backlog]).map(({ id }) => id)
      return { json: ids, text: () => ids.join("\n") }
    }
    if (done) {
      return {
        json: flags.json && { done: yield* store.load(done), problems: ifAny(listing.problems) },
        text: () =>
          joinParagraphs(
            section("Done", taskTable(done, day), "Nothing finished yet."),
            problemList(listing.problems),
          ),
      }
    }

    const scan = yield* scanner.scan(foldersOf(listing.tasks), progressLine("Scanning repositories"))
    const rows = yield* rowsOf(scan, listing.tasks)
    const problems = [...listing.problems, ...scan.problems]
    const paths = yield* Home
    const { pulls } = readOutside(paths)
    refreshIfStale(paths)
    const allClear =
      scan.checked > 0
        ? `Nothing exists only on this machine (${count(scan.checked, "checkout")} looked at).`
        : "No repositories found. `ledge setup` looks for your code."
    return {
      json: flags.json && {
        current: withPulls(yield* store.load(current), pulls),
        backlog: withPulls(yield* store.load(backlog), pulls),
        pending: rows.filter(isPending),
        problems: ifAny(problems),
      },
      text: () =>
        joinParagraphs(
          section(
            "Current",
            taskTable(withPulls(current, pulls), day),
            'Nothing in hand. Add a task with `ledge add "title"`.',
          ),
          section("Backlog", taskTable(withPulls(backlog, pulls), day), "Nothing parked."),
          section("Pending", pendingTable(rows), allClear),
          problemList(problems),
        ),
      notices: failureNotices(readHealth(paths)),
    }
  }),
})

const showToday = command({
  name: "today",
  summary: "Show the agenda, and what is planned, overdue and on the week list for today",
  run: Effect.fnUntraced(function* ({ flags }) {
    const store = yield* Store
    const listing = yield* store.list
    const day = yield* today
    const { week, problems: weekProblems } = yield* (yield* Weeks).readOrReport(weekOf(day))
    const paths = yield* Home
    const { pulls, events } = readOutside(paths)
    refreshIfStale(paths)
    const view = todayView(withPulls(listing.tasks, pulls), week, day)
    const agenda = agendaOn(events, day)
    const problems = [...listing.problems, ...weekProblems]
    return {
      json: flags.json && {
        ...view,
        agenda: ifAny(agenda),
        planned: withPulls(yield* store.load(view.planned), pulls),
        overdue: withPulls(yield* store.load(view.overdue), pulls),
        current: withPulls(yield* store.load(view.current), pulls),
        problems: ifAny(problems),
      },
      text: () =>
        joinParagraphs(
          section(
            `Today, ${weekdayOf(day)} ${day}`,
            taskTable(view.planned, day),
            "No task is planned. Try `ledge when <id> today`.",
          ),
          section("Agenda", agendaTable(agenda, day)),
          section("Overdue", taskTable(view.overdue, day)),
          section("On the week list", weekItemTable(view.week)),
          section("Current", taskTable(view.current, day)),
          problemList(problems),
        ),
      notices: failureNotices(readHealth(paths)),
    }
  }),
})

const open = command({
  name: "open",
  args: "<id>",
  summary: "Print the path of a task's file",
  run: Effect.fnUntraced(function* ({ args: [id = ""] }) {
    const file = yield* (yield* Store).locate(id)
    return { json: { file }, text: () => file }
  }),
})

const memory = command({
  name: "memory",
  args: "[words...]",
  summary: "Find notes that hold every word, newest first",
  run: Effect.fnUntraced(function* ({ args }) {
    const listing = yield* (yield* Store).list
    const found = yield* recall(listing, args.join(" "))
    return {
      json: found,
      text: () =>
        found
          .map(
            ({ date, taskTitle, taskId, body }) =>
              `${bold(date)}  ${taskTitle}  ${dim(taskId)}\n${indent(body)}`,
          )
          .join("\n\n"),
      notices: [...(found.length === 0 ? ["No notes match."] : []), ...problemNotices(listing.problems)],
    }
  }),
})

export const deskCommands: ReadonlyArray<Command<StoreServices | Scanner | Dismissals>> = [
  list,
  showToday,
  memory,
  open,
]

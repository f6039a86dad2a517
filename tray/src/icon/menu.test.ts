import { expect, mock, test } from "bun:test"
import { menuText } from "./icon.ts"
import { menuOf, SEPARATOR } from "./menu.ts"

const today = "2026-03-04"
const actions = Object.fromEntries(
  ["open", "tickNext", "resume", "finish", "toggle", "refresh", "quit"].map((name) => [name, mock()]),
)
const task = (title, more = {}) => ({
  id: title,
  title,
  status: "current",
  order: 1,
  progress: { ticked: 0, total: 0 },
  ...more,
})
const menu = (desk = {}) =>
  menuOf(
    { today, tasks: [], todayItems: [], agenda: [], problems: [], pending: [], needs: [], ...desk },
    actions,
  )
const titles = (entries) =>
  entries.filter((entry) => entry.title && entry !== SEPARATOR).map(({ title }) => title)
const shape = (entries) => entries.map(({ children }) => children && shape(children))

const retry = task("Retry", { progress: { ticked: 1, total: 3, next: "Worker loop", nextItem: 2 } })
const busy = {
  tasks: [
    retry,
    task("Late", { status: "backlog", planned: "2026-03-03" }),
    task("Due", { status: "backlog", planned: today }),
  ],
  todayItems: [{ n: 1, text: "Call back", done: true }],
  problems: [{ file: "/store/tasks/bad.md", line: 1, cause: "invalid YAML" }],
  pending: [
    { repo: "/code/shop", findings: [{ kind: "unreadable", cause: "timed out" }] },
    { repo: "/code/old", older: true, findings: [{ kind: "unreadable", cause: "timed out" }] },
  ],
}

test("an empty desk has no headings", () => {
  expect(titles(menu())).toEqual(["Open Ledge", "No current tasks", "Refresh", "Settings", "Quit"])
})

test("a busy desk shows problems, progress, today and pending work", () => {
  expect(titles(menu(busy)).slice(1, -3)).toEqual([
    "Cannot read bad.md",
    "Current",
    "Retry  ·  1/3",
    "Today",
    "Late  ·  1d overdue",
    "Due",
    "☑ Call back",
    "Pending",
    "shop: unreadable: timed out",
  ])
  const { children } = menu(busy).find(({ title }) => title.startsWith("Retry"))
  expect(titles(children)).toEqual(["Tick: Worker loop", "Resume", "Show", "Done"])
  children[1].action()
  expect(actions.resume).toHaveBeenCalledWith(retry)
})

test("the menu keeps one shape, and counts what does not fit", () => {
  const crowded = menu({ tasks: Array.from({ length: 20 }, (_, n) => task(`Task ${n}`)) })
  expect(titles(crowded)).toContain("14 more…")
  for (const entries of [crowded, menu(busy)]) expect(shape(entries)).toEqual(shape(menu()))
})

test("a title stays one short line of text", () => {
  const shown = (title) => titles(menu({ tasks: [task(title)] }))[2]
  expect(shown("two\nlines")).toBe("two lines")
  expect(shown("long ".repeat(40))).toMatch(/^.{40,52}$/)
  expect(shown(SEPARATOR.title)).toBe(`${SEPARATOR.title} `)
  expect([menuText("win32", "R&D"), menuText("linux", "R&D")]).toEqual(["R&&D", "R&D"])
})

import { expect, test } from "bun:test"
import { agendaOn, describeHours } from "./agenda.ts"
import { isDue } from "./connector.ts"
import { pullOf } from "./outside.ts"

test("each failure after the first doubles the wait, up to an hour or the interval", () => {
  const wait = (intervalMinutes, failures) =>
    Array.from({ length: 200 }).findIndex((_, minute) =>
      isDue({ intervalMinutes }, { ranAt: new Date(0).toISOString(), failures }, minute * 60_000),
    )
  expect([0, 1, 2, 3, 4, 5, 5000].map((failures) => wait(5, failures))).toEqual([5, 5, 10, 20, 40, 60, 60])
  expect(wait(120, 3)).toBe(120)
})

test("a reused branch shows its open pull request, and never someone else's", () => {
  const pull = (number, state, more) => ({ number, state, branch: "x", path: "/shop", ...more })
  const task = { repo: "/shop", branch: "x" }
  const old = [
    pull(1, "merged"),
    pull(2, "merged"),
    pull(4, "closed"),
    pull(9, "open", { reviewRequested: true }),
  ]
  expect(pullOf(task, old).number).toBe(2)
  expect(pullOf(task, [...old, pull(3, "draft")]).number).toBe(3)
  expect(pullOf({ branch: "x" }, [pull(1, "open", { path: undefined })])).toBeUndefined()
})

test("the agenda holds what touches the day, all-day events first", () => {
  const events = [
    { start: "2026-03-01", end: "2026-03-02", allDay: true },
    { start: "2026-03-01T22:00", end: "2026-03-02T00:00" },
    { start: "2026-03-01T22:00", end: "2026-03-02T02:00" },
    { start: "2026-03-02", allDay: true },
    { start: "2026-03-02T09:00", end: "2026-03-02T09:30" },
    { start: "2026-03-02T12:00" },
    { start: "2026-03-02T23:00", end: "2026-03-03T01:00" },
    { start: "2026-03-03T00:00" },
  ]
  expect(agendaOn(events, "2026-03-02").map((event) => describeHours(event, "2026-03-02"))).toEqual([
    "all day",
    "until 02:00",
    "09:00–09:30",
    "12:00",
    "from 23:00",
  ])
})

import { expect, test } from "bun:test"
import { type Delivery, nextTryOf } from "./deliveries.ts"
import { completeFrom, dueSlots } from "./slots.ts"

const DAILY = { schedule: "daily", at: "18:00", weekday: "friday", lookbackDays: 1 } as const

const due = (now: string, timing: Partial<Parameters<typeof dueSlots>[0]> = {}, zone = "Europe/Berlin") =>
  dueSlots({ ...DAILY, ...timing }, Date.parse(now), zone).map(({ name }) => name)

test("a day falls due at the local time, and missed ones within the look-back", () => {
  expect(due("2026-03-04T17:59+01:00")).toEqual(["2026-03-03"])
  expect(due("2026-03-04T18:00+01:00")).toEqual(["2026-03-03", "2026-03-04"])
  expect(due("2026-03-04T08:00+01:00", { lookbackDays: 3 })).toEqual([
    "2026-03-01",
    "2026-03-02",
    "2026-03-03",
  ])
  expect(due("2026-03-04T23:59+01:00", { schedule: "manual" })).toEqual(["2026-03-03"])
})

test("a morning report covers the day before, and a Monday one the week before", () => {
  expect(due("2026-03-04T08:59+01:00", { at: "09:00" })).toEqual([])
  expect(due("2026-03-04T09:00+01:00", { at: "09:00" })).toEqual(["2026-03-03"])
  expect(due("2026-03-06T17:59+01:00", { schedule: "weekly" })).toEqual([])
  expect(due("2026-03-06T18:00+01:00", { schedule: "weekly" })).toEqual(["2026-W10"])
  expect(due("2027-01-04T18:00+01:00", { schedule: "weekly", weekday: "monday" })).toEqual(["2026-W53"])
})

test("a time that the clocks skip or repeat still comes once", () => {
  expect(due("2026-03-29T03:29+02:00", { at: "02:30" })).toEqual([])
  expect(due("2026-03-29T03:30+02:00", { at: "02:30" })).toEqual(["2026-03-28"])
  for (const now of ["2026-10-25T02:30+02:00", "2026-10-25T02:10+01:00"])
    expect(due(now, { at: "02:30" })).toEqual(["2026-10-24"])
  expect(due("2026-03-29T18:00+02:00")).toEqual(["2026-03-28", "2026-03-29"])
  // Santiago has no midnight that night.
  expect(due("2026-09-06T01:00-03:00", { schedule: "manual" }, "America/Santiago")).toEqual(["2026-09-05"])
})

test("a report is complete only once its day is over", () => {
  const [evening, midnight] = ["2026-10-25T18:00+01:00", "2026-10-26T00:00+01:00"].map(Date.parse)
  const slot = dueSlots(DAILY, evening, "Europe/Berlin")[1]
  expect([completeFrom(slot, midnight - 1), completeFrom(slot, midnight)]).toEqual([evening, midnight])
})

test("each failure doubles the wait, until the look-back is over", () => {
  const rules = { destinations: {}, send: [], lookbackDays: 1 }
  const failed = (failures: number) => ({ state: "waiting", askedAt: 0, triedAt: 0, failures }) as Delivery
  const minutes = [1, 2, 3, 7, 99].map((failures) => Number(nextTryOf(failed(failures), rules, 1)) / 60_000)
  expect(minutes).toEqual([5, 10, 20, 240, 240])
  expect(nextTryOf(failed(1), rules, 25 * 3_600_000)).toBeUndefined()
})

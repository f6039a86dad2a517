import { expect, test } from "bun:test"
import { addWeeks, mondayOf, parseDay, parseWeek, weekOf } from "./calendar.ts"

test("ISO weeks across the turn of a year", () => {
  expect(["2027-01-03", "2027-01-04", "2024-12-30"].map(weekOf)).toEqual(["2026-W53", "2027-W01", "2025-W01"])
  expect(mondayOf("2026-W01")).toBe("2025-12-29")
  expect(addWeeks("2026-W53", 1)).toBe("2027-W01")
  expect(parseWeek("2026w9")).toBe("2026-W09")
  expect(() => parseWeek("2025-W53")).toThrow("not a week")
})

test("days as people type them", () => {
  const days = ["Tomorrow", "yesterday", "thu", "wednesday"].map((word) => parseDay(word, "2026-03-05"))
  expect(days).toEqual(["2026-03-06", "2026-03-04", "2026-03-05", "2026-03-11"])
  expect(() => parseDay("03/04/2027", "2026-03-05")).toThrow("YYYY-MM-DD")
})

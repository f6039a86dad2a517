import { expect, test } from "bun:test"
import * as fc from "fast-check"
import { parseTask } from "../store/task/parse.ts"
import { taskBrief } from "./brief.ts"
import { sessionContext } from "./context.ts"

const base = parseTask("---\ntitle: Retry\n---\n", "/store/tasks/2026-03-02-retry.md")
const context = (task) =>
  sessionContext({ task: { ...base, ...task }, tied: [], today: "2026-03-05", weekItems: [], problems: [] })
const numbered = (count: number, word: string) =>
  Array.from({ length: count }, (_, index) => `${word} ${index + 1}`)

test("a long note loses its oldest lines first, and says how many", () => {
  const text = context({
    requirement: "Why",
    notes: [{ date: "2026-03-01", body: numbered(100, "line").join("\n") }],
  })
  expect(text.split("\n")).toHaveLength(40)
  expect(text).toContain("Requirement:\nWhy")
  expect(text).toContain("Notes (2026-03-01):\n(69 older lines left out)\nline 70\n")
})

test("when that is not enough the block is cut from the bottom, keeping the file", () => {
  const text = context({ checklist: numbered(60, "step").map((text) => ({ text, done: false })) })
  expect(text).toContain(
    "step 33 (item 33)\n(27 more lines left out)\nTask file: /store/tasks/2026-03-02-retry.md",
  )
})

test("both briefs stay within 40 lines and 4,000 characters", () => {
  const line = fc.nat(3000).map((length) => "word 任务🎉".repeat(300).slice(0, length).toWellFormed())
  const lines = fc.array(line, { maxLength: 60, size: "max" })
  fc.assert(
    fc.property(line, lines, lines, lines, (title, prose, plan, items) => {
      const task = {
        ...base,
        title,
        plan,
        requirement: prose.join("\n"),
        checklist: items.map((text) => ({ text, done: false })),
        notes: [{ date: "2026-03-05", body: prose.join("\n") }],
      }
      for (const text of [
        context(task),
        taskBrief({ task, insights: { headline: title, phase: title }, session: { summary: title } }),
      ]) {
        expect(text.split("\n").length).toBeLessThanOrEqual(40)
        expect(text.length).toBeLessThanOrEqual(4000)
        expect(text.isWellFormed()).toBe(true)
        expect(text).toContain("retry")
      }
    }),
    { seed: 2, numRuns: 60 },
  )
})

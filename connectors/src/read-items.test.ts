import { expect, test } from "bun:test"
import * as fc from "fast-check"
import { readItems } from "./read-items.ts"

const notice = (title) => ({ type: "notice", title })
const [a, b] = [notice('a "}] \\'), notice("日本語 🎉")]
const line = (value) => JSON.stringify(value)
const pretty = (value) => JSON.stringify(value, null, 2)

test.each([
  ["an array", line([a, b])],
  ["JSON Lines with a BOM, CRLF and blank lines", `\ufeff${line(a)}\r\n\r\n${line(b)}\r\n`],
  ["what jq prints", `${pretty(a)}\nnull\n${pretty(b)}\n`],
  ["an array for each page", line([a]) + line([]) + line([b])],
  ["an indented here-document with commas", `  ${line(a)},\n  ${line(b)},\n`],
  ["coloured output", `\x1b[1;39m${line(a)}\x1b[0m\n${line(b)}`],
])("reads %s", (_, text) => expect(readItems(text)).toEqual({ items: [a, b], rejected: [] }))

test("no output is no items", () => expect(readItems("\n")).toEqual({ items: [], rejected: [] }))

test("nulls, empty variables, capitals, quoted numbers and unknown fields are taken in", () => {
  const pull = { type: "pull", repo: "a/b", branch: "x", title: "T", url: "" }
  const printed = { ...pull, state: "OPEN", number: "7", review: null, checks: "", author: "me" }
  expect(readItems(line(printed)).items).toEqual([{ ...pull, state: "open", number: 7 }])
})

test("a bad item is named by position and field, and the rest are kept", () => {
  const lines = [
    line(a),
    "Fetching…",
    '{"type": "notice", "title": "cut off',
    line({ type: "pull", repo: "a/b", branch: "x", url: "", state: "gone" }),
    line({ type: "todo" }),
    line({ type: "event", title: "E", start: "2026-02-30" }),
    line({ type: "event", title: "E", start: "2026-03-02T10:00", end: "2026-03-02T09:00" }),
    '{\n  "type": "notice"\n  "title": "no comma"\n}',
    line([3, b]),
  ]
  expect(readItems(lines.join("\n"))).toEqual({
    items: [a, b],
    rejected: [
      "line 2: not JSON",
      "line 3: not JSON",
      expect.stringMatching(/^item 2 \(line 4\): title: Missing key; state: Expected "open"/),
      'item 3 (line 5): type: Expected "pull" | "event" | "notice"',
      expect.stringContaining("item 4 (line 6): start: Expected a day or time"),
      "item 5 (line 7): end: Expected no earlier than start",
      "line 8: not JSON",
      "item 6: Expected an object",
    ],
  })
})

test("times are read in any ISO spelling, and as local without an offset", () => {
  const event = (fields) => readItems(line({ type: "event", title: "E", ...fields })).items[0]
  for (const start of [
    "2026-03-02T08:15Z",
    "2026-03-02 09:15:00 +0100",
    "20260302T081500Z",
    "2026-03-02T09:15[Europe/Berlin]",
  ])
    expect(Date.parse(event({ start }).start)).toBe(Date.UTC(2026, 2, 2, 8, 15))
  expect(Date.parse(event({ start: "2026-03-02 09:15" }).start)).toBe(new Date(2026, 2, 2, 9, 15).getTime())
  expect(event({ start: "2026-03-02" })).toMatchObject({ start: "2026-03-02", allDay: true })
  expect(event({ start: "2026-03-02T00:00+13:00", allDay: true }).start).toBe("2026-03-02")
})

test("a flood is cut off, and says so", () => {
  const { items, rejected } = readItems(line(Array(1001).fill(a)))
  expect([items.length, rejected]).toEqual([1000, ["only the first 1000 items are read"]])
  expect(readItems("{\n".repeat(500)).rejected[0]).toBe("too much is not JSON, so reading stopped at line 50")
})

test("a line of anything costs no good item", () =>
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...'{}[]",:\\ a1') }), (noise) => {
      expect(readItems(`${line(a)}\n${noise}\n${line(b)}`).items).toEqual([a, b])
    }),
    { seed: 1, numRuns: 500 },
  ))

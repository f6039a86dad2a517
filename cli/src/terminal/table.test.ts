import { expect, test } from "bun:test"
import { table } from "./table.ts"

const rows = [
  {
    cells: ["修复登录页面的崩溃 🎉 and a long tail of words", "", "1/2", "a-very-long-identifier-indeed"],
    details: [{ text: "x".repeat(99) }],
  },
  { cells: ["Café", "", "10/20", "b"] },
]

test("columns line up by display width, and an empty one takes no room", () => {
  const [first, , second] = table(rows, 200).split("\n")
  expect(Bun.stringWidth(first.split("1/2")[0])).toBe(Bun.stringWidth(second.split("10/20")[0]))
  expect(first).toContain("words  1/2")
})

test.each([10, 24, 40, 60, 80])("nothing is wider than a terminal of %d columns", (width) => {
  expect(
    Math.max(
      ...table(rows, width)
        .split("\n")
        .map((line) => Bun.stringWidth(line)),
    ),
  ).toBe(width)
})

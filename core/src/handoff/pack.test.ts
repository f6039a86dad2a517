import { expect, test } from "bun:test"
import * as fc from "fast-check"
import { launchOf } from "./launch.ts"
import { buildPack } from "./pack.ts"
import { estimateTokens } from "./tokens.ts"

const factsOf = (title: string, notes: string[], outputs: string[]) => {
  const steps = outputs.flatMap((output, n) => [
    { kind: "command", at: n, text: `run ${n} ${output}`, exitCode: n % 2, output },
    { kind: "reply", at: n, text: output },
  ])
  const task = {
    ...{ id: "t", title, status: "current", requirement: notes.join(" "), plan: [], references: "" },
    checklist: [{ text: "Worker loop", done: false }],
    notes: notes.map((body) => ({ date: "2026-03-02", body })),
  }
  const turns = [{ n: 1, prompt: outputs[0], steps }]
  const source = { id: "s", lastActivity: "2026-03-02T09:00", files: outputs, commits: [], pulls: [], turns }
  return { task, sources: [source], folder: "/shop", branch: "main", pending: undefined }
}

const PIECES = [
  "word ",
  "重试",
  "🧑‍🚀",
  "\n",
  "\n\n",
  "\r",
  "\u2028",
  "\0",
  "## Goal",
  "```",
  "@a",
  "9f3",
  "--",
]
const text = fc.array(fc.constantFrom(...PIECES), { maxLength: 200, size: "max" }).map((all) => all.join(""))

test("any pack fits its budget, can be an argument, and has no line that old text began", () => {
  const texts = fc.array(text, { maxLength: 8 })
  fc.assert(
    fc.property(text, texts, texts, fc.integer({ min: 300, max: 4000 }), (title, notes, outputs, budget) => {
      const pack = buildPack(factsOf(title, notes, outputs), budget, String)
      expect(estimateTokens(pack.text)).toBeLessThanOrEqual(budget)
      expect(pack.text.isWellFormed()).toBe(true)
      expect(pack.text).toStartWith("Hand-off")
      expect(pack.text).not.toContain("\0")
      expect(pack.text.match(/^## Goal/gm)).toHaveLength(1)
      expect(pack.text).not.toMatch(/^(?:```|word|重试|--)/m)
    }),
    { seed: 6, numRuns: 100 },
  )
})

test("a tight budget keeps the goal, what is open and an old dead end, and drops commands", () => {
  const notes = ["Dead end: polling locks the table.", ...Array(40).fill("Tidied the queue. ".repeat(20))]
  const facts = factsOf("Retry webhooks", notes, ["fine", "broken"])
  const { text, omitted } = buildPack(facts, 500, String)
  expect(text).toMatch(/Retry webhooks.*Worker loop.*polling locks the table.*left out to fit/s)
  expect(text).not.toContain("run 0")
  expect(omitted).toBeGreaterThan(30)
  expect(buildPack(facts, 20_000, String)).toMatchObject({
    omitted: 0,
    text: expect.not.stringContaining("…"),
  })
})

test("other scripts and symbols cost more than English", () => {
  expect(["retry them", "повтор", "重试", "🚀", "{1}"].map(estimateTokens)).toEqual([3, 6, 4, 3, 3])
})

test("a pack that no command line can carry is named by its file", () => {
  const pack = { pack: "Hand-off: see @notes", file: "/packs/a.md", folder: "/shop", taskId: "t" }
  const named = expect.stringContaining("/packs/a.md")
  expect(launchOf("linux", "gemini", "gemini", pack).command.at(-1)).toBe("Hand-off: see \\@notes")
  expect(launchOf("win32", "codex", "codex", pack).command.at(-1)).toEqual(named)
  const { command } = launchOf("linux", "gemini", "gemini", { ...pack, pack: "重".repeat(40_000) })
  expect(command).toEqual(["gemini", "--include-directories", "/packs", "-i", named])
})

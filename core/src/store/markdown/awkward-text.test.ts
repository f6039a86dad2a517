import { expect, test } from "bun:test"
import * as fc from "fast-check"
import { parse as parseYaml } from "yaml"
import { oneLine } from "../../text.ts"
import * as Edit from "../task/edits.ts"
import { parseTask, parseTaskFile, toTask } from "../task/parse.ts"
import { patchTask } from "../task/patch.ts"
import { parseWeekFile } from "../week/parse.ts"
import { insertItem, removeItem, reorderItem, updateItem } from "../week/patch.ts"

const FILE = "/store/tasks/2026-03-02-a.md"
const TODAY = "2026-03-05"
const RUNS = { seed: 2, numRuns: 600 }

const awkwardLine = fc.oneof(
  fc.constantFrom(
    ...[
      "## x",
      "  ## Notes",
      "### 2026-01-01",
      "### Thu 2026-01-01 standup",
      "---",
      "```",
      "~~~~",
      "```js",
      "\\```",
      "\\## x",
      "\\  ## y",
      "",
    ],
    ...[
      "a: b #c",
      "- [ ] box",
      "[x] box",
      "1. step",
      "> quote",
      "<<<<<<< HEAD",
      ">>>>>>> them",
      "  indented",
    ],
    ...[
      "x {task: a}",
      "\\{task: a}",
      "071729e1",
      "null",
      "#12",
      "'",
      '"',
      "*a",
      "任务 🎉",
      "(a)",
      "a\u2028b",
      "$& $1",
    ],
  ),
  fc.string({ unit: "grapheme", maxLength: 8 }),
)
const awkwardText = fc
  .array(awkwardLine, { minLength: 1, maxLength: 6 })
  .map((lines) => lines.join("\n").trim())
  .filter((text) => text !== "")

const FIELDS = [
  "# about KEEP1",
  "Title: Fix #12 crash  # KEEP2",
  "status: wip # KEEP3",
  "order: 4",
  "tags:\n  - KEEP4\n  - {a: 1}",
  "sessions:\n- one # KEEP5",
  "parked: |\n  two\n  lines",
  "planned:",
  "updated: '2026-01-01'",
]
const SECTIONS = [
  "## Intro\nKEEP6",
  "## requirement\nWhy.\n\n```\n## inside\n```",
  "## Plan\nFirst, KEEP7.\n\n1) One\n   wrapped\nBetween KEEP8.\n- [ ] box KEEP9\n* Two",
  "## Plan\nOnly prose KEEPA",
  "## Checklist\n* [ ] a\n    + [X] nested\n      wrapped\n\nProse KEEPB\n* [ ] c",
  "## Links\n\n- KEEPC",
  "## Notes\nLoose KEEPD\n### 2026-03-01\nOld KEEPE\n\n### 2026-03-05 KEEPI\nToday KEEPF\n",
  "## References\n\\## pasted KEEPG",
  "## Scratch\n````unclosed KEEPH",
]

const handTypedFile = fc
  .record({
    fields: fc.shuffledSubarray(FIELDS),
    sections: fc.shuffledSubarray(SECTIONS),
    lead: fc.constantFrom("", "\ufeff", "\n"),
    newline: fc.constantFrom("\n", "\r\n"),
    end: fc.constantFrom("", "\n", "\n\n"),
  })
  .map(({ fields, sections, lead, newline, end }) =>
    (lead + ["---", ...fields, "---", ...sections].join("\n") + end).replaceAll("\n", newline),
  )

const apply = (text: string, edit: Edit.TaskEdit) => {
  const parsed = parseTaskFile(text, FILE)
  return patchTask(parsed, {
    ...edit.apply(toTask(parsed), TODAY, parsed.document),
    updated: "2026-03-05T10:00:00+00:00",
  }).text
}

/** Each edit, and what must then hold. */
const EDITS = [
  (text) => [Edit.setDetails({ title: text }), (task) => expect(task.title).toBe(oneLine(text))],
  (text) => [Edit.setDetails({ requirement: text }), (task) => expect(task.requirement).toBe(text)],
  (text) => [Edit.addItem(text), (task) => expect(task.checklist.at(-1).text).toBe(oneLine(text))],
  (text) => [
    Edit.setPlan([text, "b", text]),
    (task) => expect(task.plan).toEqual([oneLine(text), "b", oneLine(text)]),
  ],
  (text) => [Edit.setPlan([text]), (task) => expect(task.plan).toEqual([oneLine(text)])],
  (text) => [Edit.addNote(text), (task) => expect(task.notes.at(-1).body).toEndWith(text)],
  (text) => [Edit.addReference(text), (task) => expect(task.references).toEndWith(text)],
  (text) => [{ apply: () => ({ parked: oneLine(text) }) }, (task) => expect(task.parked).toBe(oneLine(text))],
  () => [Edit.start, (task) => expect([task.order, task.parked]).toEqual([1, undefined])],
  () => [Edit.link("071729e1"), (task) => expect(task.sessions).toContain("071729e1")],
  () => [Edit.setPlanned(TODAY), (task) => expect(task.planned).toBe(TODAY)],
]

test("any text reads back as typed, and nothing else in the file is lost", () => {
  const steps = fc.array(fc.tuple(fc.constantFrom(...EDITS), awkwardText), { minLength: 1, maxLength: 5 })
  fc.assert(
    fc.property(handTypedFile, steps, (original, chosen) => {
      let text = original
      for (const [make, typed] of chosen) {
        const [edit, check] = make(typed)
        text = apply(text, edit)
        check(parseTask(text, FILE))
      }
      expect(text.match(/KEEP\w/g)).toEqual(original.match(/KEEP\w/g))
      expect(text[0]).toBe(original[0])
      expect(text).not.toMatch(original.includes("\r\n") ? /[^\r]\n/ : /\r/)
    }),
    RUNS,
  )
})

test("any choice and order of nested steps can be planned, and what is under them stays", () => {
  const text =
    "---\n---\n## Plan\n1. a\n   KEEPa\n   - b\n\t\t* c\n   - [ ] KEEP1\n   - d\nKEEP2\n- e\n\n  KEEPe\n  ```\n  KEEP3\n  ```\n3) f\n"
  fc.assert(
    fc.property(fc.shuffledSubarray([..."abcdefxy", "[x] z"]), (steps) => {
      const planned = apply(text, Edit.setPlan(steps))
      const names = parseTask(planned, FILE).plan.map((step) => step.replace(/ KEEP.$/, ""))
      expect(names.filter((name) => steps.includes(name))).toEqual(steps)
      for (const kept of ["1", "2", "3", ...steps.filter((step) => "ae".includes(step))]) {
        expect(planned).toContain(`KEEP${kept}`)
      }
    }),
    RUNS,
  )
})

test("what is written means the same to a plain YAML reader", () => {
  fc.assert(
    fc.property(awkwardText, (title) => {
      const text = apply("---\nid: a\n---\n", Edit.setDetails({ title }))
      expect(parseYaml(text.slice(4, -4)).title).toBe(oneLine(title))
    }),
    RUNS,
  )
})

test("a tick changes one character", () => {
  fc.assert(
    fc.property(handTypedFile, (text) => {
      const parsed = parseTaskFile(text, FILE)
      fc.pre(parsed.body.checklist.length > 0)
      expect(patchTask(parsed, Edit.setTicked([3], true).apply(toTask(parsed), TODAY)).text).toBe(
        text.replace("[ ] c", "[x] c"),
      )
    }),
    RUNS,
  )
})

test("week edits keep awkward text, their order and the rest of the file", () => {
  const week = "2026-W10"
  const days = fc.constantFrom("anytime", "2026-03-02", "2026-03-03", "2026-03-08")
  const start = "KEEP1\n## tue 2026-03-03\n* [ ] old\n  wrapped\nKEEP2\n## Mon 2026-03-09\n- [ ] KEEP3\n"
  const additions = fc.array(fc.tuple(awkwardText, days, fc.option(fc.constant("t1"), { nil: undefined })), {
    minLength: 2,
    maxLength: 5,
  })
  fc.assert(
    fc.property(additions, fc.nat(), fc.nat(), (items, a, b) => {
      let file = { week, text: start }
      const numbered = () => parseWeekFile(file.text, week).numbered
      for (const [typed, day, taskId] of items) {
        const item = {
          text: oneLine(typed),
          done: false,
          taskId,
          description: typed.replace(/[^\S\n]+(?=\n)/g, ""),
        }
        file = insertItem(file, item, day)
        expect(numbered().findLast((found) => found.day === day)).toMatchObject(item)
      }
      const before = numbered()
      const [from, to] = [a % before.length, b % before.length]
      file = updateItem(reorderItem(file, from + 1, to + 1), to + 1, { done: true, description: "new" })
      expect(numbered()[to]).toMatchObject({ text: before[from].text, day: before[to].day, done: true })
      file = removeItem(file, to + 1)
      expect(numbered().map(({ text }) => text)).toEqual(before.toSpliced(from, 1).map(({ text }) => text))
      expect(file.text.match(/KEEP\d/g)).toEqual(["KEEP1", "KEEP2", "KEEP3"])
    }),
    { ...RUNS, numRuns: 300 },
  )
})

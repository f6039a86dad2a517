import { describe, expect, test } from "bun:test"
import { insightKey } from "../insights.ts"
import { slugify } from "./identity.ts"
import { parseTask } from "./parse.ts"
import { UNORDERED } from "./task.ts"

const FILE = "/store/tasks/2026-03-02-retry-webhooks.md"

const CLEAN = `---
id: retry-webhooks
title: Retry webhooks
status: current
order: 1
repo: /code/shop
planned: 2026-03-04
sessions:
  - 071729e1
created: 2026-03-02T09:15:00+01:00
updated: 2026-03-02T11:40:00+01:00
---

## Requirement

Failed deliveries are tried again.

## Plan

1. Add a queue

## Checklist

- [x] Queue table
- [ ] Worker loop

## Notes

### 2026-03-02
Chose backoff.
`

const parse = (text: string) => parseTask(text, FILE)

const problemOf = (text: string) => {
  try {
    return parse(text)
  } catch (error) {
    return error.problem
  }
}

test("a task in the documented format", () => {
  expect(parse(CLEAN)).toEqual({
    id: "retry-webhooks",
    title: "Retry webhooks",
    status: "current",
    order: 1,
    repo: "/code/shop",
    planned: "2026-03-04",
    sessions: ["071729e1"],
    created: "2026-03-02T09:15:00+01:00",
    updated: "2026-03-02T11:40:00+01:00",
    requirement: "Failed deliveries are tried again.",
    plan: ["Add a queue"],
    checklist: [
      { text: "Queue table", done: true },
      { text: "Worker loop", done: false },
    ],
    references: "",
    notes: [{ date: "2026-03-02", body: "Chose backoff." }],
    extra: "",
    file: FILE,
  })
})

describe("hand-typed files read like clean ones", () => {
  test.each([
    ["CRLF", CLEAN.replaceAll("\n", "\r\n")],
    ["a BOM", `\ufeff${CLEAN}`],
    ["blank lines first", `\n  \n${CLEAN}`],
    ["no final newline", CLEAN.trimEnd()],
    ["trailing spaces", CLEAN.replaceAll("\n", "  \n")],
    ["headings in any case", CLEAN.replace("## Plan", "## PLAN").replace("## Checklist", "##  checklist:")],
    ["keys in any case", CLEAN.replace("title:", "Title:").replace("status: current", "STATUS: In-Progress")],
    ["other bullets", CLEAN.replace("- [x]", "* [X]").replace("- [ ]", "+ [ ]").replace("1. Add", "+ Add")],
    ["a wrapped item", CLEAN.replace("Worker loop", "Worker\n      loop")],
    ["no id", CLEAN.replace("id: retry-webhooks\n", "")],
    ["no status", CLEAN.replace("status: current\n", "")],
    ["a single session", CLEAN.replace("sessions:\n  -", "sessions:")],
    ["a year-first date", CLEAN.replace("2026-03-04", "2026/3/4")],
    ["comments", CLEAN.replace("title: Retry webhooks", "# mine\ntitle: Retry webhooks # for now")],
  ])("%s", (_, text) => expect(parse(text)).toEqual(parse(CLEAN)))

  test.each(["todo", "Open", "'blocked'"])("%s is backlog", (word) =>
    expect(parse(CLEAN.replace("current", word)).status).toBe("backlog"),
  )

  test("scalars are never coerced", () => {
    const text = "---\nid: 071729e1\ntitle: Fix #12 crash\nparked: null\n---\n"
    expect(parse(text)).toMatchObject({
      id: "071729e1",
      title: "Fix #12 crash",
      parked: "null",
      order: UNORDERED,
    })
  })
})

test.each([
  ["an ambiguous date", CLEAN.replace("2026-03-04", "03/04/2027"), 7, "YYYY-MM-DD"],
  ["an unreal date", CLEAN.replace("2026-03-04", "2026-02-30"), 7, "real day"],
  ["an unknown status", CLEAN.replace("current", "review"), 4, "current, backlog or done"],
  ["bad YAML", CLEAN.replace("Retry webhooks", "@me"), 3, "invalid YAML"],
  ["a key given twice", CLEAN.replace("order: 1", "order: 1\nOrder: 2"), 6, "twice"],
  ["an alias that holds itself", CLEAN.replace("order: 1", "loop: &a [*a]"), 5, "alias"],
  ["no closing line", "---\nid: a\n", 1, "frontmatter"],
  ["merge markers", `${CLEAN}<<<<<<< HEAD\na\n=======\nb\n>>>>>>> theirs\n`, 31, "merge conflict"],
])("%s is reported with its line", (_, text, line, cause) => {
  expect(problemOf(text)).toEqual({ file: FILE, line, cause: expect.stringContaining(cause) })
})

test("unknown text is kept in file order, and a closed fence hides headings", () => {
  const body =
    "Intro\n## Plan\nWhy.\n1. Step\n## Requirement\n```\n## Plan\n```\n## Links\nx\n## Requirement\nAgain\n"
  expect(parse(`---\norigin: auto\n---\n${body}`)).toMatchObject({
    meta: { origin: "auto" },
    plan: ["Step"],
    requirement: "```\n## Plan\n```",
    extra: "Intro\n\nWhy.\n\n## Links\nx\n## Requirement\nAgain",
  })
})

test.each([
  ["Crème brûlée: v2!", "creme-brulee-v2"],
  ["修复登录", "修复登录"],
  ["Новый отчёт", "новый-отчёт"],
  ["../../etc", "etc"],
  ["🎉", "task"],
  [`${"a".repeat(59)} b`, "a".repeat(59)],
])("the id of %p", (title, id) => expect(slugify(title)).toBe(id))

test("insight keys are the documented ones", () => {
  expect(["", "foobar", "2026-09-15\nUse  polling.", "任务"].map(insightKey)).toEqual([
    "811c9dc5",
    "bf9cf968",
    "bb6b5978",
    "9dc1e221",
  ])
})

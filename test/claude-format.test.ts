import { expect, test } from "bun:test"
import { claudeFormat } from "@ledge/core/agents/claude/format.ts"
import { fixtures, linesOf, outline, readLines, totals } from "./support/transcripts.ts"

const read = (pattern: string) => readLines(claudeFormat, fixtures(`claude/${pattern}`)[0])

const promptsOf = (...contents: unknown[]) => {
  const lines = contents.map((content, n) =>
    JSON.stringify({ type: "user", uuid: `u${n}`, timestamp: "2026-03-02T09:00:00Z", message: { content } }),
  )
  return outline(readLines(claudeFormat, "x.jsonl", lines).events)
}

test("a current session gives its edits, commands, commit, tasks and sub-agent", () => {
  const { facts, events } = read("2.1.358/**/a9d8df89*.jsonl")
  expect(facts).toMatchObject({ folder: "/home/dev/code/app", version: "2.1.358" })
  expect(outline(events)).toEqual(
    expect.arrayContaining([
      "edit: /home/dev/code/app/greet.js",
      expect.stringMatching(/^\$ ls missing-dir -> 2 /),
      "commit: Add greet helper",
      "subagent: Review helper",
      "plan: [done] Write greet helper, [pending] Write tests",
      expect.stringMatching(/^compaction: This session/),
    ]),
  )
  expect(outline(events).filter((line) => line.startsWith("prompt"))).toEqual(
    ["Add a greet helper and run it", "What is left to do?", "Move into the docs folder", "hi"].map(
      (text) => `prompt: ${text}`,
    ),
  )
  expect(totals(events)[0]).toBe(13)
})

test("plan mode's own file is no edit, and a refused command did not run", () => {
  const { facts, events } = read("2.1.358/**/7a9fd3f2*.jsonl")
  expect(facts.title).toBe("Add greeting helper")
  expect(events.filter(({ kind }) => kind === "edit" || kind === "command")).toEqual([])
  expect(outline(events)).toContain("plan: # Tests\n1. Add greet.test.js\n2. Run it\n")
})

test("only what the person typed is a prompt", () => {
  expect(
    promptsOf(
      "<command-name>/clear</command-name><command-args></command-args>",
      "<command-message>fix</command-message><command-name>/fix</command-name><command-args>the tests</command-args>",
      "<local-command-stdout>ok</local-command-stdout>",
      "<task-notification>done</task-notification>",
      "[Request interrupted by user]",
      [
        { type: "text", text: "<ide_opened_file>a.ts</ide_opened_file>" },
        { type: "text", text: "Explain this" },
      ],
      "<system-reminder>Be brief</system-reminder>\nWhy does <div> wrap?",
    ),
  ).toEqual(["prompt: /fix the tests", "prompt: Explain this", "prompt: Why does <div> wrap?"])
})

test("resuming after any row, and skipping rows, change nothing", () => {
  for (const path of fixtures("claude/**/*.jsonl")) {
    const plain = readLines(claudeFormat, path, linesOf(path), { skips: false })
    expect(readLines(claudeFormat, path, linesOf(path), { resumes: true }).events).toEqual(plain.events)
  }
})

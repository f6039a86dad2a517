import { readFileSync } from "node:fs"
import { join } from "node:path"
import type { SessionEvent } from "@ledge/core/agents/events.ts"
import type { TranscriptFormat } from "@ledge/core/agents/transcript.ts"
import { ROOT } from "./sandbox.ts"

export const FIXTURES = join(ROOT, "test", "fixtures")

export const fixtures = (pattern: string) =>
  [...new Bun.Glob(pattern).scanSync({ cwd: FIXTURES, absolute: true })].sort()

export const linesOf = (path: string) => {
  const text = readFileSync(path, "utf8")
  return path.endsWith(".json") ? [text] : text.trim().split("\n")
}

/** Runs a reader over lines, and keeps the last event of each kind and key, as history does. */
export const readLines = (
  format: TranscriptFormat,
  path: string,
  lines = linesOf(path),
  { isFull = false, skips = true, resumes = false } = {},
) => {
  const kept = new Map<string, SessionEvent>()
  const emit = (event: SessionEvent) => void kept.set(`${event.kind} ${event.key}`, event)
  let state = format.begin(path)
  for (const line of lines) {
    const reading = { path, state, emit, isFull }
    if (!(skips && format.skim(line.slice(0, 400), reading) === "skip"))
      format.read(JSON.parse(line), reading)
    if (resumes) state = JSON.parse(JSON.stringify(state))
  }
  return { facts: state.facts, events: [...kept.values()] }
}

/** One line for each event but usage. */
export const outline = (events: SessionEvent[]) =>
  events.flatMap((event) => {
    if (event.kind === "usage" || event.kind === "cost") return []
    if (event.kind === "tool-call") return `${event.tool}(${event.text})`
    if (event.kind === "command") return `$ ${event.text} -> ${event.exitCode} ${event.output.trim()}`.trim()
    if (event.kind === "plan")
      return `plan: ${event.text}${event.items.map((item) => `[${item.status}] ${item.text}`).join(", ")}`
    return `${event.kind}: ${event.text}`
  })

/** Responses, then input, output and cached tokens. */
export const totals = (events: SessionEvent[]) => {
  const usage = events.flatMap((event) => (event.kind === "usage" ? event.tokens : []))
  const sum = (name: "input" | "output" | "cacheRead") =>
    usage.reduce((total, tokens) => total + tokens[name], 0)
  return [usage.length, sum("input"), sum("output"), sum("cacheRead")]
}

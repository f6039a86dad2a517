import { mkdirSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { decodeHookEvent } from "@ledge/core/agents/hook-event.ts"
import { parseConfig } from "@ledge/core/config/config-file.ts"
import { pathsOf } from "@ledge/core/config/paths.ts"
import { holds, parseQuery, snippetOf } from "@ledge/core/history/query.ts"
import { boundsOf, parseRange } from "@ledge/core/history/range.ts"
import { readDocument } from "@ledge/core/store/markdown/document.ts"
import { parseTask, parseTaskFile } from "@ledge/core/store/task/parse.ts"
import { parseWeekFile } from "@ledge/core/store/week/parse.ts"
import { mergeTask } from "@ledge/core/team/merge-task.ts"
import { logLinesOf, parseLogLine } from "@ledge/core/team/task-log.ts"
import { readEntries } from "@ledge/core/worklog/entries.ts"
import { parseInvocation } from "../../cli/src/arguments.ts"
import { COMMANDS } from "../../cli/src/commands/index.ts"
import { readItems } from "../../connectors/src/read-items.ts"
import { scratch } from "./sandbox.ts"

const NOW = "2026-03-02T09:15:00+01:00"

// In a sample, each § is a place where a person's text goes.
const TASK = `---
id: retry
title: Retry§
status: current
repo: ~/code§
sessions: [a§]
§
created: ${NOW}
---

## Requirement§

Try again.§
§
## Plan

1. Add a queue§
§
## Checklist

- [x] Table§
- [ ] §
§
## Notes

### 2026-03-02§

Chose backoff.§

## Log

- ${NOW} Ann§: claimed§
`

const WEEK = `---
week: 2026-W10
---

## Anytime

- [ ] Book§
§
## Tue§

- [x] Read§ {task: retry§}
  > Why§
`

const paths = pathsOf(scratch())
mkdirSync(paths.log)
const task = (text: string) => parseTaskFile(text, "/tasks/retry.md")
const base = task(TASK.replaceAll("§", ""))
const theirs = task(TASK.replaceAll("§", "").replace("Try", "Never").replace("[x]", "[ ]"))

/** Each parser that Ledge has for text, with a sound input. */
export const PARSERS: Record<string, [sample: string, parse: (text: string) => unknown]> = {
  task: [TASK, (text) => parseTask(text, "/tasks/retry.md")],
  week: [WEEK, (text) => parseWeekFile(text, "2026-W10")],
  config: [
    '{ // note§\n"roots": ["~/code§"], "scan": { "maxDepth": 4§ }, "key§": §1, "connectors": { "a": { "command": "x" } } }',
    (text) => parseConfig(text, "config.json"),
  ],
  "log entries": [
    `## ${NOW} meeting§\n§\n- to: ${NOW}§\n- tags: a§, b\n\nPlanning§\n`,
    (text) => {
      writeFileSync(join(paths.log, "2026-03.md"), text)
      return readEntries(paths, {})
    },
  ],
  "team Log": [TASK, (text) => logLinesOf(readDocument(text)).map(parseLogLine)],
  "team merge": [
    TASK,
    (text) => task(mergeTask({ base, ours: task(text), theirs }, "Ann <a@example.com>", NOW)),
  ],
  range: ["§2026-03-02§..§7d", (text) => boundsOf(parseRange(text, "2026-03-09"))],
  "search query": [
    'retry§ "back off§" §',
    (text) => {
      const terms = parseQuery(text)
      return [terms.map((term) => holds(text, term)), snippetOf(text, terms)]
    },
  ],
  "connector output": [
    '§[{"type":"notice","title":"Hi§","url":"https://example.com/§"},§{"type":"event","title":"A","start":"2026-03-02T09:00:00Z§"}]',
    readItems,
  ],
  "hook payload": [
    '{"hook_event_name":"Stop§","session_id":"a§","cwd":"/code","transcript_path":"/.claude/§a.jsonl","x":§1}',
    decodeHookEvent,
  ],
  arguments: ["week§ add §Book --day§ tue§ --json", (text) => parseInvocation(COMMANDS, text.split(" "))],
}

import { seeded } from "../support/random.ts"
import type { Sandbox } from "../support/sandbox.ts"

export const makeTasks = (count: number) => {
  const { words, below, chance, pick } = seeded(count)
  return Array.from({ length: count }, (_, index) => ({
    n: index + 1,
    title: `${words(3 + below(4))} ${index + 1}`,
    status: index === 0 ? "current" : pick(["current", "backlog", "backlog"]),
    requirement: words(30 + below(60)),
    plan: Array.from({ length: below(6) }, () => words(8)),
    items: Array.from({ length: 2 + below(8) }, () => ({ box: chance(0.4) ? "x" : " ", text: words(7) })),
    notes: Array.from(
      { length: 1 + below(4) },
      () => words(20 + below(40)) + (chance(0.02) ? " zeppelin" : ""),
    ),
  }))
}

export type MadeTask = ReturnType<typeof makeTasks>[number]

const planOf = ({ plan }: MadeTask) => plan.map((step, index) => `${index + 1}. ${step}`).join("\n")

/** The first task has a repository to itself, and the rest share the others. */
export const writeLedgeTasks = (box: Sandbox, tasks: MadeTask[], repos: string[]) => {
  const orders: Record<string, number> = {}
  for (const task of tasks) {
    orders[task.status] = (orders[task.status] ?? 0) + 1
    box.write(
      `.ledge/tasks/2026-03-02-task-${task.n}.md`,
      `---
id: task-${task.n}
title: ${task.title}
status: ${task.status}
order: ${orders[task.status]}
repo: ${repos[task.n === 1 ? 0 : 1 + (task.n % 2)] ?? ""}
sessions: []
created: 2026-03-02T09:15:00+01:00
updated: 2026-03-02T11:40:00+01:00
---

## Requirement

${task.requirement}

## Plan

${planOf(task)}

## Checklist

${task.items.map(({ box, text }) => `- [${box}] ${text}`).join("\n")}

## Notes

${task.notes.map((note, index) => `### 2026-03-0${index + 2}\n${note}`).join("\n\n")}
`,
    )
  }
}

export const writeBacklogTasks = (box: Sandbox, tasks: MadeTask[], repo: string) => {
  for (const task of tasks) {
    box.write(
      `${repo}/backlog/tasks/task-${task.n} - ${task.title.replaceAll(" ", "-")}.md`,
      `---
id: TASK-${task.n}
title: ${task.title}
status: ${task.status === "current" ? "In Progress" : "To Do"}
assignee: []
created_date: '2026-03-02 09:15'
labels: []
dependencies: []
---

## Description

<!-- SECTION:DESCRIPTION:BEGIN -->
${task.requirement}
<!-- SECTION:DESCRIPTION:END -->

## Acceptance Criteria
<!-- AC:BEGIN -->
${task.items.map(({ box, text }, index) => `- [${box}] #${index + 1} ${text}`).join("\n")}
<!-- AC:END -->

## Implementation Plan

<!-- SECTION:PLAN:BEGIN -->
${planOf(task)}
<!-- SECTION:PLAN:END -->

## Implementation Notes

<!-- SECTION:NOTES:BEGIN -->
${task.notes.join("\n\n")}
<!-- SECTION:NOTES:END -->
`,
    )
  }
}

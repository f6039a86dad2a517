import { type Status, withStatus } from "@ledge/core/store/task/task.ts"
import { compareText } from "@ledge/core/text.ts"
import type { TaskRow } from "@ledge/core/views/desk.ts"
import { todayView } from "@ledge/core/views/today.ts"
import { createMemo, For, type JSX, Show } from "solid-js"
import { desk } from "../state/desk.ts"
import { act } from "../state/toast.ts"
import { TaskList } from "../task/TaskList.tsx"
import { AddField } from "../ui/AddField.tsx"
import { Checkbox, Empty, formatDay, Section, ViewHeader } from "../ui/parts.tsx"
import { LiveSessions, Needs } from "./Needs.tsx"
import { Agenda, ConnectorFailures } from "./Outside.tsx"

import { Suggestions } from "./Suggestions.tsx"

const NewTask = (props: { readonly status: Exclude<Status, "done"> }): JSX.Element => (
  <AddField label="Add a task" onAdd={(title) => act("addTask", { title, status: props.status }, "Added")} />
)

export const Current = (): JSX.Element => {
  const today = createMemo(() => todayView(desk.tasks, undefined, desk.today))
  const due = (): Array<TaskRow> => [...today().overdue, ...today().planned]
  const current = createMemo(() => withStatus(desk.tasks, "current"))

  return (
    <>
      <ViewHeader title="Current" />
      <Needs />
      <Show when={due().length + desk.todayItems.length + desk.agenda.length > 0}>
        <Section title="Today" icon="sun" aside={<span class="muted">{formatDay(desk.today)}</span>}>
          <Agenda />
          <TaskList tasks={due()} />
          <ul>
            <For each={desk.todayItems}>
              {(item) => (
                <li class="item" classList={{ done: item.done }}>
                  <Checkbox
                    label={item.text}
                    done={item.done}
                    onSet={(done) => act("tickWeekItem", { week: desk.week, item, done })}
                  />
                  <span class="item-text">{item.text}</span>
                </li>
              )}
            </For>
          </ul>
        </Section>
      </Show>
      <Section title="In hand" icon="current">
        <TaskList tasks={today().current} ordering={current()} />
        <NewTask status="current" />
        <Show when={current().length === 0}>
          <Empty icon="current" title="Nothing in hand">
            Add a task and give it a repository, or run <code>ledge add "title"</code> inside one. Every agent
            session that starts there is then briefed on it.
          </Empty>
        </Show>
      </Section>
      <Suggestions />
      <LiveSessions />
      <ConnectorFailures />
    </>
  )
}

export const Backlog = (): JSX.Element => {
  const tasks = createMemo(() => withStatus(desk.tasks, "backlog"))
  return (
    <>
      <ViewHeader title="Backlog" />
      <TaskList tasks={tasks()} ordering={tasks()} />
      <NewTask status="backlog" />
      <Show when={tasks().length === 0}>
        <Empty icon="backlog" title="Nothing parked">
          Add an idea for later, or park a current task with <kbd>P</kbd> and say what it waits for.
        </Empty>
      </Show>
    </>
  )
}

export const Done = (): JSX.Element => {
  const tasks = createMemo(() =>
    withStatus(desk.tasks, "done").sort((a, b) => compareText(b.updated, a.updated)),
  )
  return (
    <>
      <ViewHeader title="Done" />
      <TaskList tasks={tasks()} />
      <Show when={tasks().length === 0}>
        <Empty icon="done" title="Nothing finished yet">
          Finish a task with <kbd>D</kbd>. It is kept here with its notes, and can be started again.
        </Empty>
      </Show>
    </>
  )
}

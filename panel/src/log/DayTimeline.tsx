import { clip } from "@ledge/core/text.ts"
import { describeDuration, projectName } from "@ledge/core/views/amounts.ts"
import { describeClock } from "@ledge/core/views/time.ts"
import type { LogEntry, Wording, WorkUnit } from "@ledge/core/worklog/records.ts"
import { createSignal, For, type JSX, Show } from "solid-js"
import { createLive, desk, shortPath, taskById } from "../state/desk.ts"
import { hrefOf } from "../state/route.ts"
import { act } from "../state/toast.ts"
import { AddField } from "../ui/AddField.tsx"
import { Empty, Warning } from "../ui/parts.tsx"
import { Evidence } from "./Evidence.tsx"

const ENTRY_CHARACTERS = 600

const Words = (props: { readonly of: Wording; readonly href?: string | undefined }): JSX.Element => (
  <>
    <Show when={props.href} fallback={clip(props.of.text, ENTRY_CHARACTERS)}>
      <a href={props.href}>{clip(props.of.text, ENTRY_CHARACTERS)}</a>
    </Show>{" "}
    <Show when={props.of.isModelWritten}>
      <span class="tag">model-written</span>
    </Show>
  </>
)

const asideOf = ({ activeSeconds, tags = [], fields = {} }: LogEntry): string =>
  [
    activeSeconds && describeDuration(activeSeconds),
    ...tags.map((tag) => `#${tag}`),
    ...Object.entries(fields).map(([name, value]) => `${name}: ${value}`),
  ]
    .filter(Boolean)
    .join(" · ")

const Entry = (props: { readonly entry: LogEntry }): JSX.Element => {
  const sessionHref = (): string | undefined => {
    const session = props.entry.references.find(({ kind }) => kind === "session")
    return session && props.entry.kind === "session" ? hrefOf("history", session.id) : undefined
  }
  return (
    <li class="entry">
      <time datetime={props.entry.start}>
        {
          { day: "", by: `~${describeClock(props.entry.start)}`, exact: describeClock(props.entry.start) }[
            props.entry.precision
          ]
        }
      </time>
      <span class="muted">{props.entry.action ?? props.entry.kind}</span>
      <p>
        <Words of={props.entry} href={sessionHref()} />
        <span class="muted">{asideOf(props.entry)}</span>
        <For each={props.entry.references.filter(({ kind }) => kind === "commit" || kind === "pull")}>
          {(reference) => <Evidence of={reference} />}
        </For>
      </p>
    </li>
  )
}

const Unit = (props: { readonly unit: WorkUnit }): JSX.Element => {
  const taskHref = (): string | undefined => {
    const task = taskById(props.unit.taskId)
    return task && hrefOf(task.status, task.id)
  }
  // A lone entry would only be repeated by its heading.
  const isLone = (): boolean => props.unit.entries.length === 1 && !props.unit.taskId
  return (
    <li class="unit">
      <header>
        <h2>
          <Show when={!isLone()} fallback={projectName(props.unit.project) || "Logged"}>
            <Words of={props.unit.title} href={taskHref()} />
          </Show>
        </h2>
        <span class="row-aside">
          {[
            !isLone() && projectName(props.unit.project),
            props.unit.activeSeconds && describeDuration(props.unit.activeSeconds),
          ]
            .filter(Boolean)
            .join(" · ")}
        </span>
      </header>
      <ul>
        <For each={props.unit.entries}>{(entry) => <Entry entry={entry} />}</For>
      </ul>
    </li>
  )
}

export const DayTimeline = (props: {
  readonly day: string
  readonly version: () => unknown
}): JSX.Element => {
  const log = createLive("log", () => ({ day: props.day }), props.version)
  const kinds = createLive("entryKinds", () => ({}))
  const [kind, setKind] = createSignal("note")
  const [time, setTime] = createSignal("12:00")
  const isToday = (): boolean => props.day === desk.today
  const add = (text: string): Promise<unknown> =>
    act("addEntry", { text, kind: kind(), from: isToday() ? undefined : `${props.day} ${time()}` }, "Logged")
  return (
    <>
      <div class="new-entry">
        <AddField label="Log what no tool saw" onAdd={add} />
        <Show when={!isToday()}>
          <input
            class="input"
            type="time"
            aria-label="Time"
            value={time()}
            onChange={({ target }) => setTime(target.value)}
          />
        </Show>
        <select class="input" aria-label="Kind" onChange={({ target }) => setKind(target.value)}>
          <For each={kinds.value}>{(name) => <option selected={name === kind()}>{name}</option>}</For>
        </select>
      </div>
      <Warning text={log.error ?? kinds.error} />
      <Show when={log.value?.days.length === 0}>
        <Empty icon="note" title="No work is recorded">
          Commits, sessions and ticks appear here by themselves.
        </Empty>
      </Show>
      <ul>
        <For each={log.value?.days[0]?.units.toReversed()}>{(unit) => <Unit unit={unit} />}</For>
      </ul>
      <For each={log.value?.problems}>
        {(problem) => (
          <p class="hint">
            Left out {shortPath(problem.file)}: {problem.cause}
          </p>
        )}
      </For>
    </>
  )
}

import type { TaskPage } from "@ledge/core/contract.ts"
import type { TextField } from "@ledge/core/store/task/text-fields.ts"
import type { BoardRow } from "@ledge/core/views/board.ts"
import type { TaskRow } from "@ledge/core/views/desk.ts"
import { createMemo, For, Index, type JSX, Show } from "solid-js"
import { createLive, desk, shortPath, taskById } from "../state/desk.ts"
import { act } from "../state/toast.ts"
import { whileShown } from "../team/actions.ts"
import { BoardToolbar, Log, Standing } from "../team/Shared.tsx"
import { AddField } from "../ui/AddField.tsx"
import { DetailPane } from "../ui/DetailPane.tsx"
import { Editable } from "../ui/Editable.tsx"
import { Icon, IconButton } from "../ui/Icon.tsx"
import { Markdown } from "../ui/Markdown.tsx"
import { CopyButton, formatDay, Section, Warning } from "../ui/parts.tsx"
import { ReadOnly } from "../ui/read-only.ts"
import { PullFact } from "../views/Outside.tsx"
import { RepoList } from "../views/RepoList.tsx"
import { askForAction, askForDay, finish, launch, taskActions } from "./actions.ts"
import { Captures } from "./Captures.tsx"
import { Checklist } from "./Checklist.tsx"
import { ContinueIn } from "./ContinueIn.tsx"
import { TaskReceipt } from "./Receipt.tsx"
import { Sessions } from "./Sessions.tsx"
import { PlannedDay } from "./TaskList.tsx"

const ON_TOOLBAR = ["Start", "Unblock", "Park", "Block", "Finish", "Close"]

const Toolbar = (props: { readonly task: TaskRow }): JSX.Element => (
  <>
    <Index each={taskActions(props.task).filter(({ label }) => ON_TOOLBAR.includes(label))}>
      {(action) => (
        <button type="button" class="button quiet" onClick={() => action().run()}>
          <Icon name={action().icon} />
          {action().label}
        </button>
      )}
    </Index>
    <IconButton icon="more" label="More actions" onClick={() => askForAction(props.task)} />
    <button type="button" class="button primary" onClick={() => launch(props.task.id, true)}>
      <Icon name="terminal" />
      Open in Claude
    </button>
  </>
)

interface FieldProps {
  readonly page: TaskPage
  readonly field: TextField
  readonly placeholder?: string
  readonly children?: JSX.Element
}

const Field = (props: FieldProps): JSX.Element => (
  <Editable
    label={props.field}
    value={props.page.texts[props.field]}
    placeholder={props.placeholder ?? ""}
    isMultiline={"children" in props}
    onSave={(text, was) =>
      act("rewrite", { id: props.page.task.id, field: props.field, was, text }, `Saved the ${props.field}`)
    }
  >
    {props.children}
  </Editable>
)

const Facts = (props: { readonly page: TaskPage; readonly row: TaskRow | undefined }): JSX.Element => (
  <div class="facts">
    <div class="fact">
      <Icon name="folder" />
      <Field page={props.page} field="repo" placeholder="Repository" />
    </div>
    <div class="fact">
      <Icon name="branch" />
      <Field page={props.page} field="branch" placeholder="Any branch" />
    </div>
    <PullFact pull={props.row?.pull} />
    <Show when={props.row?.pull?.standing === "merged" && props.row.status !== "done"}>
      <button type="button" class="fact" onClick={() => props.row && finish(props.row)}>
        <Icon name="done" />
        Finish this task
      </button>
    </Show>
    <Show when={props.row && props.page.task.status !== "done"}>
      <button type="button" class="fact" title="Plan a day" onClick={() => props.row && askForDay(props.row)}>
        <Icon name="calendar" />
        <Show when={props.page.task.planned} fallback="Plan a day">
          {(day) => <PlannedDay day={day()} />}
        </Show>
      </button>
    </Show>
    <Show when={props.page.task.status === "backlog" && props.page.onBoard?.standing !== "pool"}>
      <div class="fact">
        <Icon name="pause" />
        <Field page={props.page} field="parked" placeholder="Why it waits" />
      </div>
    </Show>
  </div>
)

const PendingWork = (props: { readonly id: string }): JSX.Element => {
  const rows = createMemo(() =>
    desk.pending.filter((row) => row.task?.id === props.id && row.findings.length > 0),
  )
  return (
    <Show when={rows().length > 0}>
      <Section title="Pending work">
        <RepoList rows={rows()} />
      </Section>
    </Show>
  )
}

const Body = (props: { readonly page: TaskPage; readonly row: TaskRow | undefined }): JSX.Element => (
  <>
    <h1 class="detail-title">
      <Field page={props.page} field="title" />
    </h1>
    <Show when={props.page.onBoard}>{(row) => <Standing row={row()} task={props.page.task} />}</Show>
    <Facts page={props.page} row={props.row} />
    <Section title="Requirement">
      <Field page={props.page} field="requirement" placeholder="What is it for, and when is it done?">
        <Markdown text={props.page.task.requirement} />
      </Field>
    </Section>
    <Section title="Plan">
      <Field page={props.page} field="plan" placeholder="One step a line">
        <ol class="plan">
          <For each={props.page.task.plan}>{(step) => <li>{step}</li>}</For>
        </ol>
      </Field>
    </Section>
    <Checklist task={props.page.task} />
    <Section title="Notes">
      <AddField
        label="Add a note"
        owner={props.page.task.id}
        isMultiline
        onAdd={(text) => act("addNote", { id: props.page.task.id, text }, "Noted")}
      />
      <For each={props.page.task.notes.toReversed()}>
        {(note) => (
          <div class="note">
            <time datetime={note.date}>{formatDay(note.date)}</time>
            <Markdown text={note.body} />
          </div>
        )}
      </For>
    </Section>
    <Show when={props.page.task.log}>{(entries) => <Log entries={entries()} />}</Show>
    <Captures changes={props.page.captures} />
    <PendingWork id={props.page.task.id} />
    <Show when={!props.page.onBoard?.closedAt}>
      <ContinueIn id={props.page.task.id} />
    </Show>
    <Sessions sessions={props.page.sessions} />
    <TaskReceipt task={props.page.task} />
    <Section title="References">
      <Field page={props.page} field="references" placeholder="Links, logs, anything pasted">
        <Markdown text={props.page.task.references} />
      </Field>
    </Section>
    <Show when={props.page.task.extra}>
      <Section title="Also in the file">
        <Markdown text={props.page.task.extra} />
      </Section>
    </Show>
    <footer class="file">
      <span>{shortPath(props.page.task.file)}</span>
      <CopyButton label="Copy the file's path" text={props.page.task.file} />
    </footer>
  </>
)

export const TaskDetail = (props: { readonly id: string }): JSX.Element => {
  const page = createLive("task", () => ({ id: props.id }))
  const row = createMemo(() => taskById(props.id))
  const onBoard = (): BoardRow | undefined => page.value?.onBoard
  const isClosed = (): boolean => onBoard()?.closedAt !== undefined
  whileShown(onBoard)
  const toolbar = (
    <Show when={!isClosed()}>
      <Show
        when={row()}
        fallback={<Show when={onBoard()}>{(shared) => <BoardToolbar row={shared()} />}</Show>}
      >
        {(task) => <Toolbar task={task()} />}
      </Show>
    </Show>
  )
  return (
    <DetailPane label={row()?.title ?? onBoard()?.title ?? "Task"} taskId={props.id} toolbar={toolbar}>
      <Warning text={page.error} />
      <ReadOnly.Provider value={isClosed}>
        <Show when={page.value}>{(loaded) => <Body page={loaded()} row={row()} />}</Show>
      </ReadOnly.Provider>
    </DetailPane>
  )
}

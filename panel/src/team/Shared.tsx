import type { LogEntry, Task } from "@ledge/core/store/task/task.ts"
import { nameOf } from "@ledge/core/team/person.ts"
import type { BoardRow } from "@ledge/core/views/board.ts"
import { describeAge } from "@ledge/core/views/time.ts"
import { createSignal, For, Index, type JSX, Show } from "solid-js"
import { now } from "../state/desk.ts"
import { act } from "../state/toast.ts"
import { Icon, IconButton } from "../ui/Icon.tsx"
import { Section } from "../ui/parts.tsx"
import { boardActions, isMine } from "./actions.ts"
import { askForMove, More } from "./BoardRows.tsx"
import { Flags } from "./Flags.tsx"

// The parts of a task's page that only a shared task has.

const FIRST_ENTRIES = 8
const ON_TOOLBAR = ["Claim", "Assign", "Close"]

/** For an open task that is not on the person's desk. */
export const BoardToolbar = (props: { readonly row: BoardRow }): JSX.Element => (
  <>
    <Index
      each={boardActions(props.row)
        .filter(({ label }) => ON_TOOLBAR.includes(label))
        .reverse()}
    >
      {(action) => (
        <button
          type="button"
          class={`button ${action().label === "Claim" ? "primary" : "quiet"}`}
          onClick={() => action().run()}
        >
          <Icon name={action().icon} />
          {action().label}
        </button>
      )}
    </Index>
    <IconButton icon="more" label="More actions" onClick={() => askForMove(props.row)} />
  </>
)

const holderOf = (row: BoardRow): string =>
  row.owner ? `${nameOf(row.owner)}${isMine(row) ? " (you)" : ""}` : row.closedAt ? "Nobody" : "In the pool"

export const Standing = (props: { readonly row: BoardRow; readonly task: Task }): JSX.Element => (
  <>
    <div class="facts standing">
      <div class="fact" title={props.row.owner}>
        <Icon name="person" />
        {holderOf(props.row)}
      </div>
      <div class="fact">
        <Icon name="team" />
        {props.row.team}
      </div>
      <div class="fact">
        <Flags alerts={props.row.alerts} />
        <For each={[props.row.category ?? [], props.row.tags].flat()}>
          {(label) => <span class="tag">{label}</span>}
        </For>
      </div>
    </div>
    <Show when={props.row.closedAt}>
      <div class="conclusion">
        <p class="muted">{props.row.standing === "done" ? "Done" : "Cancelled"}, and now read-only</p>
        {props.row.conclusion}
      </div>
    </Show>
    <Show when={props.row.alerts.includes("conflict")}>
      <div class="conflict" role="status">
        <p>
          Two people changed the {props.task.shared?.conflicts.join(" and the ")} at once. The version that
          was sent first stands, and the other is in the notes.
        </p>
        <div class="buttons">
          <button type="button" class="button" onClick={() => act("resolve", { id: props.row.id })}>
            Mark resolved
          </button>
        </div>
      </div>
    </Show>
  </>
)

export const Log = (props: { readonly entries: ReadonlyArray<LogEntry> }): JSX.Element => {
  const [limit, setLimit] = createSignal(FIRST_ENTRIES)
  return (
    <Section title="Log">
      <ol class="task-log">
        <Index each={props.entries.slice(-limit()).reverse()}>
          {(entry) => (
            <li>
              <span>
                <b title={entry().who}>{nameOf(entry().who)}</b> {entry().what}
              </span>
              <time datetime={entry().at} title={new Date(entry().at).toLocaleString()}>
                {describeAge(entry().at, now())}
              </time>
            </li>
          )}
        </Index>
      </ol>
      <Show when={props.entries.length > limit()}>
        <More label={`${props.entries.length - limit()} earlier`} onClick={() => setLimit(Infinity)} />
      </Show>
    </Section>
  )
}

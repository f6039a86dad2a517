import type { TaskRow } from "@ledge/core/views/desk.ts"
import { describeAge, describeDay } from "@ledge/core/views/time.ts"
import { createMemo, createSignal, For, type JSX, Show } from "solid-js"
import { desk, lastName, now } from "../state/desk.ts"
import { hrefOf, route } from "../state/route.ts"
import { Flags } from "../team/Flags.tsx"
import { createDragging } from "../ui/drag.ts"
import { Icon } from "../ui/Icon.tsx"
import { PullTag } from "../views/Outside.tsx"
import { askForAction, moveTo } from "./actions.ts"

/** Thousands of rows take seconds to lay out, and the palette finds any of them sooner. */
const ROWS_PER_PAGE = 100

const ProgressRing = (props: { readonly task: TaskRow }): JSX.Element => {
  const percent = (): number => (100 * props.task.progress.ticked) / (props.task.progress.total || 1)
  return (
    <Show when={props.task.status !== "done"} fallback={<Icon name="done" />}>
      <svg
        class="ring"
        classList={{ parked: props.task.status === "backlog" }}
        viewBox="0 0 16 16"
        aria-hidden="true"
      >
        <circle cx="8" cy="8" r="6.75" pathLength="24" />
        <circle cx="8" cy="8" r="2.4" pathLength="100" stroke-dasharray={`${percent()} 100`} />
      </svg>
    </Show>
  )
}

const detailOf = ({ status, progress, parked }: TaskRow): string | undefined =>
  status === "current" ? progress.next : status === "backlog" ? parked : undefined

export const PlannedDay = (props: { readonly day: string }): JSX.Element => (
  <span class="when" classList={{ overdue: props.day < desk.today, today: props.day === desk.today }}>
    {describeDay(props.day, desk.today)}
  </span>
)

const Row = (props: { readonly task: TaskRow }): JSX.Element => (
  <a
    class="row"
    data-row={props.task.id}
    data-task={props.task.id}
    draggable={false}
    href={hrefOf(route().view, props.task.id)}
    aria-current={route().item === props.task.id || undefined}
    onContextMenu={(event) => {
      event.preventDefault()
      askForAction(props.task)
    }}
  >
    <ProgressRing task={props.task} />
    <span class="row-title">{props.task.title}</span>
    <span class="row-aside">
      <Show when={props.task.shared}>
        {(shared) => (
          <span class="shared" title={`Shared with ${shared().team}`}>
            <Flags alerts={[shared().conflicts.length > 0 && "conflict", shared().isUnsent && "unsent"]} />
            <Icon name="team" />
          </span>
        )}
      </Show>
      <PullTag pull={props.task.pull} />
      <Show when={props.task.status !== "done" && props.task.planned}>
        {(day) => <PlannedDay day={day()} />}
      </Show>
      <Show when={props.task.status === "current"} fallback={describeAge(props.task.updated, now())}>
        {props.task.progress.total > 0 && `${props.task.progress.ticked}/${props.task.progress.total}`}
      </Show>
    </span>
    <Show when={props.task.repo || detailOf(props.task)}>
      <span class="row-detail">
        <Show when={props.task.repo}>{(repo) => <span class="tag">{lastName(repo())}</span>}</Show>{" "}
        {detailOf(props.task)}
      </span>
    </Show>
  </a>
)

interface Props {
  readonly tasks: ReadonlyArray<TaskRow>
  /** The whole list that these rows are in, when they can be put in another order. */
  readonly ordering?: ReadonlyArray<TaskRow>
}

export const TaskList = (props: Props): JSX.Element => {
  const [limit, setLimit] = createSignal(ROWS_PER_PAGE)
  const shown = createMemo(() => new Map(props.tasks.slice(0, limit()).map((task) => [task.id, task])))
  const dragging = createDragging<string>()
  const placeOf = (id: string): number => (props.ordering?.findIndex((task) => task.id === id) ?? 0) + 1

  const dragProps = (id: string): JSX.LiHTMLAttributes<HTMLLIElement> => ({
    ...dragging.source(() => id),
    ...dragging.target(
      (dragged) => (dragged === id ? undefined : placeOf(dragged) < placeOf(id) ? "after" : "before"),
      (dragged) => moveTo(dragged, placeOf(id)),
    ),
  })

  return (
    <ul class="rows">
      {/* By id, so that a row stays the same element, with its focus, while its task changes. */}
      <For each={[...shown().keys()]}>
        {(id) => (
          <li {...("ordering" in props ? dragProps(id) : {})}>
            <Show when={shown().get(id)}>{(task) => <Row task={task()} />}</Show>
          </li>
        )}
      </For>
      <Show when={props.tasks.length > limit()}>
        <li>
          <button type="button" class="row more" data-row onClick={() => setLimit(2 * limit())}>
            <Icon name="more" />
            {(props.tasks.length - limit()).toLocaleString()} more
          </button>
        </li>
      </Show>
    </ul>
  )
}

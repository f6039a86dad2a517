import type { TaskRow } from "@ledge/core/views/desk.ts"
import { describeAge, describeDay } from "@ledge/core/views/time.ts"
import { createSelector, createSignal, For, type JSX, Show } from "solid-js"
import { desk, lastName, now } from "../state/desk.ts"
import { hrefOf, route } from "../state/route.ts"
import { createDragging } from "../ui/drag.ts"
import { Icon } from "../ui/Icon.tsx"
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

interface Props {
  readonly tasks: ReadonlyArray<TaskRow>
  /** The whole list that these rows are in, when they can be put in another order. */
  readonly ordering?: ReadonlyArray<TaskRow>
}

export const TaskList = (props: Props): JSX.Element => {
  const isOpen = createSelector(() => route().item)
  const [shown, setShown] = createSignal(ROWS_PER_PAGE)
  const dragging = createDragging<TaskRow>()
  const placeOf = (task: TaskRow): number => (props.ordering?.indexOf(task) ?? 0) + 1

  const dragProps = (task: TaskRow): JSX.LiHTMLAttributes<HTMLLIElement> => ({
    ...dragging.source(() => task),
    ...dragging.target(
      (dragged) => (dragged === task ? undefined : placeOf(dragged) < placeOf(task) ? "after" : "before"),
      (dragged) => moveTo(dragged, placeOf(task)),
    ),
  })

  return (
    <ul class="rows">
      <For each={props.tasks.slice(0, shown())}>
        {(task) => (
          <li {...(props.ordering ? dragProps(task) : {})}>
            <a
              class="row"
              data-row={task.id}
              data-task={task.id}
              draggable={false}
              href={hrefOf(route().view, task.id)}
              aria-current={isOpen(task.id) || undefined}
              onContextMenu={(event) => {
                event.preventDefault()
                askForAction(task)
              }}
            >
              <ProgressRing task={task} />
              <span class="row-title">{task.title}</span>
              <span class="row-aside">
                <Show when={task.status !== "done" && task.planned}>
                  {(day) => <PlannedDay day={day()} />}
                </Show>
                <Show when={task.status === "current"} fallback={describeAge(task.updated, now())}>
                  {task.progress.total > 0 && `${task.progress.ticked}/${task.progress.total}`}
                </Show>
              </span>
              <Show when={task.repo || detailOf(task)}>
                <span class="row-detail">
                  <Show when={task.repo}>{(repo) => <span class="tag">{lastName(repo())}</span>}</Show>{" "}
                  {detailOf(task)}
                </span>
              </Show>
            </a>
          </li>
        )}
      </For>
      <Show when={props.tasks.length > shown()}>
        <li>
          <button type="button" class="row more" data-row onClick={() => setShown(2 * shown())}>
            <Icon name="more" />
            {(props.tasks.length - shown()).toLocaleString()} more
          </button>
        </li>
      </Show>
    </ul>
  )
}

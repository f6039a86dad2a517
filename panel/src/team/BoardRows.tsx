import { nameOf } from "@ledge/core/team/person.ts"
import type { BoardRow, Standing } from "@ledge/core/views/board.ts"
import { describeAge } from "@ledge/core/views/time.ts"
import { For, type JSX, Show } from "solid-js"
import { now, taskById } from "../state/desk.ts"
import { ask, matching } from "../state/prompt.ts"
import { hrefOf, route } from "../state/route.ts"
import { askForAction } from "../task/actions.ts"
import { Icon, type IconName } from "../ui/Icon.tsx"
import { boardActions, claim, whileShown } from "./actions.ts"
import { Flags } from "./Flags.tsx"

const ICONS: Readonly<Record<Standing, IconName>> = {
  pool: "backlog",
  claimed: "current",
  blocked: "pause",
  done: "done",
  cancelled: "close",
}

export const askForMove = (shown: BoardRow): void => {
  // A copy, since the board's rows are reused for other tasks as it changes.
  const row = { ...shown }
  const own = taskById(row.id)
  if (own) askForAction(own)
  else ask({ label: "Choose an action", choices: (typed) => matching(boardActions(row), typed) })
}

const detailOf = ({ standing, reason, conclusion, closedAt, progress }: BoardRow): string | undefined => {
  if (standing === "cancelled") return `Cancelled${conclusion ? `: ${conclusion}` : ""}`
  return standing === "blocked"
    ? `Blocked${reason ? `: ${reason}` : ""}`
    : closedAt
      ? conclusion
      : progress.next
}

const labelsOf = ({ category, tags }: BoardRow): Array<string> => [...(category ? [category] : []), ...tags]

const Row = (props: { readonly row: BoardRow }): JSX.Element => {
  whileShown(() => props.row)
  return (
    <li class="board-row" data-task={props.row.id}>
      <a
        class="row"
        classList={{ caution: props.row.standing === "blocked" }}
        data-row={props.row.id}
        href={hrefOf("team", props.row.id)}
        aria-current={route().item === props.row.id || undefined}
        onContextMenu={(event) => {
          if (props.row.closedAt) return
          event.preventDefault()
          askForMove(props.row)
        }}
      >
        <Icon name={ICONS[props.row.standing]} />
        <span class="row-title">{props.row.title}</span>
        <span class="row-aside">
          <Show when={props.row.closedAt && props.row.owner}>
            {(owner) => <span>{nameOf(owner())}</span>}
          </Show>
          <Show when={!props.row.closedAt && props.row.progress.total > 0}>
            <span>
              {props.row.progress.ticked}/{props.row.progress.total}
            </span>
          </Show>
          <span>{describeAge(props.row.closedAt ?? props.row.heldSince, now())}</span>
        </span>
        <Show when={props.row.alerts.length + labelsOf(props.row).length > 0 || detailOf(props.row)}>
          <span class="row-detail">
            <Flags alerts={props.row.alerts} />
            <For each={labelsOf(props.row)}>{(label) => <span class="tag">{label}</span>}</For>
            {detailOf(props.row)}
          </span>
        </Show>
      </a>
      <Show when={props.row.standing === "pool"}>
        <button
          type="button"
          class="button"
          aria-label={`Claim ${props.row.title}`}
          onClick={() => claim({ ...props.row })}
        >
          Claim
        </button>
      </Show>
    </li>
  )
}

export const More = (props: { readonly label: string; readonly onClick: () => unknown }): JSX.Element => (
  <button type="button" class="row more" data-row onClick={() => props.onClick()}>
    <Icon name="more" />
    {props.label}
  </button>
)

export const BoardRows = (props: { readonly rows: ReadonlyArray<BoardRow> }): JSX.Element => (
  <ul class="rows">
    {/* By id, so that focus and a click stay with their task while the board changes around it. */}
    <For each={props.rows.map(({ id }) => id)}>
      {(id) => <Show when={props.rows.find((row) => row.id === id)}>{(row) => <Row row={row()} />}</Show>}
    </For>
  </ul>
)

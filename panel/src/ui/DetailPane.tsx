import { type JSX, onCleanup, onMount } from "solid-js"
import { go, route } from "../state/route.ts"
import { IconButton } from "./Icon.tsx"

interface Props {
  readonly label: string
  /** The task that shortcuts act on while focus is in here. */
  readonly taskId?: string
  readonly toolbar?: JSX.Element
  readonly children: JSX.Element
}

/** An opened row: over the list in a narrow window, and beside it in a wide one. It borrows focus and gives it back. */
export const DetailPane = (props: Props): JSX.Element => {
  let pane!: HTMLElement
  const opener = document.activeElement
  onMount(() => pane.focus())
  onCleanup(() =>
    queueMicrotask(() => route().item === undefined && opener instanceof HTMLElement && opener.focus()),
  )
  return (
    <article ref={pane} class="detail" tabindex={-1} aria-label={props.label} data-task={props.taskId}>
      <div class="toolbar">
        <IconButton icon="left" label="Back" onClick={() => go(route().view)} />
        {props.toolbar}
      </div>
      <div class="detail-scroll">
        <div class="detail-body">{props.children}</div>
      </div>
    </article>
  )
}

import type { JSX } from "solid-js"

type DragProps = Pick<JSX.HTMLAttributes<HTMLElement>, "draggable" | "onDragStart" | "onDragEnd">
type DropProps = Pick<JSX.HTMLAttributes<HTMLElement>, "onDragOver" | "onDragLeave" | "onDrop">

export interface Dragging<Item> {
  readonly source: (item: () => Item) => DragProps
  /** `side` says where the marker line goes, or `undefined` when the item cannot land here. */
  readonly target: (
    side: (dragged: Item) => "before" | "after" | undefined,
    onDrop: (dragged: Item) => unknown,
  ) => DropProps
}

export const createDragging = <Item>(): Dragging<Item> => {
  let dragged: Item | undefined
  return {
    source: (item) => ({
      draggable: true,
      onDragStart: (event) => {
        dragged = item()
        // WebKit starts no drag without data.
        event.dataTransfer?.setData("application/x-ledge-row", "row")
      },
      onDragEnd: () => {
        dragged = undefined
      },
    }),
    target: (side, onDrop) => ({
      onDragOver: (event) => {
        const marker = dragged && side(dragged)
        if (!marker) return
        event.preventDefault()
        event.currentTarget.dataset.drop = marker
      },
      onDragLeave: ({ currentTarget }) => delete currentTarget.dataset.drop,
      onDrop: (event) => {
        event.preventDefault()
        delete event.currentTarget.dataset.drop
        if (dragged) onDrop(dragged)
      },
    }),
  }
}

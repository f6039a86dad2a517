import { type Accessor, createMemo, createSignal, For, type JSX, untrack } from "solid-js"

interface Row<Item> {
  readonly item: Accessor<Item>
  readonly set: (item: Item) => void
}

interface Props<Item> {
  readonly each: ReadonlyArray<Item>
  readonly children: (item: Accessor<Item>) => JSX.Element
}

const createRow = <Item,>(first: Item): Row<Item> => {
  const [item, setItem] = createSignal(first)
  return { item, set: (next) => setItem(() => next) }
}

/**
 * Items have no ids, so a row follows its text, or else stays in its place as an edit. An open editor then
 * keeps to its own item when others are added or removed around it.
 */
export const Items = <Item extends { readonly text: string }>(props: Props<Item>): JSX.Element => {
  const rows = createMemo<ReadonlyArray<Row<Item>>>((before) => {
    // Copies, since the fetched objects are overwritten in place by whatever comes to stand there.
    const items = props.each.map((item) => ({ ...item }))
    const byText = untrack(() => Map.groupBy(before, (row) => row.item().text))
    const followed = items.map(({ text }) => byText.get(text)?.shift())
    return items.map((item, index) => {
      const inPlace = followed.includes(before[index]) ? undefined : before[index]
      const row = followed[index] ?? inPlace ?? createRow(item)
      row.set(item)
      return row
    })
  }, [])
  return (
    <ul>
      <For each={rows()}>{(row) => props.children(row.item)}</For>
    </ul>
  )
}

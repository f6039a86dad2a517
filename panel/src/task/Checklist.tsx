import type { Task } from "@ledge/core/store/task/task.ts"
import type { JSX } from "solid-js"
import { act } from "../state/toast.ts"
import { AddField } from "../ui/AddField.tsx"
import { Editable } from "../ui/Editable.tsx"
import { Items } from "../ui/Items.tsx"
import { Checkbox, Section } from "../ui/parts.tsx"

export const Checklist = (props: { readonly task: Task }): JSX.Element => {
  const tally = (): string => {
    const { checklist } = props.task
    return checklist.length > 0 ? `${checklist.filter(({ done }) => done).length} of ${checklist.length}` : ""
  }
  return (
    <Section title="Checklist" aside={<span class="muted">{tally()}</span>}>
      <Items each={props.task.checklist.map((item, index) => ({ ...item, n: index + 1 }))}>
        {(item) => (
          <li class="item" classList={{ done: item().done }}>
            <Checkbox
              label={item().text}
              done={item().done}
              onSet={(done) => act("tickItem", { id: props.task.id, item: item(), done })}
            />
            <Editable
              label="item"
              placeholder="Leave it empty to remove it"
              value={item().text}
              onSave={(text, was) =>
                act(
                  "rewriteItem",
                  { id: props.task.id, item: { n: item().n, text: was }, text },
                  text.trim() ? "Saved" : "Removed the item",
                )
              }
            />
          </li>
        )}
      </Items>
      <AddField
        label="Add an item"
        owner={props.task.id}
        onAdd={(text) => act("addItem", { id: props.task.id, text })}
      />
    </Section>
  )
}

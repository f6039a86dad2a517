import type { Task } from "@ledge/core/store/task/task.ts"
import { Index, type JSX } from "solid-js"
import { act } from "../state/toast.ts"
import { AddField } from "../ui/AddField.tsx"
import { Editable } from "../ui/Editable.tsx"
import { Checkbox, Section } from "../ui/parts.tsx"

export const Checklist = (props: { readonly task: Task }): JSX.Element => {
  const tally = (): string => {
    const { checklist } = props.task
    return checklist.length > 0 ? `${checklist.filter(({ done }) => done).length} of ${checklist.length}` : ""
  }
  return (
    <Section title="Checklist" aside={<span class="muted">{tally()}</span>}>
      <ul>
        <Index each={props.task.checklist}>
          {(item, index) => (
            <li class="item" classList={{ done: item().done }}>
              <Checkbox
                label={item().text}
                done={item().done}
                onSet={(done) =>
                  act("tickItem", { id: props.task.id, item: { n: index + 1, text: item().text }, done })
                }
              />
              <Editable
                label="item"
                placeholder="Leave it empty to remove it"
                value={item().text}
                onSave={(text, was) =>
                  act(
                    "rewriteItem",
                    { id: props.task.id, item: { n: index + 1, text: was }, text },
                    text.trim() ? "Saved" : "Removed the item",
                  )
                }
              />
            </li>
          )}
        </Index>
      </ul>
      <AddField label="Add an item" onAdd={(text) => act("addItem", { id: props.task.id, text })} />
    </Section>
  )
}

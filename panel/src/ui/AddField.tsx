import { createSignal, type JSX, Show } from "solid-js"
import { Icon } from "./Icon.tsx"
import { MODIFIER } from "./keys.ts"
import { TextField } from "./TextField.tsx"

interface Props {
  readonly label: string
  readonly placeholder?: string
  readonly isMultiline?: boolean
  /** Resolves to something truthy once the text is saved. */
  readonly onAdd: (text: string) => Promise<unknown>
}

export const AddField = (props: Props): JSX.Element => {
  const [text, setText] = createSignal("")

  /** The field clears at once, so that the next line can be typed, and gets its text back on a failure. */
  const submit = async (): Promise<void> => {
    const typed = text()
    if (typed.trim() === "") return
    setText("")
    if (!(await props.onAdd(typed))) setText((since) => `${typed} ${since}`.trimEnd())
  }

  return (
    <div class="add-field">
      <Icon name="plus" />
      <TextField
        label={props.label}
        placeholder={props.placeholder ?? props.label}
        isMultiline={props.isMultiline}
        value={text()}
        onInput={setText}
        onSubmit={submit}
        onCancel={() => (document.activeElement as HTMLElement).blur()}
      />
      <Show when={props.isMultiline && text() !== ""}>
        <button type="button" class="button" title={`${MODIFIER} Enter`} onClick={submit}>
          Save
        </button>
      </Show>
    </div>
  )
}

import { type JSX, Show, useContext } from "solid-js"
import { createStore } from "solid-js/store"
import { Icon } from "./Icon.tsx"
import { MODIFIER } from "./keys.ts"
import { ReadOnly } from "./read-only.ts"
import { TextField } from "./TextField.tsx"

interface Props {
  readonly label: string
  /** What it adds to, where several fields have the same label. */
  readonly owner?: string
  readonly placeholder?: string
  readonly isMultiline?: boolean
  /** Resolves to something truthy once the text is saved. */
  readonly onAdd: (text: string) => Promise<unknown>
}

/** Unsent text is still there after a look at another task or view. */
const [drafts, setDraft] = createStore<Record<string, string>>({})

export const AddField = (props: Props): JSX.Element => {
  const isReadOnly = useContext(ReadOnly)
  const key = (): string => `${props.label} ${props.owner}`
  const text = (): string => drafts[key()] ?? ""

  /** The field clears at once, so that the next line can be typed, and gets its text back on a failure. */
  const submit = async (): Promise<void> => {
    const [field, typed] = [key(), text()]
    if (typed.trim() === "") return
    setDraft(field, "")
    if (!(await props.onAdd(typed))) setDraft(field, (since) => `${typed} ${since}`.trimEnd())
  }

  return (
    <Show when={!isReadOnly() || text() !== ""}>
      <div class="add-field">
        <Icon name="plus" />
        <TextField
          label={props.label}
          placeholder={props.placeholder ?? props.label}
          isMultiline={props.isMultiline}
          value={text()}
          onInput={(typed) => setDraft(key(), typed)}
          onSubmit={submit}
          onCancel={() => (document.activeElement as HTMLElement).blur()}
        />
        <Show when={props.isMultiline && text() !== ""}>
          <button type="button" class="button" title={`${MODIFIER} Enter`} onClick={submit}>
            Save
          </button>
        </Show>
      </div>
    </Show>
  )
}

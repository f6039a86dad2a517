import { joinParagraphs } from "@ledge/core/text.ts"
import { createSignal, type JSX, onCleanup, Show, useContext } from "solid-js"
import { showToast } from "../state/toast.ts"
import { IconButton } from "./Icon.tsx"
import { ReadOnly } from "./read-only.ts"
import { TextField } from "./TextField.tsx"

interface Props {
  readonly label: string
  readonly value: string
  readonly placeholder?: string
  readonly isMultiline?: boolean
  /** The value as it is shown, when that is more than plain text. */
  readonly children?: JSX.Element
  /** `was` is the value that the editing began from. Resolves to something truthy once saved. */
  readonly onSave: (text: string, was: string) => Promise<unknown>
}

/** Text that turns into its own editor. A draft is dropped only by saving it or by Escape. */
export const Editable = (props: Props): JSX.Element => {
  let root!: HTMLDivElement
  let isSaving = false
  let isGone = false
  const isReadOnly = useContext(ReadOnly)
  const [draft, setDraft] = createSignal<string>()
  const [was, setWas] = createSignal("")
  const hasConflict = (): boolean =>
    draft() !== undefined && props.value !== was() && props.value !== draft()?.trim()

  const begin = (): void => {
    setWas(props.value)
    setDraft(props.value)
  }

  const end = (): void => {
    const hadFocus = root.contains(document.activeElement)
    setDraft(undefined)
    if (hadFocus) root.querySelector("button")?.focus()
  }

  /** What was being edited can go away, as when an agent removes the item. The words must not go with it. */
  const handBack = (text: string): void =>
    showToast({ message: `Your edit to the ${props.label} was not saved:`, toCopy: text, isWarning: true })

  const save = async (text = draft(), base = was()): Promise<void> => {
    if (text === undefined || isSaving) return
    isSaving = true
    if (text === base || (await props.onSave(text, base))) end()
    else if (isGone) handBack(text)
    isSaving = false
  }

  onCleanup(() => {
    const text = draft()
    isGone = true
    if (text !== undefined && text !== was() && !isSaving) handBack(text)
  })

  const onClickText = ({ target }: MouseEvent): void => {
    if (!(target as Element).closest("a") && getSelection()?.isCollapsed !== false) begin()
  }

  /** Removing the field blurs it too, and so does the window hiding. Neither is a wish to save. */
  const onBlur = (): void => void (!isGone && document.hasFocus() && !hasConflict() && save())

  const shown = (): JSX.Element =>
    props.value === "" ? (
      <span class="placeholder">{props.placeholder}</span>
    ) : (
      (props.children ?? props.value)
    )

  const editor = (): JSX.Element => (
    <div ref={root} class="editable" classList={{ multiline: props.isMultiline }}>
      <Show
        when={draft() !== undefined}
        fallback={
          <Show
            when={props.isMultiline}
            fallback={
              <button type="button" class="editable-text" title={`Edit ${props.label}`} onClick={begin}>
                {shown()}
              </button>
            }
          >
            {/* Rendered text may hold links, which a button cannot. The button beside it serves the keyboard. */}
            <div class="editable-text" on:click={onClickText}>
              {shown()}
            </div>
            <IconButton icon="edit" label={`Edit ${props.label}`} onClick={begin} />
          </Show>
        }
      >
        <TextField
          label={props.label}
          placeholder={props.placeholder}
          isMultiline={props.isMultiline}
          takesFocus
          value={draft() ?? ""}
          onInput={setDraft}
          onSubmit={() => save()}
          onCancel={end}
          onBlur={onBlur}
        />
        <Show when={hasConflict()}>
          <div class="conflict" role="alert">
            <p>Meanwhile, the file changed to:</p>
            <blockquote>{props.value || "(nothing)"}</blockquote>
            <div class="buttons">
              <button
                type="button"
                class="button"
                onClick={() => save(joinParagraphs(props.value, draft()), props.value)}
              >
                Keep both
              </button>
              <button type="button" class="button" onClick={() => save(draft(), props.value)}>
                Use mine
              </button>
              <button type="button" class="button" onClick={end}>
                Use theirs
              </button>
            </div>
          </div>
        </Show>
      </Show>
    </div>
  )

  // A draft stays open when its task is closed meanwhile, so that the words can still be copied.
  return (
    <Show when={isReadOnly() && draft() === undefined} fallback={editor()}>
      <div class="editable fixed">{props.value && shown()}</div>
    </Show>
  )
}

import { createEffect, type JSX, onMount } from "solid-js"

interface Props {
  readonly label: string
  readonly value: string
  readonly placeholder?: string | undefined
  readonly isMultiline?: boolean | undefined
  readonly takesFocus?: boolean
  readonly onInput: (text: string) => void
  readonly onSubmit: () => void
  readonly onCancel: () => void
  readonly onBlur?: () => void
}

/** Grows with its text. Enter submits a line, and Cmd or Ctrl-Enter submits several. */
export const TextField = (props: Props): JSX.Element => {
  let area!: HTMLTextAreaElement
  createEffect(() => {
    area.style.height = ""
    if (props.value !== "") area.style.height = `${area.scrollHeight}px`
  })
  onMount(() => {
    if (!props.takesFocus) return
    area.focus()
    area.setSelectionRange(area.value.length, area.value.length)
  })

  const onKeyDown = (event: KeyboardEvent): void => {
    // While an input method is composing, these keys are its own. WebKit says so only by this code.
    if (event.isComposing || event.keyCode === 229) return
    const isSubmit = event.key === "Enter" && (!props.isMultiline || event.metaKey || event.ctrlKey)
    if (!isSubmit && event.key !== "Escape") return
    event.preventDefault()
    if (isSubmit) props.onSubmit()
    else props.onCancel()
  }

  return (
    <textarea
      ref={area}
      class="text-field"
      rows={1}
      aria-label={props.label}
      placeholder={props.placeholder}
      value={props.value}
      onInput={(event) => props.onInput(event.currentTarget.value)}
      onKeyDown={onKeyDown}
      onBlur={() => props.onBlur?.()}
    />
  )
}

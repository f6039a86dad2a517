import {
  createEffect,
  createMemo,
  createResource,
  createSignal,
  Index,
  type JSX,
  on,
  onCleanup,
  onMount,
  Show,
} from "solid-js"
import { type Action, ask, type Prompt } from "../state/prompt.ts"
import { Icon } from "../ui/Icon.tsx"

export const Palette = (props: { readonly prompt: Prompt }): JSX.Element => {
  let dialog!: HTMLDialogElement
  const [typed, setTyped] = createSignal("")
  const [selected, select] = createSignal(0)
  const [more] = createResource(typed, async (text) => ({
    text,
    actions: (await props.prompt.moreChoices?.(text)) ?? [],
  }))
  const choices = createMemo(() => [
    ...props.prompt.choices(typed()),
    ...(more.latest?.text === typed() ? more.latest.actions : []),
  ])

  onMount(() => dialog.showModal())
  // Closing the dialog before it is removed is what returns focus to where it was.
  onCleanup(() => dialog.close())
  createEffect(on(typed, () => select(0)))
  createEffect(() => document.getElementById(`choice-${selected()}`)?.scrollIntoView({ block: "nearest" }))

  const close = (then?: Action): void => {
    ask(undefined)
    then?.run()
  }

  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.isComposing || event.keyCode === 229) return
    const step = (by: number): unknown =>
      select((selected() + by + choices().length) % (choices().length || 1))
    const chosen = choices()[selected()]
    const handle = {
      ArrowDown: () => step(1),
      ArrowUp: () => step(-1),
      Enter: () => chosen && close(chosen),
      Escape: () => close(),
    }[event.key]
    if (handle) event.preventDefault()
    handle?.()
  }

  return (
    <dialog
      ref={dialog}
      class="palette"
      aria-label={props.prompt.label}
      on:keydown={onKeyDown}
      on:click={({ target }) => target === dialog && close()}
    >
      <input
        role="combobox"
        aria-label={props.prompt.label}
        aria-expanded={choices().length > 0}
        aria-controls="choices"
        aria-activedescendant={choices().length > 0 ? `choice-${selected()}` : undefined}
        placeholder={props.prompt.label}
        autocomplete="off"
        spellcheck={false}
        onInput={({ target }) => setTyped(target.value.trim())}
      />
      <div id="choices" role="listbox" aria-label="Choices" hidden={choices().length === 0}>
        <Index each={choices()}>
          {(choice, index) => (
            <>
              <Show when={choice().group !== choices()[index - 1]?.group}>
                <div class="choice-group" aria-hidden="true">
                  {choice().group}
                </div>
              </Show>
              <div
                id={`choice-${index}`}
                class="choice"
                role="option"
                tabIndex={-1}
                aria-selected={selected() === index}
                on:pointermove={() => select(index)}
                on:click={() => close(choice())}
              >
                <Icon name={choice().icon} />
                <span class="choice-label">{choice().label}</span>
                <span class="choice-detail">{choice().detail}</span>
                <Show when={choice().key}>
                  <kbd>{choice().key}</kbd>
                </Show>
              </div>
            </>
          )}
        </Index>
      </div>
    </dialog>
  )
}

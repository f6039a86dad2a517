import type { AnswerOf } from "@ledge/core/contract.ts"
import { createSignal, type JSX, onCleanup, onMount, Show } from "solid-js"
import { desk } from "../state/desk.ts"
import type { Action } from "../state/prompt.ts"
import { go, route } from "../state/route.ts"
import { act, showToast } from "../state/toast.ts"

interface Offer {
  readonly id: string
  readonly team: string
  readonly previewed: AnswerOf<"previewShare">
}

const [offer, setOffer] = createSignal<Offer>()

export const shareActions = (id: string): Array<Action> =>
  desk.teams.joined.map(({ name: team }) => ({
    label: `Share with ${team}`,
    icon: "team",
    run: async () => {
      const previewed = (await act("previewShare", { id, team }))?.value
      setOffer(previewed && { id, team, previewed })
    },
  }))

const Dialog = (props: Offer): JSX.Element => {
  let dialog!: HTMLDialogElement
  const close = (): void => void setOffer(undefined)
  const share = async (): Promise<void> => {
    const { id, team, previewed } = props
    close()
    const shared = (await act("share", { id, team, previewed }))?.value
    if (shared) showToast({ message: `Shared with ${team}` })
    if (shared && route().item === id) go(route().view, shared.id)
  }
  onMount(() => dialog.showModal())
  onCleanup(() => dialog.close())
  return (
    <dialog ref={dialog} class="palette share" aria-labelledby="share-title" onClose={close}>
      <h2 id="share-title">Share with {props.team}?</h2>
      <p class="muted">Everyone who can read its repository will see this. Sharing cannot be undone.</p>
      <textarea readonly aria-label="What will be published" value={props.previewed.text} />
      <div class="buttons">
        <button type="button" class="button" autofocus onClick={close}>
          Keep it private
        </button>
        <button type="button" class="button primary" onClick={share}>
          Share
        </button>
      </div>
    </dialog>
  )
}

export const SharePreview = (): JSX.Element => (
  <Show when={offer()} keyed>
    {(current) => <Dialog {...current} />}
  </Show>
)

import type { RequestOf } from "@ledge/core/contract.ts"
import type { FileChange, Omission, Restoration, TurnDiff } from "@ledge/core/snapshots/records.ts"
import { count } from "@ledge/core/text.ts"
import { describeOmissions, patchLines, RESTORE_ACTIONS } from "@ledge/core/views/patch.ts"
import { createSignal, For, Index, type JSX, Show } from "solid-js"
import { type Action, ask } from "../state/prompt.ts"
import { act, showToast } from "../state/toast.ts"
import { Icon } from "../ui/Icon.tsx"
import { Warning } from "../ui/parts.tsx"
import { createHistoric } from "./state.ts"

type Choice = Omit<RequestOf<"restore">, "isPreview">

interface Preview extends Restoration {
  readonly choice: Choice
}

const FILES_SHOWN = 200

const File = (props: { readonly file: FileChange }): JSX.Element => {
  const [isOpen, setOpen] = createSignal(false)
  const lines = (): ReturnType<typeof patchLines> =>
    patchLines(props.file.patch).filter(
      ({ kind, text }) => kind !== "heading" || /^(?:old mode|new mode|Binary)/.test(text),
    )
  return (
    <details class="change" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <code>{props.file.path}</code>
        <span>{props.file.kind}</span>
        <span>{props.file.isBinary ? "binary" : `+${props.file.added} −${props.file.removed}`}</span>
      </summary>
      <Show when={isOpen()}>
        <Show
          when={props.file.patch}
          fallback={
            <p>
              This is too long for the panel. <code>ledge diff</code> shows it.
            </p>
          }
        >
          <pre>
            <Index each={lines()}>{(line) => <span data-kind={line().kind}>{line().text}</span>}</Index>
          </pre>
        </Show>
      </Show>
    </details>
  )
}

const More = (props: { readonly among: number }): JSX.Element => (
  <Show when={props.among > FILES_SHOWN}>
    <p>and {count(props.among - FILES_SHOWN, "more file")}</p>
  </Show>
)

const Omissions = (props: { readonly label: string; readonly of: ReadonlyArray<Omission> }): JSX.Element => (
  <Show when={props.of.length > 0}>
    <p>
      {props.label}: {describeOmissions(props.of)}
    </p>
  </Show>
)

/** What a turn did to the files, by its snapshots. A turn without any shows nothing. */
export const Changes = (props: { readonly sessionId: string; readonly turn: number }): JSX.Element => {
  const diff = createHistoric("turnDiff", () => ({ id: props.sessionId, turn: props.turn }))
  const [preview, setPreview] = createSignal<Preview>()
  const [undo, setUndo] = createSignal<string>()

  const plan = async (choice: Choice): Promise<void> => {
    const planned = await act("restore", { ...choice, isPreview: true })
    setPreview(planned && { ...planned.value, choice })
  }

  const carryOut = async (choice: Choice): Promise<void> => {
    setPreview(undefined)
    const done = (await act("restore", { ...choice, isPreview: false }))?.value
    if (done === undefined) return
    setUndo(choice.turn === undefined ? undefined : done.undo)
    const left = done.skipped.length > 0 ? `. Left alone: ${describeOmissions(done.skipped)}` : ""
    showToast({ message: `Restored ${count(done.files.length, "file")}${left}`, isWarning: left !== "" })
  }

  const choose = ({ files, hasBefore, hasAfter }: TurnDiff): void => {
    const moments = (["before", "after"] as const).filter((at) => (at === "before" ? hasBefore : hasAfter))
    const choices = (files.length > 0 ? [true, false] : [false]).flatMap((isChangedOnly) =>
      moments.map(
        (moment): Action => ({
          label: `${isChangedOnly ? "This turn's files" : "The whole checkout"}, as ${moment} turn ${props.turn}`,
          icon: "undo",
          run: () => plan({ id: props.sessionId, turn: props.turn, moment, isChangedOnly }),
        }),
      ),
    )
    ask({ label: "Restore what? You see the files first.", choices: () => choices })
  }

  return (
    <>
      <Warning text={diff.error} />
      <Show when={diff.value}>
        {(found) => (
          <div class="changes">
            <header>
              <h4>{count(found().files.length, "file")} changed</h4>
              <Show when={undo()}>
                {(id) => (
                  <button
                    type="button"
                    class="button quiet"
                    onClick={() => plan({ id: id(), moment: "before", isChangedOnly: false })}
                  >
                    Undo restore
                  </button>
                )}
              </Show>
              <Show when={found().hasBefore || found().hasAfter}>
                <button type="button" class="button quiet" onClick={() => choose(found())}>
                  <Icon name="undo" />
                  Restore
                </button>
              </Show>
            </header>
            <Index each={found().files.slice(0, FILES_SHOWN)}>{(file) => <File file={file()} />}</Index>
            <More among={found().files.length} />
            <For each={found().caveats}>{(caveat) => <p class="caveat">{caveat}</p>}</For>
            <Omissions label="Left out" of={found().leftOut} />
            <Show when={preview()}>
              {(planned) => (
                <div class="restoring">
                  <For
                    each={planned().files.slice(0, FILES_SHOWN)}
                    fallback={<p>There is nothing to restore.</p>}
                  >
                    {({ kind, path }) => (
                      <p>
                        {RESTORE_ACTIONS[kind]} <code>{path}</code>
                      </p>
                    )}
                  </For>
                  <More among={planned().files.length} />
                  <Omissions label="Left alone" of={planned().skipped} />
                  <For each={planned().caveats}>{(caveat) => <p class="caveat">{caveat}</p>}</For>
                  <footer>
                    <button type="button" class="button quiet" onClick={() => setPreview(undefined)}>
                      Cancel
                    </button>
                    <Show when={planned().files.length > 0}>
                      <button type="button" class="button primary" onClick={() => carryOut(planned().choice)}>
                        Restore {count(planned().files.length, "file")}
                      </button>
                    </Show>
                  </footer>
                </div>
              )}
            </Show>
          </div>
        )}
      </Show>
    </>
  )
}

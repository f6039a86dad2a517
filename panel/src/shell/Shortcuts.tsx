import { For, type JSX } from "solid-js"
import { MODIFIER } from "../ui/keys.ts"

const SHORTCUTS: ReadonlyArray<readonly [what: string, ...keys: Array<string>]> = [
  ["Search and act", MODIFIER, "K"],
  ["New task", "N"],
  ["Move between rows", "↑", "↓"],
  ["Open the row", "Enter"],
  ["Undo", MODIFIER, "Z"],
]

/** Stands where an opened row would be. */
export const Shortcuts = (): JSX.Element => (
  <dl class="shortcuts">
    <For each={SHORTCUTS}>
      {([what, ...keys]) => (
        <>
          <dt>{what}</dt>
          <dd>
            <For each={keys}>{(key) => <kbd>{key}</kbd>}</For>
          </dd>
        </>
      )}
    </For>
  </dl>
)

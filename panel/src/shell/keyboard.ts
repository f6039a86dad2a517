import { ask, prompt } from "../state/prompt.ts"
import { go, route } from "../state/route.ts"
import { showToast, toast, undo } from "../state/toast.ts"
import { isTyping, moveKey } from "../ui/keys.ts"
import { availableActions, openPalette } from "./commands.ts"

const STEPS: Readonly<Record<string, number>> = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1 }

const rowsIn = (pane: ParentNode): Array<HTMLElement> =>
  [...pane.querySelectorAll<HTMLElement>("[data-row]")].filter((row) => row.checkVisibility())

const focusRow = (step: number): void => {
  const rows = rowsIn(document.activeElement?.closest(".detail") ?? document)
  const index = rows.indexOf(document.activeElement as HTMLElement)
  rows[index < 0 ? 0 : index + step]?.focus()
}

/** What a key does here, if anything. Escape with nothing to close is left to the window, which hides. */
const handlerFor = (event: KeyboardEvent): (() => unknown) | undefined => {
  const { key } = event
  const hasModifier = event.metaKey || event.ctrlKey
  if (hasModifier && key === "k") return prompt() ? () => ask(undefined) : openPalette
  if (event.defaultPrevented || document.querySelector("dialog[open]") || isTyping(event)) return undefined
  if (hasModifier) return key === "z" ? undo : undefined
  if (key === "Escape")
    return toast()?.isWarning ? () => showToast(undefined) : route().item ? () => go(route().view) : undefined
  if (key === "/") return openPalette
  const step = event.altKey ? undefined : STEPS[key]
  if (step) return () => focusRow(step)
  const shortcut = event.altKey ? { "-1": "Alt ↑", 1: "Alt ↓" }[moveKey(event)] : key.toUpperCase()
  return shortcut && !(event.repeat && !event.altKey)
    ? availableActions().find((action) => action.key === shortcut)?.run
    : undefined
}

export const onKeyDown = (event: KeyboardEvent): void => {
  const handle = handlerFor(event)
  if (handle === undefined) return
  event.preventDefault()
  handle()
}

/** A row that is moved or rebuilt loses focus. It gets it back, or if it has gone, the row now in its place does. */
export const keepRowFocus = (): void => {
  let last: { readonly pane: Element; readonly key: string; readonly index: number } | undefined
  document.addEventListener("focusin", ({ target }) => {
    const row = target as HTMLElement
    const [pane, key] = [row.closest(".list, .detail"), row.dataset.row]
    last = pane && key !== undefined ? { pane, key, index: rowsIn(pane).indexOf(row) } : undefined
  })
  document.addEventListener("pointerdown", () => {
    last = undefined
  })
  new MutationObserver(() => {
    if (last === undefined || document.activeElement !== document.body) return
    const { pane, key, index } = last
    const rows = rowsIn(pane)
    const row = rows.find(({ dataset }) => dataset.row === key) ?? rows[Math.min(index, rows.length - 1)]
    row?.focus()
  }).observe(document.body, { childList: true, subtree: true })
}

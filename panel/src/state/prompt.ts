import { fold } from "@ledge/core/text.ts"
import { createSignal } from "solid-js"
import type { IconName } from "../ui/Icon.tsx"

/** Something that can be done: a row in the palette, and perhaps a key or a button. */
export interface Action {
  readonly label: string
  readonly icon: IconName
  readonly detail?: string | undefined
  readonly group?: string
  readonly key?: string
  readonly run: () => unknown
}

/** A question for the palette. Native pickers are avoided, as their pop-ups would blur and so hide the window. */
export interface Prompt {
  readonly label: string
  readonly choices: (typed: string) => ReadonlyArray<Action>
  /** Slower choices, listed after the others when they arrive. */
  readonly moreChoices?: (typed: string) => Promise<ReadonlyArray<Action>>
}

const [current, setCurrent] = createSignal<Prompt>()

export const prompt: () => Prompt | undefined = current

export const ask = (next: Prompt | undefined): void => void setCurrent(next)

export const matches = (text: string, typed: string): boolean => {
  const folded = fold(text)
  return fold(typed)
    .split(/\s+/)
    .every((word) => folded.includes(word))
}

export const matching = (actions: ReadonlyArray<Action>, typed: string): Array<Action> =>
  actions.filter(({ label }) => matches(label, typed))

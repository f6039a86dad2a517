import { type Context, createContext } from "solid-js"

/** Under this, text is only shown: nothing turns into an editor, and nothing can be added or ticked. */
export const ReadOnly: Context<() => boolean> = createContext<() => boolean>(() => false)

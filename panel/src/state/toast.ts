import type { AnswerOf, RequestName, RequestOf } from "@ledge/core/contract.ts"
import { messageOf } from "@ledge/core/thrown.ts"
import { createSignal } from "solid-js"
import { call } from "./api.ts"

export interface Toast {
  readonly message: string
  readonly canUndo?: boolean
  /** It stays until it is closed. */
  readonly isWarning?: boolean
  /** A command, or unsaved words. */
  readonly toCopy?: string | undefined
}

const SHOWN_MILLISECONDS = 6000

const [current, setCurrent] = createSignal<Toast>()
let timer: ReturnType<typeof setTimeout> | undefined

export const toast: () => Toast | undefined = current

export const showToast = (next: Toast | undefined): void => {
  clearTimeout(timer)
  setCurrent(next)
  if (next && !next.isWarning) timer = setTimeout(() => setCurrent(undefined), SHOWN_MILLISECONDS)
}

/** Makes a change and reports it, with Undo, when `done` is given. A failure is shown and gives `undefined`. */
export const act = async <Name extends RequestName>(
  name: Name,
  request: RequestOf<Name>,
  done?: string,
): Promise<{ readonly value: AnswerOf<Name> } | undefined> => {
  try {
    const value = await call(name, request)
    showToast(done ? { message: done, canUndo: true } : undefined)
    return { value }
  } catch (error) {
    showToast({ message: messageOf(error), isWarning: true })
    return undefined
  }
}

export const undo = async (n?: number): Promise<void> => {
  const undone = await act("undo", { n })
  if (undone) showToast({ message: `Took back: ${undone.value.summary}` })
}

import type { Listing } from "@ledge/core/store/task/catalog.ts"

export interface UnsentWatch extends Disposable {
  readonly look: (listing: Pick<Listing, "tasks" | "others">, quietSeconds: number) => void
}

/**
 * Calls `send` once edits to shared tasks have paused, which leaves time for Undo. What a failed sync leaves
 * unsent looks the same afterwards, and so waits for the schedule.
 */
export const watchUnsent = (send: () => void): UnsentWatch => {
  let seen = ""
  let timer: ReturnType<typeof setTimeout> | undefined
  return {
    look: ({ tasks, others }, quietSeconds) => {
      const unsent = [...tasks, ...others]
        .flatMap(({ id, updated, shared }) => (shared?.isUnsent ? `${id} ${updated} ${shared.blob}` : []))
        .join()
      if (unsent === seen) return
      seen = unsent
      clearTimeout(timer)
      if (unsent !== "") timer = setTimeout(send, 1000 * quietSeconds)
    },
    [Symbol.dispose]: () => clearTimeout(timer),
  }
}

import type { Alert } from "@ledge/core/views/board.ts"
import { For, type JSX } from "solid-js"

const MEANINGS: Readonly<Record<Alert, string>> = {
  conflict: "Two people changed it at once",
  overdue: "Long in the same hands",
  stalled: "No change for days",
  unclaimed: "Long in the pool",
  unsent: "It has changes that the team does not have yet",
}

export const Flags = (props: { readonly alerts: ReadonlyArray<Alert | false> }): JSX.Element => (
  <For each={props.alerts.filter((alert) => alert !== false)}>
    {(alert) => (
      <span class={`flag flag-${alert}`} title={MEANINGS[alert]}>
        {alert}
      </span>
    )}
  </For>
)

import type { TaskPage } from "@ledge/core/contract.ts"
import { describeAge } from "@ledge/core/views/time.ts"
import { For, type JSX, Show } from "solid-js"
import { now } from "../state/desk.ts"
import { undo } from "../state/toast.ts"
import { Section } from "../ui/parts.tsx"

export const Captures = (props: { readonly changes: TaskPage["captures"] }): JSX.Element => (
  <Show when={props.changes.length > 0}>
    <Section title="Changed by capture">
      <ul>
        <For each={props.changes}>
          {(change) => (
            <li class="session">
              <span class="dot" />
              <p>
                {change.summary} <span class="muted">{describeAge(change.at, now())}</span>
              </p>
              <button type="button" class="button" onClick={() => undo(change.n)}>
                Undo
              </button>
            </li>
          )}
        </For>
      </ul>
    </Section>
  </Show>
)

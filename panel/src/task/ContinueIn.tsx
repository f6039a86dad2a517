import { For, type JSX, Show } from "solid-js"
import { agents } from "../state/agents.ts"
import { Icon } from "../ui/Icon.tsx"
import { Section } from "../ui/parts.tsx"
import { handOff } from "./actions.ts"

export const ContinueIn = (props: { readonly id: string }): JSX.Element => (
  <Show when={agents().length > 0}>
    <Section title="Continue in">
      <div class="choices">
        <For each={agents()}>
          {({ name, label }) => (
            <button
              type="button"
              class="button"
              aria-label={`Continue in ${label}`}
              onClick={() => handOff(props.id, name)}
            >
              <Icon name="terminal" />
              {label}
            </button>
          )}
        </For>
      </div>
    </Section>
  </Show>
)

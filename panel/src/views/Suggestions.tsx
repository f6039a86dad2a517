import type { Suggestion } from "@ledge/core/suggestions/suggestion.ts"
import { describeAge } from "@ledge/core/views/time.ts"
import { createMemo, For, type JSX, Show } from "solid-js"
import { Offer } from "../history/Sync.tsx"
import { createLive, desk, isLoaded, lastName, now } from "../state/desk.ts"
import { act } from "../state/toast.ts"
import { Icon, IconButton } from "../ui/Icon.tsx"
import { Section, Warning } from "../ui/parts.tsx"

const factsOf = ({ repo, branch, evidence, lastActivity }: Suggestion): string =>
  [repo && lastName(repo), branch, evidence, describeAge(lastActivity, now())].filter(Boolean).join(" · ")

const Row = (props: { readonly suggestion: Suggestion }): JSX.Element => (
  <li class="row">
    <Icon name={props.suggestion.sessions.length > 0 ? "history" : "branch"} />
    <span class="row-title">{props.suggestion.title}</span>
    <span class="choices">
      <button
        type="button"
        class="button"
        data-row={props.suggestion.id}
        aria-label={`Add ${props.suggestion.title}`}
        onClick={() => act("acceptSuggestion", { id: props.suggestion.id }, "Added")}
      >
        Add
      </button>
      <IconButton
        icon="close"
        label={`Decline ${props.suggestion.title}`}
        onClick={() => act("declineSuggestion", { id: props.suggestion.id }, "Declined")}
      />
    </span>
    <span class="row-detail">{factsOf(props.suggestion)}</span>
  </li>
)

/** Offered once nothing is in hand, and from then on, so that accepting one does not hide the rest. */
export const Suggestions = (): JSX.Element => {
  const isOffered = createMemo<boolean>(
    (was) => was || (isLoaded() && !desk.tasks.some(({ status }) => status === "current")),
    false,
  )
  const found = createLive("suggestions", () => (isOffered() ? {} : undefined))
  return (
    <Show when={isOffered()}>
      <Warning text={found.error} />
      <Show when={found.value?.length}>
        <Section title="Suggested from recent work" icon="history">
          <ul class="rows">
            <For each={found.value}>{(suggestion) => <Row suggestion={suggestion} />}</For>
          </ul>
        </Section>
      </Show>
      <Show when={!desk.history.isOn && desk.tasks.length === 0}>
        <p class="hint offer">
          Ledge can suggest tasks from your agents' recent sessions. <Offer isMain={false} />
        </p>
      </Show>
    </Show>
  )
}

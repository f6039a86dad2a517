import { describeHours, isOver } from "@ledge/core/outside/agenda.ts"
import { type ConnectorHealth, describeResult, troublesOf } from "@ledge/core/outside/health.ts"
import { describePull, needsWork, type PullBadge } from "@ledge/core/outside/outside.ts"
import { For, type JSX, Show } from "solid-js"
import { desk, now } from "../state/desk.ts"
import { act } from "../state/toast.ts"
import { Icon } from "../ui/Icon.tsx"
import { Section, Warning } from "../ui/parts.tsx"

const MaybeLink = (props: {
  readonly url: string | undefined
  readonly children: JSX.Element
}): JSX.Element => (
  <Show when={props.url} fallback={props.children}>
    <a href={props.url} target="_blank" rel="noreferrer">
      {props.children}
    </a>
  </Show>
)

export const PullTag = (props: { readonly pull: PullBadge | undefined }): JSX.Element => (
  <Show when={props.pull}>
    {(pull) => (
      <span
        class="pull"
        classList={{ "needs-work": needsWork(pull()), "is-merged": pull().standing === "merged" }}
        title={pull().title}
      >
        {describePull(pull())}
      </span>
    )}
  </Show>
)

export const PullFact = (props: { readonly pull: PullBadge | undefined }): JSX.Element => (
  <Show when={props.pull}>
    <span class="fact">
      <Icon name="link" />
      <MaybeLink url={props.pull?.url}>
        <PullTag pull={props.pull} />
      </MaybeLink>
    </span>
  </Show>
)

export const Agenda = (): JSX.Element => (
  <ul class="agenda">
    <For each={desk.agenda}>
      {(event) => (
        <li class="item" classList={{ over: isOver(event, now()) }}>
          <Icon name="calendar" />
          <span class="item-text">
            <MaybeLink url={event.url}>{event.title}</MaybeLink> <span class="muted">{event.location}</span>
          </span>
          <span class="row-aside">{describeHours(event, desk.today)}</span>
        </li>
      )}
    </For>
  </ul>
)

const isFailing = ({ state }: ConnectorHealth): boolean => state === "failing"

/** So that an old result does not pass for a fresh one, nor a missing one for an empty day. */
export const ConnectorFailures = (): JSX.Element => (
  <For each={desk.connectors.filter(isFailing)}>
    {(health) => (
      <Warning
        text={`The connector ${health.name} is failing (${describeResult(health, now())}): ${health.error}`}
      />
    )}
  </For>
)

export const Connectors = (): JSX.Element => (
  <Section
    title="Connectors"
    aside={
      <Show when={desk.connectors.length > 0}>
        <button type="button" class="button quiet" onClick={() => act("runConnectors", {})}>
          <Icon name="refresh" />
          Run now
        </button>
      </Show>
    }
  >
    <For each={desk.connectors}>
      {(health) => (
        <>
          <p class="setting">
            <span>{health.name}</span>
            <span>{describeResult(health, now())}</span>
          </p>
          <For each={troublesOf(health)}>{(text) => <Warning text={text} />}</For>
        </>
      )}
    </For>
    <p class="hint">
      <code>ledge connectors add</code> brings in pull requests, a calendar, or whatever a command prints.
    </p>
  </Section>
)

import type { SessionLine } from "@ledge/core/contract.ts"
import { shortId } from "@ledge/core/views/amounts.ts"
import { describeAge } from "@ledge/core/views/time.ts"
import { For, type JSX, Show } from "solid-js"
import { now } from "../state/desk.ts"
import { hrefOf } from "../state/route.ts"
import { Section } from "../ui/parts.tsx"
import { launch } from "./actions.ts"

const factsOf = ({ agent, isRunning, lastActivity }: SessionLine): string =>
  [agent, isRunning ? "running" : lastActivity && describeAge(lastActivity, now())]
    .filter(Boolean)
    .join(" · ")

export const Sessions = (props: { readonly sessions: ReadonlyArray<SessionLine> }): JSX.Element => (
  <Show when={props.sessions.length > 0}>
    <Section title="Sessions">
      <ul>
        <For each={props.sessions}>
          {(session) => (
            <li class="session">
              <span class="dot" classList={{ live: session.isRunning }} />
              <div>
                <p>
                  <a href={hrefOf("history", session.id)}>
                    {session.title ?? `Session ${shortId(session.id)}`}
                  </a>{" "}
                  <span class="muted">{factsOf(session)}</span>
                </p>
                <Show when={session.summary}>
                  <p class="muted">Model-written: {session.summary}</p>
                </Show>
              </div>
              <button type="button" class="button" onClick={() => launch(session.id, false)}>
                Resume
              </button>
            </li>
          )}
        </For>
      </ul>
    </Section>
  </Show>
)

import { AGENT_NAMES } from "@ledge/core/agents/agent.ts"
import { type JSX, Match, Show, Switch } from "solid-js"
import { desk } from "../state/desk.ts"
import { hrefOf } from "../state/route.ts"
import { act } from "../state/toast.ts"
import { Empty, Warning } from "../ui/parts.tsx"

export const Offer = (props: { readonly isMain: boolean }): JSX.Element => (
  <button
    type="button"
    class="button"
    classList={{ primary: props.isMain }}
    onClick={() => act("setSetting", { name: "history.agents", value: [...AGENT_NAMES] })}
  >
    Read past sessions
  </button>
)

/** Says why history may be short of what the agents hold, and stands in for a view that has nothing to show. */
export const Sync = (props: { readonly isEmpty: boolean; readonly isFiltered: boolean }): JSX.Element => (
  <>
    <Warning text={desk.history.failure && `New transcripts were not read: ${desk.history.failure}`} />
    <Switch>
      <Match when={props.isEmpty && desk.history.percent !== undefined}>
        <Empty icon="history" title="Reading transcripts">
          <progress max="100" value={desk.history.percent} aria-label="Reading transcripts" />
        </Empty>
      </Match>
      <Match when={props.isEmpty && desk.history.changedAt === 0 && !desk.history.isOn}>
        <Empty icon="history" title="Your past sessions, searchable">
          Ledge can read what Claude Code, Codex and Gemini CLI keep on this machine, and keep up from then
          on. Nothing leaves the machine. You choose what is kept in <a href={hrefOf("settings")}>Settings</a>
          .
          <Offer isMain />
        </Empty>
      </Match>
      <Match when={!desk.history.isOn}>
        <p class="hint offer">
          History does not keep up with any agent yet. <Offer isMain={false} />
        </p>
      </Match>
    </Switch>
    <Show
      when={
        props.isEmpty &&
        desk.history.percent === undefined &&
        (desk.history.changedAt > 0 || (desk.history.isOn && !desk.history.isSyncing))
      }
    >
      <Empty icon="history" title={props.isFiltered ? "Nothing matches" : "No sessions yet"}>
        {props.isFiltered
          ? "Try a longer range or another agent."
          : "Your agents' next sessions will appear here."}
      </Empty>
    </Show>
  </>
)

import { MINUTE } from "@ledge/core/durations.ts"
import type { NamedNeed } from "@ledge/core/needs/attention.ts"
import { clip, count } from "@ledge/core/text.ts"
import { describeState, type NeedKind, sessionTitle } from "@ledge/core/views/needs.ts"
import { describeAge } from "@ledge/core/views/time.ts"
import { createSignal, For, type JSX, Show } from "solid-js"
import { desk, now, taskById } from "../state/desk.ts"
import { ask, matching } from "../state/prompt.ts"
import { hrefOf } from "../state/route.ts"
import { act, showToast } from "../state/toast.ts"
import { taskActions } from "../task/actions.ts"
import { Icon, IconButton, type IconName } from "../ui/Icon.tsx"
import { Section } from "../ui/parts.tsx"
import { Problems } from "./Problems.tsx"

const LOOKS: Readonly<Record<NeedKind, readonly [IconName, tone: string]>> = {
  waiting: ["terminal", "caution"],
  meeting: ["calendar", "caution"],
  checks: ["warning", "danger"],
  changes: ["edit", "caution"],
  review: ["search", ""],
  idle: ["terminal", ""],
  overdue: ["sun", "danger"],
  unpushed: ["branch", "caution"],
  merged: ["done", ""],
  stalled: ["pause", ""],
  notice: ["flag", ""],
}
const LENGTHS = [
  ["For an hour", "1h"],
  ["For four hours", "4h"],
  ["Until tomorrow", "tomorrow"],
  ["Until Monday", "monday"],
] as const
const ROWS_SHOWN = 5

const snooze = ({ id, title }: NamedNeed, length: string): Promise<unknown> =>
  act("snooze", { id, length }, `${length === "none" ? "Woke" : "Snoozed"} “${clip(title, 40)}”`)

const askHowLong = (need: NamedNeed): void => {
  const choices = LENGTHS.map(([label, length]) => ({
    label,
    icon: "history" as const,
    run: () => snooze(need, length),
  }))
  ask({ label: "Snooze", choices: (typed) => matching(choices, typed) })
}

/** With a minute's grace, so that an hour just chosen does not read as 59 minutes. */
const timeLeft = (until: string): string =>
  describeAge(new Date(now()).toISOString(), Date.parse(until) + MINUTE)

const pageOf = ({ kind, taskId, repo, action }: NamedNeed): string | undefined => {
  if (action.url) return action.url
  if (kind === "unpushed") return hrefOf("pending", repo)
  return taskId && hrefOf("current", taskId)
}

/** What a task's row offers is one of the task's own actions. A command is shown for the person to run. */
const perform = ({ kind, taskId, action }: NamedNeed): unknown => {
  const task = kind === "waiting" || kind === "idle" ? undefined : taskById(taskId)
  const label = action.label === "Resume" ? "Open in Claude" : action.label
  const own = task && taskActions(task).find((candidate) => candidate.label === label)
  return own ? own.run() : showToast({ message: `${action.label}:`, toCopy: action.command, isWarning: true })
}

const NeedRow = (props: { readonly need: NamedNeed; readonly until?: string }): JSX.Element => (
  <li class={`row need ${LOOKS[props.need.kind][1]}`}>
    <Icon name={LOOKS[props.need.kind][0]} />
    <span class="row-title">
      <Show when={pageOf(props.need)} fallback={props.need.title}>
        {(href) => (
          <a
            href={href()}
            data-row={props.need.id}
            target={props.need.action.url && "_blank"}
            rel="noreferrer"
          >
            {props.need.title}
          </a>
        )}
      </Show>
    </span>
    <span class="need-actions">
      <Show when={props.need.action.url}>
        <a class="button" href={props.need.action.url} target="_blank" rel="noreferrer">
          {props.need.action.label}
        </a>
      </Show>
      <Show when={props.need.action.command}>
        <button type="button" class="button" onClick={() => perform(props.need)}>
          {props.need.sessionId ? "Answer" : props.need.action.label}
        </button>
      </Show>
      <IconButton
        icon={props.until ? "undo" : "history"}
        label={`${props.until ? "Wake" : "Snooze"} ${props.need.title}`}
        onClick={() => (props.until ? snooze(props.need, "none") : askHowLong(props.need))}
      />
    </span>
    <span class="row-detail">
      {[
        props.need.detail,
        props.need.kind !== "meeting" && describeAge(props.need.at ?? "", now()),
        props.until && `snoozed for ${timeLeft(props.until)}`,
      ]
        .filter(Boolean)
        .join(" · ")}
    </span>
  </li>
)

export const Needs = (): JSX.Element => {
  const [showsAll, setShowsAll] = createSignal(false)
  const folded = (): string =>
    [
      desk.needs.length > ROWS_SHOWN && `${desk.needs.length - ROWS_SHOWN} more`,
      desk.snoozed.length > 0 && `${desk.snoozed.length} snoozed`,
    ]
      .filter(Boolean)
      .join(", ")
  return (
    <Show when={desk.problems.length + desk.needs.length + desk.snoozed.length > 0}>
      <Section
        title="Needs you"
        icon="flag"
        aside={
          <Show when={folded()}>
            <button
              type="button"
              class="button quiet"
              aria-expanded={showsAll()}
              onClick={() => setShowsAll(!showsAll())}
            >
              {showsAll() ? "Fewer" : folded()}
            </button>
          </Show>
        }
      >
        <Problems />
        <ul class="rows">
          <For each={showsAll() ? desk.needs : desk.needs.slice(0, ROWS_SHOWN)}>
            {(need) => <NeedRow need={need} />}
          </For>
          <For each={showsAll() ? desk.snoozed : []}>
            {(need) => <NeedRow need={need} until={need.until} />}
          </For>
        </ul>
      </Section>
    </Show>
  )
}

export const LiveSessions = (): JSX.Element => (
  <Show when={desk.sessions.length > 0}>
    <Section title={count(desk.sessions.length, "live session")} icon="terminal">
      <ul class="rows">
        <For each={desk.sessions}>
          {(session) => (
            <li>
              <a class="row" data-row={session.id} href={hrefOf("history", session.id)}>
                <span
                  class="dot"
                  classList={{
                    live: session.state === "working",
                    waiting: session.state === "permission" || session.state === "question",
                  }}
                />
                <span class="row-title">{sessionTitle(session)}</span>
                <span class="row-aside">{describeAge(session.since, now())}</span>
                <span class="row-detail">
                  {[session.agent, describeState(session)].filter(Boolean).join(" · ")}
                </span>
              </a>
            </li>
          )}
        </For>
      </ul>
    </Section>
  </Show>
)

import { createMemo, createSignal, type JSX, Match, Show, Switch } from "solid-js"
import { createLive, desk, type Fetched } from "../state/desk.ts"
import { IconButton } from "../ui/Icon.tsx"
import { Markdown } from "../ui/Markdown.tsx"
import { CopyButton, formatPastDay, ViewHeader, Warning } from "../ui/parts.tsx"
import { Segments } from "../ui/Segments.tsx"
import { DayTimeline } from "./DayTimeline.tsx"
import { isoWeekOf, shiftDay } from "./days.ts"
import { HeatMap } from "./HeatMap.tsx"

const PARTS = ["Timeline", "Stand-up", "Day report", "Week report"] as const

/** Both are still there after a look at a task or a session. No day picked means today, even past midnight. */
const [picked, setPicked] = createSignal<string>()
const [part, setPart] = createSignal<(typeof PARTS)[number]>("Timeline")

const Paper = (props: {
  readonly name: string
  readonly text: Fetched<string>
  readonly isPlain?: boolean
}): JSX.Element => (
  <>
    <Warning text={props.text.error} />
    <Show when={props.text.value}>
      {(text) => (
        <article class="paper" aria-label={`The ${props.name}`}>
          <CopyButton label={`Copy the ${props.name}`} text={text()} />
          <Show when={props.isPlain} fallback={<Markdown text={text()} />}>
            <pre>{text()}</pre>
          </Show>
        </article>
      )}
    </Show>
  </>
)

export const Log = (): JSX.Element => {
  const day = createMemo(() => picked() ?? desk.today)
  const pick = (next: string): void => {
    setPicked(next < desk.today ? next : undefined)
    if (picked() && part() === "Stand-up") setPart("Timeline")
  }
  const show = (next: (typeof PARTS)[number]): void => {
    // There is a stand-up only for today.
    if (next === "Stand-up") setPicked(undefined)
    setPart(next)
  }
  // Each answer takes a process, so it is asked for when one of its sources changes, and not after each push.
  const version = createMemo(() =>
    [
      desk.today,
      desk.loggedAt,
      desk.history.changedAt,
      desk.scan?.at,
      desk.todayItems.map(({ text, done }) => text + done),
      desk.tasks.map(({ updated, status, progress }) => updated + status + progress.ticked),
    ].join(),
  )
  const Standup = (): JSX.Element => {
    const text = createLive("standup", () => ({}), version)
    return <Paper name="stand-up" text={text} isPlain />
  }
  const Report = (props: { readonly period: "day" | "week"; readonly of: string }): JSX.Element => {
    const text = createLive("report", () => ({ ...props }), version)
    return <Paper name="report" text={text} />
  }

  return (
    <div class="log">
      <ViewHeader title="Log">
        <span class="muted" aria-live="polite">
          {formatPastDay(day(), desk.today)}
        </span>
        <IconButton icon="left" label="Previous day" onClick={() => pick(shiftDay(day(), -1))} />
        <button type="button" class="button quiet" onClick={() => setPicked(undefined)}>
          Today
        </button>
        <IconButton icon="right" label="Next day" onClick={() => pick(shiftDay(day(), 1))} />
      </ViewHeader>
      <HeatMap day={day()} version={version} onPick={pick} />
      <Segments label="Show" options={PARTS} value={part()} onPick={show} />
      {/* Keyed, so that one day's text is never shown, or copied, under another's date. */}
      <Show when={day()} keyed>
        {(shown) => (
          <Switch fallback={<DayTimeline day={shown} version={version} />}>
            <Match when={part() === "Stand-up"}>
              <Standup />
            </Match>
            <Match when={part() === "Day report"}>
              <Report period="day" of={shown} />
            </Match>
            <Match when={part() === "Week report"}>
              <Report period="week" of={isoWeekOf(shown)} />
            </Match>
          </Switch>
        )}
      </Show>
    </div>
  )
}

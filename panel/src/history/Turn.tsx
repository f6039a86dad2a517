import type { Turn } from "@ledge/core/history/records.ts"
import { clip, count } from "@ledge/core/text.ts"
import { shownSteps } from "@ledge/core/views/steps.ts"
import { describeClock } from "@ledge/core/views/time.ts"
import { createMemo, createSignal, Index, type JSX, onMount, Show } from "solid-js"
import { desk } from "../state/desk.ts"
import { Markdown } from "../ui/Markdown.tsx"
import { formatPastDay } from "../ui/parts.tsx"
import { Changes } from "./Changes.tsx"
import { StepView } from "./Step.tsx"

interface Props {
  readonly sessionId: string
  readonly turn: Turn
  readonly folder: string | undefined
  /** It is the turn that was asked for, so it is marked and scrolled to. */
  readonly isTarget: boolean
}

/** An unattended turn can run to thousands of steps. Its last ones say how it ended. */
const STEPS_AT_FIRST = 30
const STEPS_MORE = 200
const PROMPT_CHARACTERS = 700

/** A pasted plan or log would push what the agent did out of sight. */
const Prompt = (props: { readonly text: string }): JSX.Element => {
  const [isWhole, setWhole] = createSignal(props.text.length <= PROMPT_CHARACTERS)
  return (
    <div class="prompt">
      <Markdown text={isWhole() ? props.text : clip(props.text, PROMPT_CHARACTERS)} />
      <Show when={!isWhole()}>
        <button type="button" class="button" onClick={() => setWhole(true)}>
          Whole prompt
        </button>
      </Show>
    </div>
  )
}

export const TurnView = (props: Props): JSX.Element => {
  let element!: HTMLElement
  const [limit, setLimit] = createSignal(STEPS_AT_FIRST + (props.isTarget ? STEPS_MORE : 0))
  const steps = createMemo(() => shownSteps(props.turn.steps))
  const calls = (): number => props.turn.steps.filter(({ kind }) => kind === "tool-call").length
  onMount(() => props.isTarget && element.scrollIntoView())
  return (
    <section
      ref={element}
      class="turn"
      aria-label={`Turn ${props.turn.n}`}
      aria-current={props.isTarget || undefined}
    >
      <header>
        <h3>Turn {props.turn.n}</h3>
        <time datetime={props.turn.at}>
          {formatPastDay(props.turn.at.slice(0, 10), desk.today)}, {describeClock(props.turn.at)}
        </time>
        <Show when={calls() > 0}>
          <span>{count(calls(), "tool call")}</span>
        </Show>
      </header>
      <Show when={props.turn.prompt}>
        <Prompt text={props.turn.prompt} />
      </Show>
      <Show when={steps().length > limit()}>
        <button type="button" class="button" onClick={() => setLimit(limit() + STEPS_MORE)}>
          {count(steps().length - limit(), "earlier step")}
        </button>
      </Show>
      <Index each={steps().slice(-limit())}>
        {(step) => <StepView step={step()} folder={props.folder} />}
      </Index>
      <Changes sessionId={props.sessionId} turn={props.turn.n} />
    </section>
  )
}

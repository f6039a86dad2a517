import type { Board } from "@ledge/core/views/board.ts"
import { Index, type JSX, Show } from "solid-js"
import { Section } from "../ui/parts.tsx"

const SERIES = ["opened", "closed"] as const

export const Trend = (props: { readonly weeks: Board["trend"] }): JSX.Element => {
  const most = (): number => Math.max(...props.weeks.flatMap(({ opened, closed }) => [opened, closed]))
  const legend = (
    <span class="legend">
      <Index each={SERIES}>{(name) => <span class={name()}>{name()}</span>}</Index>
    </span>
  )
  return (
    <Show when={most() > 0}>
      <Section title="Last eight weeks" icon="chart" aside={legend}>
        <ol class="trend">
          <Index each={props.weeks}>
            {(week) => (
              <li>
                <Index each={SERIES}>
                  {(name) => (
                    <span
                      class={`bar ${name()}`}
                      role="img"
                      aria-label={`${week()[name()]} ${name()}`}
                      style={{ "--size": week()[name()] / most() }}
                    >
                      {week()[name()] || ""}
                    </span>
                  )}
                </Index>
                <time datetime={week().week}>{week().week.slice(5)}</time>
              </li>
            )}
          </Index>
        </ol>
      </Section>
    </Show>
  )
}

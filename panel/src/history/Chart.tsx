import { createMemo, Index, type JSX, Show } from "solid-js"
import type { Point } from "./periods.ts"

interface Props {
  readonly kind: "bar" | "column"
  readonly caption: string
  readonly points: ReadonlyArray<Point>
  readonly describe: (amount: number) => string
}

/** Charts.css draws a real table, so a screen reader gets every label and value. */
export const Chart = (props: Props): JSX.Element => {
  const most = createMemo(() => Math.max(0, ...props.points.map(({ amount }) => amount)))
  const isBar = props.kind === "bar"
  return (
    <div class={`chart chart-${props.kind}`}>
      <Show when={!isBar}>
        <p class="axis peak" aria-hidden="true">
          {props.describe(most())}
        </p>
      </Show>
      <table class={isBar ? "charts-css bar show-labels" : "charts-css column"} aria-label={props.caption}>
        <tbody>
          <Index each={props.points}>
            {(point) => (
              <tr title={`${point().label}: ${props.describe(point().amount)}`}>
                <th scope="row">
                  <span>{point().label}</span>
                </th>
                <td style={{ "--size": point().amount / (most() || 1) }}>
                  <span class="amount" classList={{ unseen: !isBar }}>
                    {props.describe(point().amount)}
                  </span>
                </td>
              </tr>
            )}
          </Index>
        </tbody>
      </table>
      <Show when={!isBar}>
        <p class="axis" aria-hidden="true">
          <span>{props.points[0]?.label}</span>
          <span>{props.points.at(-1)?.label}</span>
        </p>
      </Show>
    </div>
  )
}

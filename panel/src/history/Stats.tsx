import { totalOf } from "@ledge/core/agents/tokens.ts"
import type { HistoryFilter } from "@ledge/core/contract.ts"
import type { Stats as Counted, Grouping, Totals } from "@ledge/core/history/records.ts"
import { count } from "@ledge/core/text.ts"
import { describeAmount, describeDuration, projectName } from "@ledge/core/views/amounts.ts"
import { createMemo, createSignal, type JSX, Show } from "solid-js"
import { desk, taskById } from "../state/desk.ts"
import { Section, ViewHeader, Warning } from "../ui/parts.tsx"
import { Segments } from "../ui/Segments.tsx"
import { Chart } from "./Chart.tsx"
import { Filters } from "./Filters.tsx"
import { type Point, periodsOf } from "./periods.ts"
import { Sync } from "./Sync.tsx"
import { createHistoric, keepCaughtUp } from "./state.ts"

const BARS_AT_FIRST = 8
const OTHER_GROUPINGS = ["model", "task", "tool", "intent"] as const

const MEASURES = {
  time: { name: "Active time", of: ({ activeSeconds }: Totals) => activeSeconds, describe: describeDuration },
  tokens: { name: "Tokens", of: ({ tokens }: Totals) => totalOf(tokens), describe: describeAmount },
} as const

const filterSignal = createSignal<HistoryFilter>({ range: "30d" })
const [filter] = filterSignal
const [measureName, setMeasure] = createSignal<keyof typeof MEASURES>("time")
const [other, setOther] = createSignal<Grouping>("model")
const measure = (): (typeof MEASURES)[keyof typeof MEASURES] => MEASURES[measureName()]

/** Projects that share a name are told apart by the folder above. */
const projectLabel = (key: string, groups: Counted["groups"]): string =>
  groups.some((group) => group.key !== key && projectName(group.key) === projectName(key))
    ? key.split(/[/\\]/).slice(-2).join("/")
    : projectName(key)

const labelOf = ({ groupBy, groups }: Counted, key: string): string =>
  (groupBy === "project" ? projectLabel(key, groups) : groupBy === "task" && taskById(key)?.title) ||
  key ||
  "None"

const pointsOf = (stats: Counted): Array<Point> =>
  stats.groups
    .map((group) => ({ label: labelOf(stats, group.key), amount: measure().of(group) }))
    .sort((left, right) => right.amount - left.amount)

const Figure = (props: {
  readonly name: string
  readonly value: string
  readonly detail?: string
}): JSX.Element => (
  <div>
    <dt>{props.name}</dt>
    <dd class="figure">{props.value}</dd>
    <dd>{props.detail}</dd>
  </div>
)

const Figures = (props: { readonly stats: Counted }): JSX.Element => (
  <dl class="figures">
    <Figure
      name="Sessions"
      value={String(props.stats.sessions)}
      detail={`on ${count(props.stats.groups.length, "day")}`}
    />
    <Figure
      name="Active time"
      value={describeDuration(props.stats.activeSeconds)}
      detail={`${describeDuration(props.stats.planningSeconds)} planning`}
    />
    <Figure
      name="Tokens"
      value={describeAmount(totalOf(props.stats.tokens))}
      detail={`${describeAmount(props.stats.tokens.output)} output`}
    />
    <Show when={props.stats.cost}>
      {(cost) => (
        <Figure
          name="Cost"
          value={`$${cost().usd.toFixed(2)}`}
          detail={`known for ${count(cost().sessions, "session")}`}
        />
      )}
    </Show>
  </dl>
)

const OverTime = (props: { readonly stats: Counted }): JSX.Element => {
  const periods = createMemo(() => {
    const { groups, from, to } = props.stats
    const byDay = new Map(groups.map((group) => [group.key, measure().of(group)]))
    return periodsOf(byDay, from ?? groups[0]?.key ?? desk.today, to ?? groups.at(-1)?.key ?? desk.today)
  })
  return (
    <Section title={`By ${periods().unit}`}>
      <Chart
        kind="column"
        caption={`${measure().name} by ${periods().unit}`}
        points={periods().points}
        describe={measure().describe}
      />
    </Section>
  )
}

const Breakdown = (props: { readonly groupBy: Grouping; readonly aside?: JSX.Element }): JSX.Element => {
  const stats = createHistoric("stats", () => ({ ...filter(), groupBy: props.groupBy }))
  const [limit, setLimit] = createSignal(BARS_AT_FIRST)
  const groupBy = (): Grouping => stats.value?.groupBy ?? props.groupBy
  const points = createMemo(() => (stats.value ? pointsOf(stats.value) : []))
  return (
    <Section title={`By ${groupBy()}`} aside={props.aside}>
      <Warning text={stats.error} />
      <Chart
        kind="bar"
        caption={`${measure().name} by ${groupBy()}`}
        points={points().slice(0, limit())}
        describe={measure().describe}
      />
      <Show when={points().length > limit()}>
        <button type="button" class="button quiet" onClick={() => setLimit(Infinity)}>
          {points().length - limit()} more
        </button>
      </Show>
    </Section>
  )
}

export const Stats = (): JSX.Element => {
  keepCaughtUp()
  const days = createHistoric("stats", () => ({ ...filter(), groupBy: "day" as const }))
  return (
    <>
      <ViewHeader title="Stats">
        <Segments label="Measure" options={["time", "tokens"]} value={measureName()} onPick={setMeasure} />
      </ViewHeader>
      <Filters filter={filterSignal} />
      <Warning text={days.error} />
      <Show when={days.value}>
        {(stats) => (
          <>
            <Sync isEmpty={stats().groups.length === 0} isFiltered={desk.history.changedAt > 0} />
            <Show when={stats().groups.length > 0}>
              <Figures stats={stats()} />
              <OverTime stats={stats()} />
              <Breakdown groupBy="project" />
              <Breakdown groupBy="agent" />
              <Breakdown groupBy="phase" />
              <Breakdown
                groupBy={other()}
                aside={
                  <Segments<Grouping>
                    label="Grouping"
                    options={OTHER_GROUPINGS}
                    value={other()}
                    onPick={setOther}
                  />
                }
              />
            </Show>
          </>
        )}
      </Show>
    </>
  )
}

import { count } from "@ledge/core/text.ts"
import { describeDuration } from "@ledge/core/views/amounts.ts"
import type { WorkedDay } from "@ledge/core/worklog/records.ts"
import { createMemo, For, type JSX } from "solid-js"
import { createLive, desk } from "../state/desk.ts"
import { formatPastDay, Warning } from "../ui/parts.tsx"
import { mondayBefore, shiftDay } from "./days.ts"

interface Props {
  readonly day: string
  readonly version: () => unknown
  readonly onPick: (day: string) => void
}

const WEEKS = 26
const LEVELS = 4
/** Commits and ticks have no length, and a day of only those must still show. */
const SECONDS_AN_ENTRY = 300
const STEPS: Readonly<Record<string, number>> = { ArrowUp: -1, ArrowDown: 1, ArrowLeft: -7, ArrowRight: 7 }
const MONTH = new Intl.DateTimeFormat(undefined, { month: "short", timeZone: "UTC" })

const weightOf = ({ activeSeconds, entries }: WorkedDay): number => activeSeconds + entries * SECONDS_AN_ENTRY

const describeWork = ({ activeSeconds, commits, entries }: WorkedDay): string =>
  [activeSeconds > 0 && describeDuration(activeSeconds), commits > 0 && count(commits, "commit")]
    .filter(Boolean)
    .join(" · ") || count(entries, "entry", "entries")

export const HeatMap = (props: Props): JSX.Element => {
  const first = createMemo(() => shiftDay(mondayBefore(desk.today), -7 * (WEEKS - 1)))
  const days = createMemo(() =>
    Array.from({ length: 7 * WEEKS }, (_, n) => shiftDay(first(), n)).filter((day) => day <= desk.today),
  )
  const worked = createLive("workedDays", () => ({ range: `${first()}..${desk.today}` }), props.version)
  const byDay = createMemo(() => new Map(worked.value?.map((work) => [work.day, work])))
  const weights = createMemo(() => worked.value?.map(weightOf) ?? [])
  // By rank, so that one very long day does not pale all the others.
  const levelOf = (work: WorkedDay | undefined): number =>
    work
      ? Math.ceil((LEVELS * weights().filter((weight) => weight <= weightOf(work)).length) / weights().length)
      : 0
  const labelOf = (day: string): string => {
    const work = byDay().get(day)
    return `${formatPastDay(day, desk.today)}: ${work ? describeWork(work) : "no work"}`
  }
  const onKeyDown = (event: KeyboardEvent & { readonly currentTarget: HTMLElement }, n: number): void => {
    const step = STEPS[event.key]
    if (step === undefined) return
    event.preventDefault()
    event.currentTarget.parentElement?.querySelectorAll("button")[n + step]?.focus()
  }

  return (
    <>
      <fieldset class="heat" aria-label="Work by day" aria-busy={!worked.value && !worked.error}>
        <For each={days()}>
          {(day, n) => (
            <button
              type="button"
              data-day={day}
              data-month={n() % 7 === 0 && day.slice(8) <= "07" ? MONTH.format(new Date(day)) : undefined}
              style={{ "--level": levelOf(byDay().get(day)) / LEVELS }}
              aria-label={labelOf(day)}
              title={labelOf(day)}
              aria-current={day === props.day ? "date" : undefined}
              tabindex={day === props.day || (n() === 0 && props.day < day) ? 0 : -1}
              onClick={() => props.onPick(day)}
              on:keydown={(event) => onKeyDown(event, n())}
            />
          )}
        </For>
      </fieldset>
      <Warning text={worked.error} />
    </>
  )
}

import { describeAge } from "@ledge/core/views/time.ts"
import { type JSX, Show } from "solid-js"
import { createLive, now } from "../state/desk.ts"
import { Section, Warning } from "../ui/parts.tsx"

export const SummariserStatus = (): JSX.Element => {
  const status = createLive("summariser", () => ({}))
  return (
    <Show when={!status.error && status.value} fallback={<Warning text={status.error} />}>
      {(current) => (
        <Section title="Model calls">
          <p class="setting">
            <span>Today, through {current().provider}</span>
            <span>
              {current().callsToday} of {current().dailyCap}
            </span>
          </p>
          <Show when={current().lastFailure}>
            {(failure) => (
              <Warning text={`Last failure (${describeAge(failure().at, now())}): ${failure().cause}`} />
            )}
          </Show>
        </Section>
      )}
    </Show>
  )
}

import { AGENT_NAMES } from "@ledge/core/agents/agent.ts"
import type { HistoryFilter } from "@ledge/core/contract.ts"
import type { JSX, Signal } from "solid-js"
import { Segments } from "../ui/Segments.tsx"

export const Filters = (props: { readonly filter: Signal<HistoryFilter> }): JSX.Element => {
  const [filter, setFilter] = props.filter
  return (
    <div class="filters">
      <Segments
        label="Agent"
        options={["all", ...AGENT_NAMES]}
        value={filter().agent ?? "all"}
        onPick={(agent) => setFilter({ ...filter(), agent: agent === "all" ? undefined : agent })}
      />
      <Segments
        label="Range"
        options={["7d", "30d", "all"]}
        value={filter().range ?? "all"}
        onPick={(range) => setFilter({ ...filter(), range })}
      />
    </div>
  )
}

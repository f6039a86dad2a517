import type { HistoryFilter, SessionRow } from "@ledge/core/contract.ts"
import type { Hit } from "@ledge/core/history/records.ts"
import { describeDuration, projectName } from "@ledge/core/views/amounts.ts"
import { describeAge } from "@ledge/core/views/time.ts"
import { createSignal, Index, type JSX, Show } from "solid-js"
import { createLive, desk, now, viewOfTask } from "../state/desk.ts"
import { hrefOf, route } from "../state/route.ts"
import { Icon } from "../ui/Icon.tsx"
import { Empty, formatPastDay, ViewHeader, Warning } from "../ui/parts.tsx"
import { Filters } from "./Filters.tsx"
import { Sync } from "./Sync.tsx"
import { createHistoric, keepCaughtUp, placeOf, readPlace } from "./state.ts"

const SESSIONS_A_STEP = 50
const HIT_ICONS = { session: "history", task: "current", note: "note" } as const

// These outlive the view, so that coming back from a task finds the search as it was.
const [query, setQuery] = createSignal("")
const filterSignal = createSignal<HistoryFilter>({})
const [filter] = filterSignal

const SessionLink = (props: { readonly row: SessionRow }): JSX.Element => (
  <a
    class="row"
    data-row={props.row.id}
    href={hrefOf("history", props.row.id)}
    aria-current={readPlace(route().item ?? "").id === props.row.id || undefined}
  >
    <Icon name="history" />
    <span class="row-title">{props.row.title || "Untitled"}</span>
    <span class="row-aside">{describeAge(props.row.lastActivity, now())}</span>
    <span class="row-detail">
      <span class="tag">{props.row.agent}</span>{" "}
      {[projectName(props.row.project), describeDuration(props.row.activeSeconds), props.row.left]
        .filter(Boolean)
        .join(" · ")}
    </span>
  </a>
)

const marked = ({ snippet, marks }: Hit): JSX.Element => [
  ...marks.flatMap(([start, end], index) => [
    snippet.slice(marks[index - 1]?.[1] ?? 0, start),
    <mark>{snippet.slice(start, end)}</mark>,
  ]),
  snippet.slice(marks.at(-1)?.[1] ?? 0),
]

const HitLink = (props: { readonly hit: Hit }): JSX.Element => {
  const href = (): string => {
    const { sessionId, turn, taskId } = props.hit
    return sessionId ? hrefOf("history", placeOf(sessionId, turn)) : hrefOf(viewOfTask(taskId), taskId)
  }
  return (
    <a
      class="row hit"
      data-row={href()}
      href={href()}
      aria-current={href() === hrefOf("history", route().item) || undefined}
    >
      <Icon name={HIT_ICONS[props.hit.kind]} />
      <span class="row-title">{props.hit.title || "Untitled"}</span>
      <span class="row-aside">{formatPastDay(props.hit.day, desk.today)}</span>
      <span class="row-detail">
        <span class="tag">{props.hit.agent ?? props.hit.kind}</span> {marked(props.hit)}
      </span>
    </a>
  )
}

const Hits = (): JSX.Element => {
  const hits = createLive("search", () => ({ ...filter(), query: query() }))
  return (
    <>
      <Warning text={hits.error} />
      <Sync isEmpty={false} isFiltered />
      <ul class="rows" aria-label="Matches">
        <Index each={hits.value}>
          {(hit) => (
            <li>
              <HitLink hit={hit()} />
            </li>
          )}
        </Index>
      </ul>
      <Show when={hits.value?.length === 0}>
        <Empty icon="search" title="Nothing matches">
          Every word must occur, or start a longer one.
        </Empty>
      </Show>
    </>
  )
}

const SessionList = (): JSX.Element => {
  const [limit, setLimit] = createSignal(SESSIONS_A_STEP)
  const sessions = createHistoric("sessions", () => ({ ...filter(), limit: limit() }))
  return (
    <>
      <Warning text={sessions.error} />
      <Show when={sessions.value}>
        {(found) => (
          <Sync
            isEmpty={found().rows.length === 0}
            isFiltered={filter().agent !== undefined || (filter().range ?? "all") !== "all"}
          />
        )}
      </Show>
      <ul class="rows" aria-label="Sessions">
        <Index each={sessions.value?.rows}>
          {(row) => (
            <li>
              <SessionLink row={row()} />
            </li>
          )}
        </Index>
      </ul>
      <Show when={sessions.value?.hasMore}>
        <button
          type="button"
          class="row more"
          data-row="more"
          onClick={() => setLimit(limit() + SESSIONS_A_STEP)}
        >
          <Icon name="down" />
          Older sessions
        </button>
      </Show>
    </>
  )
}

const onSearchKey = (event: KeyboardEvent): void => {
  if (event.isComposing || (event.key !== "ArrowDown" && event.key !== "Enter")) return
  event.preventDefault()
  document.querySelector<HTMLElement>(".list [data-row]")?.focus()
}

export const History = (): JSX.Element => {
  keepCaughtUp()
  return (
    <>
      <ViewHeader title="History" />
      <label class="search-field">
        <Icon name="search" />
        <input
          type="search"
          aria-label="Search history"
          placeholder="Search sessions, tasks and notes"
          spellcheck={false}
          value={query()}
          onInput={({ target }) => setQuery(target.value)}
          on:keydown={onSearchKey}
        />
      </label>
      <Filters filter={filterSignal} />
      <Show when={query().trim()} fallback={<SessionList />}>
        <Hits />
      </Show>
    </>
  )
}

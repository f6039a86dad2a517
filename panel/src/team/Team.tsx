import type { BoardPage, RequestOf } from "@ledge/core/contract.ts"
import { describeSync, PERIODS, type PeriodKind } from "@ledge/core/views/board-words.ts"
import { createSignal, For, Index, type JSX, Show } from "solid-js"
import { createLive, desk, now } from "../state/desk.ts"
import { act } from "../state/toast.ts"
import { AddField } from "../ui/AddField.tsx"
import { IconButton } from "../ui/Icon.tsx"
import { Empty, Section, ViewHeader, Warning } from "../ui/parts.tsx"
import { Segments } from "../ui/Segments.tsx"
import { isMine } from "./actions.ts"
import { BoardRows, More } from "./BoardRows.tsx"
import { Trend } from "./Trend.tsx"

const FIRST_ROWS = 25
const PAGES = ["board", "history"] as const

// These outlive the view, so that coming back finds it as it was.
const [page, setPage] = createSignal<(typeof PAGES)[number]>("board")
const [by, setBy] = createSignal<PeriodKind>("week")
const [picked, pick] = createSignal<string>()
const [limit, setLimit] = createSignal(FIRST_ROWS)

const names = (): Array<string> => desk.teams.joined.map(({ name }) => name)
const team = (): string => names().find((name) => name === picked()) ?? names()[0] ?? ""
const filter = (): RequestOf<"board"> => ({ team: team(), limit: limit() })
const showMore = (): unknown => setLimit(4 * limit())

type Group = BoardPage["groups"][number]

const GroupRows = (props: { readonly group: Group | undefined }): JSX.Element => {
  const hidden = (): number => (props.group?.total ?? 0) - limit()
  return (
    <>
      <BoardRows rows={props.group?.rows ?? []} />
      <Show when={hidden() > 0}>
        <More label={`${hidden().toLocaleString()} more`} onClick={showMore} />
      </Show>
    </>
  )
}

const Board = (props: { readonly board: BoardPage }): JSX.Element => {
  const pool = (): Group | undefined => props.board.groups.find(({ owner }) => owner === undefined)
  const titleOf = ({ owner, rows: [first] }: Group): string =>
    `${owner}${first && isMine(first) ? " (you)" : ""}`
  return (
    <div class="board">
      <div>
        <Index each={props.board.groups.filter(({ owner }) => owner !== undefined)}>
          {(group) => (
            <Section
              title={titleOf(group())}
              icon="person"
              aside={<span class="muted">{group().total}</span>}
            >
              <GroupRows group={group()} />
            </Section>
          )}
        </Index>
        <Show when={props.board.groups.every(({ owner }) => owner === undefined)}>
          <Empty icon="team" title="Nobody has a task">
            Add one to the pool and claim it, or share one of your own from its ⋯ menu. A task that you claim
            is on your desk and in your agents' briefs.
          </Empty>
        </Show>
      </div>
      <div>
        <Section title="Pool" icon="backlog" aside={<span class="muted">{pool()?.total}</span>}>
          <GroupRows group={pool()} />
          <AddField
            label="Add to the pool"
            onAdd={(title) => act("addToPool", { team: team(), title }, "Added to the pool")}
          />
        </Section>
        <Trend weeks={props.board.trend} />
      </div>
    </div>
  )
}

const History = (): JSX.Element => {
  const history = createLive("teamHistory", () => ({ ...filter(), by: by() }))
  return (
    <div class="team-history">
      <Segments label="Period" options={PERIODS} value={by()} onPick={setBy} />
      <Warning text={history.error} />
      <Index each={history.value?.periods}>
        {(period) => (
          <Section
            title={period().period}
            icon="calendar"
            aside={
              <span class="muted">
                {period().opened} opened, {period().total} closed
              </span>
            }
          >
            <BoardRows rows={period().closed} />
          </Section>
        )}
      </Index>
      <Show when={history.value?.hasMore}>
        <More label="More" onClick={showMore} />
      </Show>
      <Show when={history.value?.periods.length === 0}>
        <Empty icon="history" title="Nothing yet">
          What the team opens and closes is counted here, with each task's conclusion.
        </Empty>
      </Show>
    </div>
  )
}

const Joined = (): JSX.Element => {
  const board = createLive("board", filter)
  return (
    <>
      <ViewHeader title="Team">
        <Show when={names().length > 1}>
          <Segments label="Team" options={names()} value={team()} onPick={pick} />
        </Show>
        <Segments label="Show" options={PAGES} value={page()} onPick={setPage} />
        <IconButton icon="refresh" label="Sync" onClick={() => act("syncTeams", {})} />
      </ViewHeader>
      <Warning text={board.error} />
      <Show when={board.value}>
        {(loaded) => (
          <>
            <For each={loaded().teams}>
              {(one) => (
                <>
                  <p class="hint team-sync">
                    {desk.teams.isSyncing
                      ? `${one.name}: syncing…`
                      : describeSync({ name: one.name, syncedAt: one.syncedAt }, now())}
                    {loaded().unsent > 0 && ` · ${loaded().unsent} unsent`}
                  </p>
                  <Warning text={one.failure && `Could not sync: ${one.failure.cause}.`} />
                  <For each={one.problems}>{(problem) => <Warning text={`Skipped ${problem}`} />}</For>
                </>
              )}
            </For>
            <Show when={page() === "board"} fallback={<History />}>
              <Board board={loaded()} />
            </Show>
          </>
        )}
      </Show>
    </>
  )
}

export const Team = (): JSX.Element => (
  <Show
    when={names().length > 0}
    fallback={
      <>
        <ViewHeader title="Team" />
        <Empty icon="team" title="Share tasks through git">
          Run <code>ledge team init</code> in a repository. Shared tasks go on a branch of their own, on the
          remote that you already have, and teammates join with the same command. For your own second machine,
          use <code>ledge team join &lt;url&gt;</code>.
        </Empty>
      </>
    }
  >
    <Joined />
  </Show>
)

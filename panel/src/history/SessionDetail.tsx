import { totalOf } from "@ledge/core/agents/tokens.ts"
import type { TurnsPage } from "@ledge/core/contract.ts"
import { describeAmount, describeDuration, describeLeft, projectName } from "@ledge/core/views/amounts.ts"
import { createMemo, createSignal, For, type JSX, Show } from "solid-js"
import { taskById } from "../state/desk.ts"
import { ask } from "../state/prompt.ts"
import { go, hrefOf } from "../state/route.ts"
import { act, showToast } from "../state/toast.ts"
import { launch } from "../task/actions.ts"
import { DetailPane } from "../ui/DetailPane.tsx"
import { Icon, type IconName } from "../ui/Icon.tsx"
import { Warning } from "../ui/parts.tsx"
import { askToExport } from "./export.ts"
import { createHistoric, readPlace } from "./state.ts"
import { TurnView } from "./Turn.tsx"

const forget = async (id: string): Promise<void> => {
  showToast({ message: "Forgetting…" })
  if (!(await act("forget", { id }))) return
  go("history")
  showToast({ message: "Forgot the session" })
}

const askToForget = (id: string): void =>
  ask({
    label: "Forget this session? It cannot be undone.",
    choices: () => [
      { label: "Keep it", icon: "close", run: () => {} },
      {
        label: "Forget it for good",
        icon: "trash",
        detail: "The agent's own file stays",
        run: () => forget(id),
      },
    ],
  })

const Fact = (props: { readonly icon: IconName; readonly text: string | undefined }): JSX.Element => (
  <Show when={props.text}>
    <span class="fact">
      <Icon name={props.icon} />
      {props.text}
    </span>
  </Show>
)

const Facts = (props: { readonly session: TurnsPage }): JSX.Element => (
  <div class="facts">
    <Fact icon="terminal" text={props.session.agent} />
    <Fact icon="folder" text={projectName(props.session.project)} />
    <Fact icon="branch" text={props.session.branch} />
    <Fact icon="history" text={`${describeDuration(props.session.activeSeconds)} active`} />
    <Fact icon="chart" text={`${describeAmount(totalOf(props.session.tokens))} tokens`} />
    <Fact icon="edit" text={describeLeft(props.session)} />
    <Show when={taskById(props.session.taskId)}>
      {(task) => (
        <a class="fact" href={hrefOf(task().status, task().id)}>
          <Icon name="current" />
          {task().title}
        </a>
      )}
    </Show>
  </div>
)

const Pager = (props: {
  readonly session: TurnsPage
  readonly onGo: (turn: number) => void
}): JSX.Element => {
  const from = (): number => props.session.turns[0]?.n ?? 0
  const to = (): number => props.session.turns.at(-1)?.n ?? 0
  const link = (label: string, turn: () => number, isAtEnd: () => boolean): JSX.Element => (
    <button type="button" class="button quiet" disabled={isAtEnd()} onClick={() => props.onGo(turn())}>
      {label}
    </button>
  )
  const [isFirst, isLast] = [(): boolean => from() <= 1, (): boolean => to() >= props.session.last]
  return (
    <Show when={!(isFirst() && isLast())}>
      <nav class="pager" aria-label="Turns">
        {link("First", () => 1, isFirst)}
        {link("Earlier", () => from() - 1, isFirst)}
        <span>
          {from()}–{to()} of {props.session.last}
        </span>
        {link("Later", () => to() + 1, isLast)}
        {link("Last", () => props.session.last, isLast)}
      </nav>
    </Show>
  )
}

export const SessionDetail = (props: { readonly id: string }): JSX.Element => {
  const place = readPlace(props.id)
  const [target, setTarget] = createSignal(place.turn)
  const page = createHistoric("session", () => ({ id: place.id, turn: target() ?? 1 }))
  // Turns are drawn by number, so that another page starts afresh while a growing one keeps what is unfolded.
  const turns = createMemo(() => new Map(page.value?.turns.map((turn) => [turn.n, turn])))
  const toolbar = (
    <Show when={page.value}>
      {(session) => (
        <>
          <button type="button" class="button quiet" onClick={() => askToForget(session().id)}>
            <Icon name="trash" />
            Forget
          </button>
          <button type="button" class="button quiet" onClick={() => askToExport(session().id)}>
            <Icon name="down" />
            Export
          </button>
          <button type="button" class="button primary" onClick={() => launch(session().id, false)}>
            <Icon name="terminal" />
            Resume
          </button>
        </>
      )}
    </Show>
  )
  return (
    <DetailPane label="Session" toolbar={toolbar}>
      <Warning text={page.error} />
      <Show when={page.value}>
        {(session) => (
          <>
            <h2 class="detail-title">{session().title || "Untitled"}</h2>
            <Facts session={session()} />
            <For each={[...turns().keys()]}>
              {(n) => (
                <Show when={turns().get(n)}>
                  {(turn) => (
                    <TurnView
                      sessionId={session().id}
                      turn={turn()}
                      folder={session().folder}
                      isTarget={n === target()}
                    />
                  )}
                </Show>
              )}
            </For>
            <Pager session={session()} onGo={setTarget} />
          </>
        )}
      </Show>
    </DetailPane>
  )
}

import { totalOf } from "@ledge/core/agents/tokens.ts"
import type { Task } from "@ledge/core/store/task/task.ts"
import { count } from "@ledge/core/text.ts"
import { describeAmount, describeDuration } from "@ledge/core/views/amounts.ts"
import { createMemo, For, type JSX, Show } from "solid-js"
import { Evidence } from "../log/Evidence.tsx"
import { createLive, desk } from "../state/desk.ts"
import { Section, Warning } from "../ui/parts.tsx"

const Line = (props: {
  readonly name: string
  readonly when: unknown
  readonly children: JSX.Element
}): JSX.Element => (
  <Show when={props.when}>
    <dt>{props.name}</dt>
    <dd>{props.children}</dd>
  </Show>
)

export const TaskReceipt = (props: { readonly task: Task }): JSX.Element => {
  // The answer takes a process, so an edit of the task's text does not ask again.
  const version = createMemo(() =>
    [
      props.task.repo,
      props.task.branch,
      props.task.sessions,
      desk.loggedAt,
      desk.history.changedAt,
      desk.scan?.at,
    ].join(),
  )
  const fetched = createLive("receipt", () => ({ id: props.task.id }), version)
  return (
    <Show
      when={!fetched.error && fetched.value}
      fallback={<Warning text={fetched.error && `No receipt: ${fetched.error}`} />}
    >
      {(receipt) => (
        <Section title="Receipt">
          <dl class="receipt">
            <Line name="Active" when={receipt().activeSeconds}>
              {describeDuration(receipt().activeSeconds)}
            </Line>
            <Line name="Sessions" when={Object.keys(receipt().sessions).length}>
              {Object.entries(receipt().sessions)
                .map(([agent, amount]) => `${amount} ${agent}`)
                .join(", ")}
            </Line>
            <Line name="Tokens" when={totalOf(receipt().tokens)}>
              {describeAmount(totalOf(receipt().tokens))}
            </Line>
            <Line name="Pull requests" when={receipt().pulls.length}>
              <For each={receipt().pulls}>{(pull) => <Evidence of={pull} />}</For>
            </Line>
            <Line name="Commits" when={receipt().commits.length}>
              <details>
                <summary>{count(receipt().commits.length, "commit")}</summary>
                <For each={receipt().commits.toReversed()}>
                  {(commit) => (
                    <p>
                      <Evidence of={commit} /> {commit.subject}
                    </p>
                  )}
                </For>
              </details>
            </Line>
            <Line name="Files" when={receipt().files.length}>
              <details>
                <summary>{count(receipt().files.length, "file")}</summary>
                <For each={receipt().files}>{(file) => <p>{file}</p>}</For>
              </details>
            </Line>
          </dl>
        </Section>
      )}
    </Show>
  )
}

import type { Step } from "@ledge/core/history/records.ts"
import { clip, oneLine } from "@ledge/core/text.ts"
import { For, type JSX, Show } from "solid-js"
import { shortPath } from "../state/desk.ts"
import { Icon, type IconName } from "../ui/Icon.tsx"
import { Markdown } from "../ui/Markdown.tsx"

const PLAN_MARKS = { done: "☑", active: "▸", pending: "☐" } as const

const Line = (props: {
  readonly icon: IconName
  readonly label: string
  readonly children: JSX.Element
}): JSX.Element => (
  <div class="step" title={props.label}>
    <Icon name={props.icon} />
    <span class="unseen">{props.label}: </span>
    <div>{props.children}</div>
  </div>
)

const commandOf = ({ text, exitCode, output }: Step): JSX.Element => (
  <details class="command">
    <summary class="step" classList={{ failed: Boolean(exitCode) }}>
      <Icon name="terminal" />
      <code>{clip(oneLine(text), 200)}</code>
      {exitCode ? <span class="exit">exit {exitCode}</span> : undefined}
    </summary>
    <pre>{[`$ ${text}`, output?.trimEnd()].filter(Boolean).join("\n")}</pre>
  </details>
)

const planOf = ({ text, items }: Step): JSX.Element => (
  <Line icon="flag" label="Plan">
    <Show when={text}>
      <Markdown text={text} />
    </Show>
    <For each={items}>
      {(item) => (
        <p>
          <span role="img" aria-label={item.status}>
            {PLAN_MARKS[item.status]}
          </span>{" "}
          {item.text}
        </p>
      )}
    </For>
  </Line>
)

const pathIn = (folder: string | undefined, path: string): string =>
  folder && path.startsWith(folder) && /[/\\]/.test(path.charAt(folder.length))
    ? path.slice(folder.length + 1)
    : shortPath(path)

const draw = (step: Step, folder: string | undefined): JSX.Element => {
  const { text } = step
  switch (step.kind) {
    case "reply":
      return <Markdown text={text} />
    case "edit":
      return (
        <Line icon="edit" label="Edited">
          <code>{pathIn(folder, text)}</code>
        </Line>
      )
    case "command":
      return commandOf(step)
    case "commit":
      return (
        <Line icon="branch" label="Commit">
          <code>{step.name?.slice(0, 7)}</code> <strong>{text}</strong>
        </Line>
      )
    case "pull":
      return (
        <Line icon="link" label="Pull request">
          {/^https?:\/\//i.test(text) ? (
            <a href={text} target="_blank" rel="noreferrer">
              {text}
            </a>
          ) : (
            text
          )}
        </Line>
      )
    case "plan":
      return planOf(step)
    case "subagent":
      return (
        <Line icon="right" label="Sub-agent">
          {clip(oneLine(text), 200)}
        </Line>
      )
    case "compaction":
      return (
        <Line icon="refresh" label="Compaction">
          The conversation was compacted
        </Line>
      )
    case "tool-call":
      return undefined
  }
}

export const StepView = (props: {
  readonly step: Step
  readonly folder: string | undefined
}): JSX.Element => <>{draw(props.step, props.folder)}</>

import type { Finding } from "@ledge/core/scanner/pending.ts"
import { describeFinding } from "@ledge/core/views/findings.ts"
import type { PendingRow } from "@ledge/core/views/pending.ts"
import { describeAge } from "@ledge/core/views/time.ts"
import { For, type JSX, Show } from "solid-js"
import { desk, now, shortPath } from "../state/desk.ts"
import { hrefOf } from "../state/route.ts"
import { act } from "../state/toast.ts"
import { DetailPane } from "../ui/DetailPane.tsx"
import { Icon } from "../ui/Icon.tsx"
import { CopyButton, Empty, Section, Warning } from "../ui/parts.tsx"
import { PullFact } from "./Outside.tsx"
import { repoName } from "./RepoList.tsx"

const FILES_SHOWN = 200

const CHANGE_WORDS: Readonly<Record<string, string>> = {
  "?": "new",
  A: "added",
  D: "deleted",
  R: "renamed",
  U: "conflict",
}

interface Line {
  readonly mark: string
  readonly text: string
  readonly at?: string
}

const linesOf = (finding: Finding, row: PendingRow): Array<Line> => {
  if (finding.kind === "dirty") {
    return row.dirty
      .slice(0, FILES_SHOWN)
      .map(({ code, path }) => ({ mark: CHANGE_WORDS[code.trim().charAt(0)] ?? "changed", text: path }))
  }
  if ("commits" in finding)
    return finding.commits.map(({ sha, subject, at }) => ({ mark: sha.slice(0, 7), text: subject, at }))
  return finding.kind === "stash" ? [{ mark: "latest", text: finding.subject, at: finding.at }] : []
}

const remarkOf = (finding: Finding): string => {
  if (finding.kind === "unmerged") return "pushed"
  if (finding.kind !== "unpushed") return ""
  return { gone: "its upstream is gone", none: "no upstream", tracked: "" }[finding.upstream]
}

const Evidence = (props: { readonly finding: Finding; readonly row: PendingRow }): JSX.Element => {
  const lines = (): Array<Line> => linesOf(props.finding, props.row)
  const unlisted = (): number => ("count" in props.finding ? props.finding.count - lines().length : 0)
  return (
    <Show
      when={props.finding.kind !== "unreadable"}
      fallback={<Warning text={describeFinding(props.finding)} />}
    >
      <Section
        title={describeFinding(props.finding)}
        aside={<span class="muted">{remarkOf(props.finding)}</span>}
      >
        <ul class="evidence">
          <For each={lines()}>
            {({ mark, text, at }) => (
              <li>
                <code>{mark}</code>
                <span>{text}</span>
                <span class="muted">{at && describeAge(at, now())}</span>
              </li>
            )}
          </For>
        </ul>
        <Show when={unlisted() > 0}>
          <p class="hint">and {unlisted()} more</p>
        </Show>
      </Section>
    </Show>
  )
}

export const RepoDetail = (props: { readonly id: string }): JSX.Element => {
  const row = (): PendingRow | undefined => desk.pending.find(({ repo }) => repo === props.id)
  const isPending = (): boolean => (row()?.findings.length ?? 0) > 0
  const toggle = (): unknown =>
    act(
      "dismiss",
      { repo: props.id, isDismissed: isPending() },
      isPending() ? "Dismissed until it changes" : "Pending again",
    )
  const toolbar = (
    <Show when={row()}>
      <CopyButton label="Copy the path" text={props.id} />
      <button type="button" class="button" onClick={toggle}>
        {isPending() ? "Dismiss" : "Restore"}
      </button>
    </Show>
  )
  return (
    <DetailPane label={shortPath(props.id)} toolbar={toolbar}>
      <Show
        when={row()}
        fallback={
          <Empty icon="done" title="Nothing is pending here">
            {shortPath(props.id)}
          </Empty>
        }
      >
        {(found) => (
          <>
            <h1 class="detail-title">{repoName(found())}</h1>
            <div class="facts">
              <span class="fact">
                <Icon name="folder" />
                {shortPath(found().repo)}
              </span>
              <Show when={found().branch}>
                <span class="fact">
                  <Icon name="branch" />
                  {found().branch}
                </span>
              </Show>
              <PullFact pull={found().pull} />
              <Show when={found().task}>
                {(task) => (
                  <a class="fact" href={hrefOf("current", task().id)}>
                    <Icon name="current" />
                    {task().title}
                  </a>
                )}
              </Show>
            </div>
            <For each={[...found().findings, ...(found().dismissed ?? [])]}>
              {(finding) => <Evidence finding={finding} row={found()} />}
            </For>
          </>
        )}
      </Show>
    </DetailPane>
  )
}

import type { MergedBranch } from "@ledge/core/scanner/pending.ts"
import { compareText, count } from "@ledge/core/text.ts"
import type { PendingRow } from "@ledge/core/views/pending.ts"
import { describeAge } from "@ledge/core/views/time.ts"
import { createMemo, createSignal, For, type JSX, Show } from "solid-js"
import { desk, lastName, now } from "../state/desk.ts"
import { hrefOf } from "../state/route.ts"
import { act } from "../state/toast.ts"
import { Icon, IconButton } from "../ui/Icon.tsx"
import { Copyable, Empty, ViewHeader } from "../ui/parts.tsx"
import { RepoList } from "./RepoList.tsx"

const Fold = (props: {
  readonly title: string
  readonly onOpen?: () => void
  readonly children: JSX.Element
}): JSX.Element => (
  <details class="fold" onToggle={({ currentTarget }) => currentTarget.open && props.onOpen?.()}>
    <summary data-row>
      <Icon name="right" />
      {props.title}
    </summary>
    {props.children}
  </details>
)

const FoldedRepos = (props: {
  readonly title: string
  readonly rows: ReadonlyArray<PendingRow>
}): JSX.Element => (
  <Show when={props.rows.length > 0}>
    <Fold title={`${props.title} (${props.rows.length})`}>
      <RepoList rows={props.rows} />
    </Fold>
  </Show>
)

const Merged = (): JSX.Element => {
  const [branches, setBranches] = createSignal<ReadonlyArray<MergedBranch>>()
  const look = async (): Promise<void> => {
    setBranches(undefined)
    setBranches((await act("merged", {}))?.value)
  }
  return (
    <Fold title="Safe to delete" onOpen={look}>
      <For each={branches()} fallback={<p class="hint">{branches() ? "No merged branches." : "Looking…"}</p>}>
        {({ repo, branch, into, how, ignored = [], commands }) => (
          <div class="merged">
            <p>
              {lastName(repo)}: {branch}{" "}
              <span class="muted">
                reached {into} by {how}
              </span>
            </p>
            <Show when={ignored.length > 0}>
              <p class="muted">Its worktree's ignored files would go too: {ignored.slice(0, 8).join(", ")}</p>
            </Show>
            <Copyable text={commands.join(" && ")} />
          </div>
        )}
      </For>
    </Fold>
  )
}

const scanStatus = (): string => {
  if (desk.isScanning || !desk.scan) return "Scanning…"
  const age = describeAge(desk.scan.at, now())
  return `${count(desk.scan.checked, "checkout")}, scanned ${age === "now" ? "just now" : `${age} ago`}`
}

export const Pending = (): JSX.Element => {
  const rows = createMemo(() => desk.pending.toSorted((a, b) => compareText(b.lastActivity, a.lastActivity)))
  const pending = (): Array<PendingRow> => rows().filter(({ findings }) => findings.length > 0)
  return (
    <>
      <ViewHeader title="Pending">
        <span class="muted">{scanStatus()}</span>
        <IconButton icon="refresh" label="Scan again" onClick={() => act("scan", {})} />
      </ViewHeader>
      <RepoList rows={pending().filter(({ older }) => !older)} />
      <Show when={desk.scan && pending().length === 0}>
        <Show
          when={desk.scan?.checked}
          fallback={
            <Empty icon="folder" title="No repositories found">
              Name the folders that hold your code in <a href={hrefOf("settings")}>Settings</a>.
            </Empty>
          }
        >
          <Empty icon="done" title="Nothing exists only here">
            Uncommitted files, unpushed commits and stashes show up here as you work.
          </Empty>
        </Show>
      </Show>
      <FoldedRepos title="Older" rows={pending().filter(({ older }) => older)} />
      <FoldedRepos title="Dismissed" rows={rows().filter(({ findings }) => findings.length === 0)} />
      <Show when={desk.scan?.checked}>
        <Merged />
      </Show>
    </>
  )
}

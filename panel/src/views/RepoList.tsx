import { summariseFindings } from "@ledge/core/views/findings.ts"
import type { PendingRow } from "@ledge/core/views/pending.ts"
import { describeAge } from "@ledge/core/views/time.ts"
import { Index, type JSX } from "solid-js"
import { lastName, now } from "../state/desk.ts"
import { hrefOf, route } from "../state/route.ts"
import { Icon } from "../ui/Icon.tsx"
import { PullTag } from "./Outside.tsx"

export const isUnreadable = ({ findings }: PendingRow): boolean =>
  findings.some(({ kind }) => kind === "unreadable")

export const repoName = ({ repo, worktreeOf }: PendingRow): string =>
  worktreeOf ? `${lastName(worktreeOf)} / ${lastName(repo)}` : lastName(repo)

const toneOf = (row: PendingRow): string =>
  isUnreadable(row)
    ? "danger"
    : row.findings.some(({ kind }) => kind === "unpushed" || kind === "operation")
      ? "caution"
      : ""

export const RepoList = (props: { readonly rows: ReadonlyArray<PendingRow> }): JSX.Element => (
  <ul class="rows">
    <Index each={props.rows}>
      {(row) => (
        <li>
          <a
            class={`row ${toneOf(row())}`}
            data-row={row().repo}
            href={hrefOf("pending", row().repo)}
            aria-current={route().item === row().repo || undefined}
          >
            <Icon name={isUnreadable(row()) ? "warning" : "branch"} />
            <span class="row-title">
              {repoName(row())} <span class="muted">{row().branch}</span>
            </span>
            <span class="row-aside">
              <PullTag pull={row().pull} />
              {describeAge(row().lastActivity, now())}
            </span>
            <span class="row-detail">
              {summariseFindings(
                row().findings.length > 0 ? row().findings : (row().dismissed ?? []),
                row().branch,
              ).join(" · ")}
            </span>
          </a>
        </li>
      )}
    </Index>
  </ul>
)

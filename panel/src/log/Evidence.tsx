import type { Reference } from "@ledge/core/worklog/records.ts"
import { type JSX, Show } from "solid-js"

/** A commit or a pull request, linked if it has an address. */
export const Evidence = (props: { readonly of: Reference }): JSX.Element => (
  <Show when={props.of.url} fallback={<span class="evidence muted">{props.of.label}</span>}>
    <a class="evidence" href={props.of.url} target="_blank" rel="noreferrer">
      {props.of.label}
    </a>
  </Show>
)

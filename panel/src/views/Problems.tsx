import { For, type JSX } from "solid-js"
import { desk, shortPath } from "../state/desk.ts"
import { Icon } from "../ui/Icon.tsx"
import { CopyButton } from "../ui/parts.tsx"

export const Problems = (): JSX.Element => (
  <ul class="rows">
    <For each={desk.problems}>
      {(problem) => (
        <li class="row problem">
          <Icon name="warning" />
          <span class="row-title">
            {shortPath(problem.file)}:{problem.line}
          </span>
          <CopyButton label="Copy the file's path" text={problem.file} />
          <span class="row-detail">{problem.cause}</span>
        </li>
      )}
    </For>
  </ul>
)

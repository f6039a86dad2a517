import { createUniqueId, For, type JSX } from "solid-js"

interface Props<Option> {
  readonly label: string
  readonly options: ReadonlyArray<Option>
  readonly value: Option
  readonly onPick: (option: Option) => unknown
}

export const Segments = <Option extends string>(props: Props<Option>): JSX.Element => {
  const name = createUniqueId()
  return (
    <div class="segments" role="radiogroup" aria-label={props.label}>
      <For each={props.options}>
        {(option) => (
          <label>
            <input
              type="radio"
              name={name}
              checked={props.value === option}
              onChange={() => props.onPick(option)}
            />
            {option}
          </label>
        )}
      </For>
    </div>
  )
}

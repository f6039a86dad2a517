import type { WeekPage } from "@ledge/core/contract.ts"
import { ANYTIME, type NumberedItem } from "@ledge/core/store/week/week.ts"
import { createSignal, For, type JSX, Show } from "solid-js"
import { createLive, desk, taskById } from "../state/desk.ts"
import { ask, matching } from "../state/prompt.ts"
import { hrefOf } from "../state/route.ts"
import { act } from "../state/toast.ts"
import { AddField } from "../ui/AddField.tsx"
import { createDragging, type Dragging } from "../ui/drag.ts"
import { Editable } from "../ui/Editable.tsx"
import { IconButton } from "../ui/Icon.tsx"
import { Items } from "../ui/Items.tsx"
import { moveKey } from "../ui/keys.ts"
import { Markdown } from "../ui/Markdown.tsx"
import { Checkbox, formatDays, Section, ViewHeader, Warning } from "../ui/parts.tsx"
import { moveItem, slotName, weekItemActions } from "./week-actions.ts"

interface ItemProps {
  readonly page: WeekPage
  readonly item: NumberedItem
  readonly dragging: Dragging<NumberedItem>
}

const Item = (props: ItemProps): JSX.Element => {
  const seen = (
    text = props.item.text,
  ): { readonly week: string; readonly item: { n: number; text: string } } => ({
    week: props.page.week,
    item: { n: props.item.n, text },
  })

  const onKeyDown = async (event: KeyboardEvent): Promise<void> => {
    const position = props.item.n + moveKey(event)
    if (position === props.item.n || !props.page.numbered[position - 1]) return
    event.preventDefault()
    await moveItem(props.page, props.item, { position })
  }

  return (
    <li
      class="item"
      classList={{ done: props.item.done }}
      on:keydown={onKeyDown}
      {...props.dragging.source(() => props.item)}
      {...props.dragging.target(
        ({ n }) => (n === props.item.n ? undefined : n < props.item.n ? "after" : "before"),
        (dragged) => moveItem(props.page, dragged, { position: props.item.n }),
      )}
    >
      <Checkbox
        label={props.item.text}
        done={props.item.done}
        onSet={(done) => act("tickWeekItem", { ...seen(), done })}
      />
      <div class="item-text">
        <Editable
          label="reminder"
          value={props.item.text}
          onSave={(text, was) => act("rewriteWeekItem", { ...seen(was), text }, "Saved")}
        />
        <Show when={props.item.description}>
          <Editable
            label="description"
            isMultiline
            value={props.item.description ?? ""}
            onSave={(text, was) => act("describeWeekItem", { ...seen(), was, text }, "Saved")}
          >
            <Markdown text={props.item.description ?? ""} />
          </Editable>
        </Show>
        <Show when={props.item.taskId}>
          {(id) => (
            <a class="task-link" href={hrefOf("week", id())}>
              {taskById(id())?.title ?? id()}
            </a>
          )}
        </Show>
      </div>
      <IconButton
        icon="more"
        label={`Actions for ${props.item.text}`}
        onClick={() =>
          ask({
            label: props.item.text,
            choices: (typed) => matching(weekItemActions(props.page, props.item), typed),
          })
        }
      />
    </li>
  )
}

const Days = (props: { readonly page: WeekPage }): JSX.Element => {
  const dragging = createDragging<NumberedItem>()
  return (
    <For each={[ANYTIME, ...props.page.dates]}>
      {(day) => {
        const items = (): Array<NumberedItem> => props.page.numbered.filter((item) => item.day === day)
        const dropProps = dragging.target(
          () => "before",
          (dragged) => moveItem(props.page, dragged, { week: props.page.week, day }),
        )
        return (
          <div class="day" classList={{ today: day === desk.today, bare: items().length === 0 }}>
            <Section title={day === desk.today ? `Today, ${slotName(day)}` : slotName(day)}>
              <Items each={items()}>
                {(item) => <Item page={props.page} item={item()} dragging={dragging} />}
              </Items>
              <div class="day-end" {...dropProps}>
                <AddField
                  owner={props.page.week}
                  label={`Add to ${slotName(day)}`}
                  placeholder={day === ANYTIME ? "Add a reminder for this week" : "Add"}
                  onAdd={(text) => act("addWeekItem", { week: props.page.week, day, text })}
                />
              </div>
            </Section>
          </div>
        )
      }}
    </For>
  )
}

export const Week = (): JSX.Element => {
  const [chosen, choose] = createSignal<string>()
  const week = (): string => chosen() ?? desk.week
  const page = createLive("week", () => ({ week: week() }))
  return (
    <>
      <ViewHeader title="Week">
        <span class="muted" title={week()}>
          {page.value && !page.error ? formatDays(page.value.dates) : week()}
        </span>
        <Show when={week() !== desk.week}>
          <button type="button" class="button" onClick={() => choose(undefined)}>
            This week
          </button>
        </Show>
        <IconButton icon="left" label="Previous week" onClick={() => choose(page.value?.previous)} />
        <IconButton icon="right" label="Next week" onClick={() => choose(page.value?.next)} />
      </ViewHeader>
      <Warning text={page.error} />
      <Show when={(!page.error || page.value?.week === week()) && page.value}>
        {(loaded) => <Days page={loaded()} />}
      </Show>
      <Show when={page.value?.extra}>
        {(extra) => (
          <Section title="Also in the file">
            <Markdown text={extra()} />
          </Section>
        )}
      </Show>
    </>
  )
}

import type { WeekPage } from "@ledge/core/contract.ts"
import { ANYTIME, type NumberedItem } from "@ledge/core/store/week/week.ts"
import type { Destination } from "@ledge/core/store/week/weeks.ts"
import { type Action, ask } from "../state/prompt.ts"
import { act } from "../state/toast.ts"
import { taskChoices } from "../task/actions.ts"
import { formatDay } from "../ui/parts.tsx"

export const slotName = (day: string): string => (day === ANYTIME ? "Anytime" : formatDay(day))

export const moveItem = ({ week }: WeekPage, item: NumberedItem, to: Destination): Promise<unknown> =>
  act("moveWeekItem", { week, item, to }, "Moved")

export const weekItemActions = (page: WeekPage, item: NumberedItem): Array<Action> => {
  const { week } = page
  const move = (label: string, to: Destination): Action => ({
    label: `Move to ${label}`,
    icon: "calendar",
    run: () => moveItem(page, item, to),
  })
  const link = (taskId: string | undefined): unknown =>
    act("linkWeekItem", { week, item, taskId }, taskId ? "Linked" : "Unlinked")
  const describe = (text: string): Action => ({
    label: `Describe: ${text}`,
    icon: "note",
    run: () => act("describeWeekItem", { week, item, was: "", text }, "Saved"),
  })
  const actions: ReadonlyArray<Action | false> = [
    !item.description && {
      label: "Add a description",
      icon: "note",
      run: () => ask({ label: "Description", choices: (text) => (text ? [describe(text)] : []) }),
    },
    item.taskId
      ? { label: "Unlink its task", icon: "link", run: () => link(undefined) }
      : {
          label: "Link a task",
          icon: "link",
          run: () =>
            ask({ label: "Link which task?", choices: (typed) => taskChoices(typed, ({ id }) => link(id)) }),
        },
    { label: "Remove", icon: "trash", run: () => act("removeWeekItem", { week, item }, "Removed") },
    move("next week", { week: page.next }),
    move("last week", { week: page.previous }),
    ...[ANYTIME, ...page.dates].map((day) => day !== item.day && move(slotName(day), { week, day })),
  ]
  return actions.filter((action) => action !== false)
}

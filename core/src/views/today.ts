import type { Day } from "../calendar.ts"
import type { TaskFields } from "../store/task/task.ts"
import type { NumberedItem, Week } from "../store/week/week.ts"
import { compareText } from "../text.ts"

/** Each open task appears once, under the first heading that fits it. */
export interface Today<T> {
  readonly day: Day
  readonly planned: ReadonlyArray<T>
  readonly overdue: ReadonlyArray<T>
  readonly current: ReadonlyArray<T>
  readonly week: ReadonlyArray<NumberedItem>
}

export const itemsOn = (week: Week | undefined, day: Day): Array<NumberedItem> =>
  week?.numbered.filter((item) => item.day === day) ?? []

export const todayView = <T extends Pick<TaskFields, "status" | "planned">>(
  tasks: ReadonlyArray<T>,
  week: Week | undefined,
  day: Day,
): Today<T> => {
  const open = tasks.filter(({ status }) => status !== "done")
  const isDue = ({ planned }: T): boolean => planned !== undefined && planned <= day
  return {
    day,
    planned: open.filter(({ planned }) => planned === day),
    overdue: open
      .filter((task) => isDue(task) && task.planned !== day)
      .sort((left, right) => compareText(left.planned ?? "", right.planned ?? "")),
    current: open.filter((task) => task.status === "current" && !isDue(task)),
    week: itemsOn(week, day),
  }
}

import { addDays, addWeeks, isDay, mondayOf } from "@ledge/core/calendar.ts"
import type { RequestName } from "@ledge/core/contract.ts"
import { type Outcome, Refused } from "@ledge/core/errors.ts"
import { ANYTIME } from "@ledge/core/store/week/week.ts"
import { Weeks } from "@ledge/core/store/week/weeks.ts"
import * as Effect from "effect/Effect"
import type { Handlers } from "./handlers.ts"

const checkedSlot = (day: string | undefined): Outcome<void> =>
  day === undefined || day === ANYTIME || isDay(day)
    ? Effect.void
    : new Refused({ message: `"${day}" is not a day.` })

export const weekHandlers: Pick<Handlers, "week" | Extract<RequestName, `${string}WeekItem`>> = {
  week: Effect.fnUntraced(function* (request) {
    const week = yield* (yield* Weeks).read(request.week)
    const dates = Array.from({ length: 7 }, (_, offset) => addDays(mondayOf(week.week), offset))
    return { ...week, dates, previous: addWeeks(week.week, -1), next: addWeeks(week.week, 1) }
  }),
  addWeekItem: ({ week, day, text }) =>
    Effect.andThen(
      checkedSlot(day),
      Weeks.use((weeks) => weeks.add(week, day, { text })),
    ),
  tickWeekItem: ({ week, item, done }) => Weeks.use((weeks) => weeks.update(week, item, { done })),
  rewriteWeekItem: ({ week, item, text }) => Weeks.use((weeks) => weeks.update(week, item, { text })),
  describeWeekItem: ({ week, item, was, text }) =>
    Weeks.use((weeks) => weeks.update(week, item, { description: text }, { description: was })),
  linkWeekItem: ({ week, item, taskId }) => Weeks.use((weeks) => weeks.update(week, item, { taskId })),
  removeWeekItem: ({ week, item }) => Weeks.use((weeks) => weeks.remove(week, item)),
  moveWeekItem: ({ week, item, to }) =>
    Effect.andThen(
      checkedSlot("day" in to ? to.day : undefined),
      Weeks.use((weeks) => weeks.move(week, item, to)),
    ),
}

import {
  addWeeks,
  type Day,
  mondayOf,
  parseDay,
  parseWeekFrom,
  today,
  type WeekId,
  weekOf,
} from "@ledge/core/calendar.ts"
import { attempt, type Outcome, Refused } from "@ledge/core/errors.ts"
import { Store } from "@ledge/core/store/store.ts"
import { ANYTIME, type Slot, type Week } from "@ledge/core/store/week/week.ts"
import { type Destination, Weeks } from "@ledge/core/store/week/weeks.ts"
import * as Effect from "effect/Effect"
import { numberOf, textOf } from "../arguments.ts"
import { type Command, command, type Input, type Reply } from "../command.ts"
import { weekPage } from "../render/week.ts"

const WEEK_FLAGS = {
  week: { value: "week", help: "2026-W10, last, this or next" },
  next: { help: "next week" },
  prev: { help: "last week" },
} as const

const DAY_FLAG = { day: { value: "day", help: "a date, today, tomorrow, a weekday or anytime" } } as const

type WeekFlags = Input<typeof WEEK_FLAGS>["flags"]

/** The week that the flags name, if they name one. */
const flaggedWeek = ({ week, next, prev }: WeekFlags, current: WeekId): WeekId | undefined => {
  if ([week, next, prev].filter((flag) => flag !== undefined).length > 1) {
    throw new Refused({ message: "Give only one of --week, --next and --prev." })
  }
  return week !== undefined
    ? parseWeekFrom(week, current)
    : next
      ? addWeeks(current, 1)
      : prev
        ? addWeeks(current, -1)
        : undefined
}

const chosenWeek = (flags: WeekFlags, day: Day): WeekId => flaggedWeek(flags, weekOf(day)) ?? weekOf(day)

/** A weekday means that day of the week in question. A date picks its own week unless a flag named one. */
const placeOn = (
  typed: string | undefined,
  flagged: WeekId | undefined,
  usual: WeekId,
  day: Day,
): { week: WeekId; day: Slot } => {
  const week = flagged ?? usual
  if (typed === undefined || typed.toLowerCase() === ANYTIME) return { week, day: ANYTIME }
  const slot = parseDay(typed, day, mondayOf(week))
  return { week: flagged ?? weekOf(slot), day: slot }
}

/** Every week command answers with the week as it then stands. */
const onWeek: (act: (weeks: Weeks["Service"], day: Day) => Outcome<Week>) => Outcome<Reply, Weeks> =
  Effect.fnUntraced(function* (act) {
    const [weeks, day] = [yield* Weeks, yield* today]
    const week = yield* Effect.flatten(attempt(() => act(weeks, day)))
    return { json: { ...week, today: day }, text: () => weekPage(week, day) }
  })

const show = command({
  name: "week",
  summary: "Show this week's list of reminders",
  flags: WEEK_FLAGS,
  run: ({ flags }) => onWeek((weeks, day) => weeks.read(chosenWeek(flags, day))),
})

const add = command({
  name: "week add",
  args: "<text...>",
  summary: "Add a reminder",
  flags: {
    ...DAY_FLAG,
    task: { value: "id", help: "link it to a task" },
    desc: { value: "text", help: "a description" },
    ...WEEK_FLAGS,
  },
  run: Effect.fnUntraced(function* ({ args, flags }) {
    const taskId = flags.task === undefined ? undefined : (yield* (yield* Store).get(flags.task)).id
    return yield* onWeek((weeks, current) => {
      const { week, day } = placeOn(flags.day, flaggedWeek(flags, weekOf(current)), weekOf(current), current)
      return weeks.add(week, day, { text: textOf(args), taskId, description: flags.desc })
    })
  }),
})

const onItem = (
  name: string,
  args: string,
  summary: string,
  act: (weeks: Weeks["Service"], week: WeekId, n: number, words: ReadonlyArray<string>) => Outcome<Week>,
): Command =>
  command({
    name: `week ${name}`,
    args,
    summary,
    flags: WEEK_FLAGS,
    run: ({ args: [n, ...words], flags }) =>
      onWeek((weeks, day) => act(weeks, chosenWeek(flags, day), numberOf(n), words)),
  })

const destinationOf = (to: string | undefined, flags: WeekFlags, from: WeekId, day: Day): Destination => {
  const flagged = flaggedWeek({ next: flags.next, prev: flags.prev }, from)
  if (to === undefined && flagged === undefined) {
    throw new Refused({ message: "Say where to: a position, a day, --next or --prev." })
  }
  return to !== undefined && /^\d+$/.test(to) ? { position: numberOf(to) } : placeOn(to, flagged, from, day)
}

const move = command({
  name: "week move",
  args: "<number> [position|day]",
  summary: "Move a reminder to another place, day or week",
  flags: {
    ...DAY_FLAG,
    week: { value: "week", help: "the week that it is in now" },
    next: { help: "to the week after" },
    prev: { help: "to the week before" },
  },
  run: ({ args: [n, to], flags }) =>
    onWeek((weeks, day) => {
      // With a position, the week flags can only be saying which week's list is meant.
      const from = chosenWeek(/^\d+$/.test(to ?? "") ? flags : { week: flags.week }, day)
      return weeks.move(from, numberOf(n), destinationOf(to ?? flags.day, flags, from, day))
    }),
})

export const weekCommands: ReadonlyArray<Command> = [
  show,
  add,
  onItem("tick", "<number>", "Tick a reminder", (weeks, week, n) => weeks.update(week, n, { done: true })),
  onItem("untick", "<number>", "Untick a reminder", (weeks, week, n) =>
    weeks.update(week, n, { done: false }),
  ),
  onItem("rm", "<number>", "Remove a reminder", (weeks, week, n) => weeks.remove(week, n)),
  onItem("describe", "<number> <text...>", 'Set its description; "" clears it', (weeks, week, n, words) =>
    weeks.update(week, n, { description: textOf(words) }),
  ),
  move,
]

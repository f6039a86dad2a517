import type { Day, Timestamp, WeekId } from "../../calendar.ts"

export const ANYTIME = "anytime"

/** A day of the week, or `anytime`. */
export type Slot = Day | typeof ANYTIME

export interface WeekItem {
  readonly text: string
  readonly done: boolean
  readonly taskId?: string | undefined
  readonly description?: string | undefined
}

export interface NumberedItem extends WeekItem {
  /** From 1, through Anytime and then Monday to Sunday. */
  readonly n: number
  readonly day: Slot
  /** From 0, within its day. */
  readonly index: number
}

export interface Week {
  readonly week: WeekId
  readonly anytime: ReadonlyArray<WeekItem>
  readonly days: Readonly<Record<Day, ReadonlyArray<WeekItem>>>
  readonly extra: string
  readonly updated?: Timestamp | undefined
  readonly meta?: Readonly<Record<string, unknown>> | undefined
  readonly numbered: ReadonlyArray<NumberedItem>
}

export const plainItem = ({ text, done, taskId, description }: WeekItem): WeekItem => ({
  text,
  done,
  taskId,
  description,
})

import type { Step } from "../history/records.ts"

/** Tool calls are only counted, and of a to-do list only the state that the turn left is worth reading. */
export const shownSteps = (steps: ReadonlyArray<Step>): Array<Step> => {
  const lastList = steps.findLast(({ items }) => items?.length)
  return steps.filter((step) => step.kind !== "tool-call" && (!step.items?.length || step === lastList))
}

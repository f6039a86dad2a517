import { oneLine } from "../../text.ts"
import type { Document, Splice } from "../markdown/document.ts"
import type { ListItem } from "../markdown/list.ts"
import { blockOf, depthOf, endOfList, indentOf } from "../markdown/nesting.ts"
import { layoutOf } from "./parse-body.ts"

/** Pairs each text with the first step not yet taken that goes by it. */
const claimSteps = (
  texts: ReadonlyArray<string>,
  steps: ReadonlyArray<ListItem>,
  nameOf: (step: ListItem) => string,
): Array<ListItem | undefined> => {
  const byName = Map.groupBy(steps, (step) => oneLine(nameOf(step)))
  return texts.map((text) => byName.get(oneLine(text))?.shift())
}

const parentsOf = (steps: ReadonlyArray<ListItem>): Map<ListItem, ListItem | undefined> => {
  const parents = new Map<ListItem, ListItem | undefined>()
  let parent: ListItem | undefined
  for (const step of steps) {
    while (parent && depthOf(parent.prefix) >= depthOf(step.prefix)) parent = parents.get(parent)
    parents.set(step, parent)
    parent = step
  }
  return parents
}

/**
 * The plan that retyped steps stand for. A step named by its first line keeps its other lines, and one
 * whose nested steps all go unmentioned keeps those.
 */
export const withStepDetails = (document: Document, typed: ReadonlyArray<string>): Array<string> => {
  const { steps } = layoutOf(document)
  const firstLine = (step: ListItem): string => (document.lines[step.start] ?? "").slice(step.prefix.length)
  const exact = claimSteps(typed, steps, (step) => step.text)
  const others = steps.filter((step) => !exact.includes(step))
  const loose = claimSteps(
    typed.filter((_, index) => !exact[index]),
    others,
    firstLine,
  )
  const named = exact.map((step) => step ?? loose.shift())
  const parents = parentsOf(steps)
  const childrenOf = Map.groupBy(steps, (step) => parents.get(step))
  const beneath = (step: ListItem): Array<ListItem> =>
    childrenOf.get(step)?.flatMap((child) => [child, ...beneath(child)]) ?? []
  return typed.flatMap((text, index) => {
    const step = named[index]
    if (step === undefined) return text
    const nested = beneath(step)
    return [step, ...(nested.some((child) => named.includes(child)) ? [] : nested)].map(({ text }) => text)
  })
}

/** Steps that stay keep their lines, and prose between steps stays between them. */
export const replaceSteps = (
  document: Document,
  steps: ReadonlyArray<ListItem>,
  sectionEnd: number,
  plan: ReadonlyArray<string>,
): Array<Splice> => {
  const kept = claimSteps(plan, steps, (step) => step.text)
  const parents = parentsOf(steps)
  const blocks = new Map(
    steps.map((step, index) => [step, blockOf(document, step, steps[index + 1]?.start ?? sectionEnd)]),
  )
  const isNested = (step: ListItem | undefined): step is ListItem => {
    const parent = step && parents.get(step)
    return parent !== undefined && kept.includes(parent)
  }
  const firstPrefix = steps[0]?.prefix ?? ""

  let number = 0
  const written = plan.map((text, index): Array<string> => {
    const step = kept[index]
    if (step === undefined) {
      const following = kept.slice(index).find(Boolean)
      const model = isNested(following) ? following.prefix : firstPrefix
      if (!isNested(following)) number++
      // After a bullet, text such as `[x] done` would read as a checkbox.
      const marker = text.startsWith("[") ? "1." : model.trim()
      return [`${indentOf(model)}${marker.replace(/\d+/, isNested(following) ? "$&" : `${number}`)} ${text}`]
    }
    const [first = "", ...rest] = document.lines.slice(step.start, blocks.get(step)?.end)
    if (parents.get(step)) return [first, ...rest]
    return [step.prefix.replace(/\d+/, `${++number}`) + first.slice(step.prefix.length), ...rest]
  })

  // Kept steps fill the places of kept steps, in their new order. A new one takes a dropped one's place.
  let next = 0
  const take = (until: number): Array<string> => {
    const lines = written.slice(next, until).flat()
    next = until
    return lines
  }
  const splices = [...blocks].map(([step, block]): Splice => {
    if (!kept.includes(step))
      return { start: step.start, end: step.end, lines: take(kept[next] ? next : next + 1) }
    return { ...block, lines: take(kept.findIndex((other, index) => index >= next && other) + 1) }
  })
  const end = endOfList(document, steps, sectionEnd)
  return [...splices, { start: end, end, lines: take(plan.length) }]
}

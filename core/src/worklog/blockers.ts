import { NotFound, Refused } from "../errors.ts"
import { clip, fold, oneLine } from "../text.ts"
import type { Fact } from "./fact.ts"
import type { Gathered } from "./gather.ts"

/** A `resolved` entry repeats its blocker's words, so that the log reads well and can be edited by hand. */
const keyOf = ({ text, project }: Fact): string => `${project}\n${fold(oneLine(text))}`

/** The stated blockers that nothing resolved later, and whose task goes on. One that was said twice is here once. */
export const openBlockers = ({ facts, tasks, end, now }: Gathered): Array<Fact> => {
  const open = new Map<string, Fact>()
  for (const fact of facts) {
    if (fact.kind === "blocker") open.set(keyOf(fact), fact)
    else if (fact.kind === "resolved") open.delete(keyOf(fact))
  }
  const finished = new Set(facts.filter(({ action }) => action === "finished").map(({ taskId }) => taskId))
  return [...open.values()].filter(
    ({ taskId = "" }) => !finished.has(taskId) && !(end > now && tasks.get(taskId)?.status === "done"),
  )
}

/** The one open blocker that is these words, or else holds them all. */
export const findBlocker = (gathered: Gathered, typed: string): Fact => {
  const [open, wanted] = [openBlockers(gathered), fold(oneLine(typed))]
  const exact = open.filter(({ text }) => fold(oneLine(text)) === wanted)
  const matches =
    exact.length > 0
      ? exact
      : open.filter(({ text }) => wanted.split(" ").every((word) => fold(text).includes(word)))
  if (matches.length === 1) return matches[0] as Fact
  if (matches.length === 0)
    throw new NotFound({ message: `No open blocker says "${typed}". \`ledge standup\` lists them.` })
  const named = matches.map(({ text }) => `"${clip(oneLine(text), 60)}"`).join(", ")
  throw new Refused({ message: `"${typed}" could be ${named}. Type more of it, or add --project.` })
}

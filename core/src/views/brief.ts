import { type Insights, insightOfNote } from "../store/insights.ts"
import type { Task } from "../store/task/task.ts"
import { clip, oneLine } from "../text.ts"
import { SHARED_NOTICE } from "./authors.ts"
import { idArgument, openItems } from "./context.ts"
import { briefLine, briefLines, fitsBrief, keepFirst, shrinkUntilFits } from "./fit.ts"
import { type Recap, recapLines } from "./recap.ts"

export interface BriefFacts {
  readonly task: Task
  readonly insights: Insights | undefined
  readonly recap: Recap
}

const MODEL_WRITTEN = "model-written"

const firstSentences = (text: string): string =>
  clip(
    oneLine(text.slice(0, 2000))
      .split(/(?<=[.!?])\s+|(?<=[。！？])/, 2)
      .join(" "),
    240,
  )

const labelled = (label: string, text: string | undefined): Array<string> =>
  text ? [clip(`${label}: ${oneLine(text)}`, 460)] : []

/** The opening prompt for a new session on a task. */
export const taskBrief = ({ task, insights, recap }: BriefFacts): string => {
  const note = task.notes.at(-1)
  const noteInsight = note && insightOfNote(insights, note)
  // A plan's steps are never ticked, so once work has begun only the checklist knows what is next.
  const isBegun = task.checklist.some(({ done }) => done) || task.sessions.length > 0
  const head = [
    `Continue the Ledge task "${clip(task.title, 200)}" (id: ${clip(task.id, 100)}).`,
    ...(task.shared ? [SHARED_NOTICE] : []),
    ...labelled(`Where it stands (${MODEL_WRITTEN})`, insights?.headline),
    ...(insights?.phase
      ? labelled(`Phase (${MODEL_WRITTEN})`, insights.phase)
      : labelled("First step", isBegun ? undefined : task.plan[0])),
  ]
  const tail = [
    ...recapLines(recap),
    ...labelled(
      `Last note (${note?.date}${noteInsight ? `, ${MODEL_WRITTEN}` : ""})`,
      noteInsight ?? firstSentences(note?.body ?? ""),
    ),
    briefLine(`The whole task is in the file that \`ledge open ${idArgument(task.id)}\` names.`),
  ]
  const requirement = briefLines(task.requirement)
  const items = openItems(task, recap)
  const build = (requirementKept: number, itemsKept: number): Array<string> => [
    ...head,
    ...(requirement.length > 0 ? ["Requirement:", ...keepFirst(requirement, requirementKept)] : []),
    ...(items.length > 0 ? ["Still to do:", ...keepFirst(items, itemsKept)] : []),
    ...tail,
  ]
  const shortened = shrinkUntilFits(requirement.length, (kept) => build(kept, items.length), 1)
  return (fitsBrief(shortened) ? shortened : shrinkUntilFits(items.length, (kept) => build(1, kept))).join(
    "\n",
  )
}

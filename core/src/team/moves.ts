import { Refused } from "../errors.ts"
import { LAST, required, type TaskEdit } from "../store/task/edits.ts"
import { oneLine } from "../text.ts"
import { isSamePerson, nameOf, type Person } from "./person.ts"
import { refuseUnlessMine } from "./shared-edit.ts"

// The edits that only a shared task has.

const TAKE_UP = { status: "current", order: LAST, parked: undefined } as const

export const claim: TaskEdit = {
  verb: "claim",
  apply: () => TAKE_UP,
  move: ({ id, status }, { owner }, me) => {
    if (owner === undefined || status === "done")
      return { said: "claimed", fields: { owner: me }, isOpenToAll: true }
    throw new Refused({
      message: isSamePerson(owner, me) ? `You already have ${id}.` : `${owner} has ${id}.`,
    })
  },
}

/** Unlike a claim, this takes the task from whoever has it. */
export const assign = (who: Person): TaskEdit => ({
  verb: "assign",
  apply: () => TAKE_UP,
  move: () => ({ said: `assigned to ${nameOf(who)}`, fields: { owner: who }, isOpenToAll: true }),
})

export const release: TaskEdit = {
  verb: "release",
  apply: () => ({ status: "backlog", parked: undefined, planned: undefined }),
  move: (task, sharing, me) => {
    if (task.status !== "done") refuseUnlessMine(task, sharing, me)
    return { said: "released", fields: { owner: undefined } }
  },
}

export const block = (reason: string): TaskEdit => ({
  verb: "block",
  apply: () => ({ status: "backlog", order: LAST, parked: required(oneLine(reason), "reason") }),
  move: () => ({ said: `blocked: ${reason}`, fields: {} }),
})

export const close = (outcome: "done" | "cancelled", words: string): TaskEdit => {
  const conclusion = oneLine(words) || undefined
  const verb = outcome === "done" ? "finished" : "cancelled"
  return {
    verb: outcome === "done" ? "done" : "cancel",
    apply: () => {
      if (outcome === "cancelled") required(conclusion ?? "", "reason")
      return { status: "done", parked: undefined }
    },
    move: () => ({ said: conclusion ? `${verb}: ${conclusion}` : verb, fields: { outcome, conclusion } }),
  }
}

export interface Labels {
  readonly tags?: ReadonlyArray<string> | undefined
  readonly category?: string | undefined
}

/** An empty label clears, and an absent one is left as it is. */
export const labelFields = ({
  tags,
  category,
}: Labels): Record<string, string | Array<string> | undefined> => {
  const words = [
    ...new Set(
      tags
        ?.flatMap((tag) => tag.split(","))
        .map(oneLine)
        .filter(Boolean),
    ),
  ]
  return {
    ...(tags && { tags: words.length > 0 ? words : undefined }),
    ...(category !== undefined && { category: oneLine(category) || undefined }),
  }
}

export const label = (labels: Labels): TaskEdit => ({
  verb: "label",
  apply: () => ({}),
  move: () => ({ said: "changed the labels", fields: labelFields(labels) }),
})

export const resolve: TaskEdit = {
  verb: "resolve",
  apply: () => ({}),
  move: () => ({ said: "resolved a conflict", fields: { conflict: undefined } }),
}

import { absolutePath, withTilde } from "../../config/locations.ts"
import { oneLine } from "../../text.ts"
import { checkUnchanged } from "../races.ts"
import { detailsPatch, prose, type TaskEdit } from "./edits.ts"
import type { Task, TaskPatch } from "./task.ts"

export const TEXT_FIELDS = ["title", "requirement", "plan", "references", "parked", "repo", "branch"] as const

export type TextField = (typeof TEXT_FIELDS)[number]

/** Each part of a task that is edited as one piece of text. */
export const textsOf = (task: Task): Readonly<Record<TextField, string>> => ({
  title: task.title,
  requirement: task.requirement,
  plan: task.plan.join("\n"),
  references: task.references,
  parked: task.parked ?? "",
  repo: task.repo ? withTilde(task.repo) : "",
  branch: task.branch ?? "",
})

const PATCHES: Readonly<Record<TextField, (text: string) => TaskPatch>> = {
  title: (title) => detailsPatch({ title }),
  requirement: (requirement) => detailsPatch({ requirement }),
  plan: (text) => ({ plan: text.split("\n").map(oneLine).filter(Boolean) }),
  references: (text) => ({ references: prose(text) }),
  parked: (text) => ({ parked: oneLine(text) || undefined }),
  repo: (text) => ({ repo: oneLine(text) ? absolutePath(oneLine(text)) : undefined }),
  branch: (branch) => detailsPatch({ branch }),
}

/** Replaces a field, provided that it still holds the text that the editor started from. */
export const rewrite = (field: TextField, was: string, text: string): TaskEdit => ({
  verb: `edit the ${field} of`,
  apply: (task) => {
    checkUnchanged(field, textsOf(task)[field], was)
    return PATCHES[field](text)
  },
})

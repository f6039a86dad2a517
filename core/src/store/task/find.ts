import { didYouMean } from "../../did-you-mean.ts"
import { NotFound, Refused, Unreadable } from "../../errors.ts"
import { fold } from "../../text.ts"
import type { Listing } from "./catalog.ts"
import type { TaskHead } from "./task.ts"

const MAX_NAMED = 6

/** The id that was meant: an exact one, else a prefix of one open task, the person's own first, else a prefix of any one. */
export const resolveId = ({ tasks, others, problems }: Listing, typed: string): string => {
  const everything = [...tasks, ...others, ...problems]
  if (everything.some(({ id }) => id === typed)) return typed
  const prefix = fold(typed.trim())
  const matches = prefix === "" ? [] : everything.filter(({ id }) => fold(id).startsWith(prefix))
  const exact = matches.filter(({ id }) => fold(id) === prefix)
  const open = matches.filter((match) => !("status" in match && match.status === "done"))
  const theirs = new Set<unknown>(others)
  const ids = [
    ...new Set(
      [exact, open.filter((match) => !theirs.has(match)), open, matches]
        .find((group) => group.length > 0)
        ?.map(({ id }) => id),
    ),
  ]
  if (ids.length > 1) {
    const named = ids.slice(0, MAX_NAMED).join(", ") + (ids.length > MAX_NAMED ? ", …" : "")
    throw new Refused({ message: `"${typed}" could be ${named}. Type more of the id.` })
  }
  if (ids[0] !== undefined) return ids[0]
  const suggestion = didYouMean(
    prefix,
    everything.map(({ id }) => id),
  )
  throw new NotFound({
    message: `There is no task "${typed}".${suggestion || " Run `ledge` to see the ids."}`,
  })
}

export const findTask = (listing: Listing, typed: string): TaskHead => {
  const id = resolveId(listing, typed)
  const problem = listing.problems.find((candidate) => candidate.id === id)
  if (problem) throw Unreadable.at({ file: problem.file, line: problem.line, cause: problem.cause })
  return [...listing.tasks, ...listing.others].find((task) => task.id === id) as TaskHead
}

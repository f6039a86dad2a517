import { fold } from "../text.ts"

/** `Name <email>`, as git writes it. An owner may also be just one of the two. */
export type Person = string

const emailOf = (person: Person): string | undefined =>
  /(?<![^\s<>])[^\s<>]+@[^\s<>]+/.exec(person)?.[0].toLowerCase()

export const nameOf = (person: Person): string => person.replace(/(?<!\s)\s*<[^<>]*>$/, "") || person

export const isSamePerson = (left: Person | undefined, right: Person): boolean => {
  if (left === undefined) return false
  const [one, other] = [emailOf(left), emailOf(right)]
  return one && other ? one === other : fold(nameOf(left)) === fold(nameOf(right))
}

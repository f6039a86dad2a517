import { Refused } from "../errors.ts"
import { fold, oneLine } from "../text.ts"
import { isSamePerson, nameOf, type Person } from "./person.ts"

/** Who was meant: `me`, one of the people known to the ledger by the start of their name or email, or else the text itself. */
export const findPerson = (typed: string, me: Person, known: ReadonlyArray<Person>): Person => {
  const text = oneLine(typed)
  if (text === "") throw new Refused({ message: "Say who, by name or email." })
  if (fold(text) === "me") return me
  const people = [me, ...known].filter(
    (person, index, all) => all.findIndex((other) => isSamePerson(other, person)) === index,
  )
  const exact = people.filter((person) => isSamePerson(text, person))
  const found =
    exact.length > 0
      ? exact
      : people.filter((person) =>
          fold(person)
            .split(/[\s<]/)
            .some((word) => word.startsWith(fold(text))),
        )
  if (found.length <= 1) return found[0] ?? text
  throw new Refused({
    message: `"${text}" could be ${found.map(nameOf).join(" or ")}. Use an email address.`,
  })
}

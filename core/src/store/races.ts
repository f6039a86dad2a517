import { Refused } from "../errors.ts"
import { clip } from "../text.ts"

/** A list item as it was on screen, which may be a while ago. */
export interface Seen {
  readonly n: number
  readonly text: string
}

/** The item's number now: the nearest one that still has that text. */
export const findSeen = (items: ReadonlyArray<{ readonly text: string }>, seen: Seen): number => {
  const isSame = (text: string): boolean => text === seen.text || clip(text, seen.text.length) === seen.text
  const [n] = items
    .flatMap(({ text }, index) => (isSame(text) ? index + 1 : []))
    .sort((left, right) => Math.abs(left - seen.n) - Math.abs(right - seen.n))
  if (n !== undefined) return n
  throw new Refused({
    message: `"${clip(seen.text, 60)}" was changed or removed elsewhere, so nothing was done.`,
  })
}

export const checkUnchanged = (what: string, now: string, was: string): void => {
  if (now !== was)
    throw new Refused({ message: `The ${what} was changed elsewhere while you were editing it.` })
}

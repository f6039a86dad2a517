import { fold } from "../text.ts"

const FILLER = new Set("a an and the to of for in on with 的 了 和 を に の は".split(" "))
/** Shorter texts are contained in too many others. */
const LEAST_CONTAINED_WORDS = 3

let segmenter: Intl.Segmenter | undefined

const wordsOf = (text: string): Set<string> => {
  segmenter ??= new Intl.Segmenter(undefined, { granularity: "word" })
  const words = [...segmenter.segment(fold(text))].flatMap(({ segment }) =>
    /[\p{L}\p{N}]/u.test(segment) ? segment : [],
  )
  return new Set(words.length > 0 ? words : [text]).difference(FILLER)
}

/** From 0, for texts that share no word, to 1. It works in scripts without spaces too. */
export const similarity = (left: string, right: string): number => {
  if (fold(left) === fold(right)) return 1
  const [one, other] = [wordsOf(left), wordsOf(right)]
  const shared = one.intersection(other).size
  const isContained = shared >= LEAST_CONTAINED_WORDS && shared === Math.min(one.size, other.size)
  return Math.max(shared / (one.union(other).size || 1), isContained ? 0.9 : 0)
}

/** The index of the candidate most like the text, or -1 when none is like enough. */
export const closest = (text: string, candidates: ReadonlyArray<string>, least = 0.7): number => {
  const scores = candidates.map((candidate) => similarity(text, candidate))
  const best = scores.reduce((most, score) => Math.max(most, score), 0)
  return best >= least ? scores.indexOf(best) : -1
}

/** As `closest`, but items that differ in a number, or where one word takes another's place, are different work. */
export const closestItem = (text: string, items: ReadonlyArray<string>): number => {
  const words = wordsOf(text)
  const isInflection = (one: string, other: string): boolean =>
    /^\p{L}{3}/u.test(one) && other.startsWith(one) && !/\p{N}/u.test(other)
  const beyond = (own: Set<string>, others: Set<string>): Array<string> =>
    [...own.difference(others)].filter(
      (word) => ![...others].some((other) => isInflection(word, other) || isInflection(other, word)),
    )
  const mayBeSame = (item: string): boolean => {
    const theirs = wordsOf(item)
    const extras = [beyond(words, theirs), beyond(theirs, words)]
    return extras.some(({ length }) => length === 0) && !/\p{N}/u.test(extras.join())
  }
  const candidates = items.filter(mayBeSame)
  const found = candidates[closest(text, candidates)]
  return found === undefined ? -1 : items.indexOf(found)
}

import { distance } from "fastest-levenshtein"

/** A sentence naming the candidate nearest to a mistyped word, or nothing when none is near. */
export const didYouMean = (typed: string, candidates: Iterable<string>): string => {
  let best: string | undefined
  let bestDistance = Math.max(2, typed.length / 3) + 1
  for (const candidate of candidates) {
    const apart = Math.min(
      distance(typed, candidate),
      // A short word is two slips from the start of too many others.
      typed.length > 3
        ? distance(typed, candidate.slice(0, typed.length)) + (typed.length > 5 ? 0.5 : 1)
        : Infinity,
      typed.length > 2 && candidate.includes(typed) ? 1 : Infinity,
    )
    if (apart < bestDistance && apart < typed.length) [best, bestDistance] = [candidate, apart]
  }
  return best === undefined ? "" : ` Did you mean ${best}?`
}
